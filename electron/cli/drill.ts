import type { Command } from 'commander';
import {
  describeDrilled,
  describeEstimate,
  describeInterval,
  type DrillReport,
  type DrillResult,
  type DrillStatus,
  ESTIMATE_SCOPE,
  isRepairable,
} from '#shared/drill.ts';
import { plural } from '#shared/format.ts';
import { drillMirror } from '../engine/drill/drill.ts';
import { withBeacon } from '../service/jobs/beacons.ts';
import { command, type CommonOptions, EXIT, run } from './run.ts';
import { describeProblem, listed, localTime, quoted } from './wording.ts';

interface Options extends CommonOptions {
  full?: boolean;
  scratch?: string;
}

const outcomeOf = ({ problemCount }: DrillResult): string =>
  problemCount === 0 ? 'passed' : `failed, with ${plural(problemCount, 'problem')}`;

function describeFailure(name: string, { problems, problemCount, command }: DrillResult): string[] {
  return [
    ...listed(problems.map(describeProblem), problemCount),
    ...(command?.output && !command.passed
      ? [
          "The command's last output:",
          ...command.output.split('\n').map((line) => `  | ${line.replaceAll('\t', '  ')}`),
        ]
      : []),
    ...(problems.some(isRepairable) ? [`To mend the copy: lifeboat verify ${quoted(name)} --repair`] : []),
    ...(problems.every(isRepairable)
      ? []
      : [`Once the cause is mended, run it again: lifeboat drill ${quoted(name)}`]),
  ];
}

const describeRecovery = ({ estimate }: DrillResult): string[] =>
  estimate ? [`A full recovery would take ${describeEstimate(estimate)}. ${ESTIMATE_SCOPE}`] : [];

export function describeDrillStatus(
  name: string,
  { last, failing, overdue, everySeconds, fault }: DrillStatus,
): string[] {
  const next = `${describeInterval(everySeconds)}; to run one now: lifeboat drill ${quoted(name)}`;
  const mended = last?.problemCount && !failing ? ', since mended' : '';
  return [
    last
      ? `Drill at ${localTime(last.at)}: ${outcomeOf(last)}${mended}. It restored ${describeDrilled(last)}.`
      : `Never drilled. ${next}`,
    ...(last ? [...(failing ? describeFailure(name, last) : []), ...describeRecovery(last)] : []),
    ...(overdue ? [`A drill is overdue.${last ? ` ${next}` : ''}`] : []),
    ...(fault ? [`At ${localTime(fault.at)}: ${fault.message}`] : []),
  ];
}

function describeReport(report: DrillReport): string[] {
  const { name, snapshots, seconds, command, skipped, notStored } = report;
  const from = snapshots.length > 3 ? plural(snapshots.length, 'snapshot') : snapshots.join(', ');
  const details = [
    ...(from
      ? [`It restored and checked ${describeDrilled(report)}, from ${from}, in ${seconds.toFixed(1)} s.`]
      : []),
    ...(command?.passed
      ? [`The command succeeded on the restored tree, in ${command.seconds.toFixed(1)} s.`]
      : []),
    ...describeFailure(name, report),
    ...(skipped.length > 0
      ? ['Not tested, since the scratch disk cannot hold them:', ...listed(skipped.map(({ path }) => path))]
      : []),
    ...describeRecovery(report),
    ...(notStored ? [`The result could not be stored in the mirror. ${notStored}`] : []),
  ];
  return [`${name}: drill ${outcomeOf(report)}`, ...details.map((line) => `  ${line}`)];
}

export function registerDrill(program: Command): void {
  command(program, 'drill', 'restore a sample into scratch space, and check every hash')
    .argument('<name>', 'the mirror')
    .option('--full', 'take all of the newest snapshot, and every earlier version')
    .option('--scratch <folder>', 'restore into this folder, which is left as it was')
    .addHelpText('after', '\nExits 4 if it finds problems.')
    .action((name: string, { full, scratch, ...options }: Options) =>
      run(options, async (context) => {
        const report = await withBeacon(name, 'drill', context, (own) =>
          drillMirror(name, { full, scratch }, own),
        );
        return {
          json: report,
          lines: describeReport(report),
          exit: report.problemCount > 0 ? EXIT.attention : EXIT.fine,
        };
      }),
    );
}
