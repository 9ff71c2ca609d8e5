import type { Command } from 'commander';
import { formatBytes, plural } from '#shared/format.ts';
import type { Problem, VerifyReport } from '#shared/reports.ts';
import { verifyMirror } from '../engine/index.ts';
import { asJob } from './job.ts';
import { limitOption } from './limit.ts';
import { askingAboutHost, command, type CommonOptions, EXIT, hostKeyOption, run } from './run.ts';
import { describeProblem, quoted, section } from './wording.ts';

interface Options extends CommonOptions {
  source?: boolean;
  repair?: boolean;
  acceptLoss?: boolean;
}

const EDITS_KEPT = 'Anything that you edited or added in current/ is then set aside, not deleted.';
const mayBeEdit = ({ kind }: Problem): boolean => kind === 'damaged' || kind === 'extra';

function nextSteps({ name, problems }: VerifyReport): string[] {
  const local = problems.filter(({ kind }) => !kind.startsWith('source'));
  const obstacle = local.find(({ unrepaired }) => unrepaired)?.unrepaired;
  if (!obstacle)
    return local.length > 0
      ? [
          `To mend the copy: lifeboat verify ${quoted(name)} --repair`,
          ...(local.some(mayBeEdit) ? [EDITS_KEPT] : []),
        ]
      : [];
  const inHistory = local.filter(({ kind }) => kind.startsWith('history')).length;
  return [
    `Not repaired, as ${obstacle}`,
    ...(inHistory < local.length
      ? [`If the server has a newer version, a sync will bring it: lifeboat sync ${quoted(name)}`]
      : []),
    ...(inHistory > 0
      ? [
          `To write off earlier versions that the server cannot supply either: lifeboat verify ${quoted(name)} --accept-loss`,
        ]
      : []),
  ];
}

export function describeVerify(report: VerifyReport): string[] {
  const { name, problems, repaired, writtenOff, changedOnSource } = report;
  const result = problems.length > 0 ? plural(problems.length, 'problem') : 'no problems';
  const details = [
    ...problems.map(describeProblem),
    ...section(`Repaired ${plural(repaired.length, 'problem')}:`, repaired.map(describeProblem)),
    ...section('Written off as lost:', writtenOff.map(describeProblem)),
    ...section('Changed on the server since the last sync, in the ordinary way:', changedOnSource),
    ...nextSteps(report),
    ...(problems.some(({ kind }) => kind === 'source-rotted')
      ? [
          `Put the good files back on the server. If they were changed on purpose: lifeboat sync ${quoted(name)} --accept`,
        ]
      : []),
  ];
  return [
    `${name}: read back ${plural(report.files, 'file')} (${formatBytes(report.bytes)}), ${result}`,
    ...details.map((line) => `  ${line}`),
  ];
}

export function registerVerify(program: Command): void {
  command(program, 'verify', 'read the copy, its history and its catalog back, and name what is wrong')
    .argument('<name>', 'the mirror')
    .option('--source', 'also have the server hash its files; over SFTP alone this downloads them')
    .option('--repair', 'mend the copy from history or the server')
    .option('--accept-loss', 'repair, and write off earlier versions that the server, once asked, lacks too')
    .addOption(limitOption())
    .addOption(hostKeyOption())
    .addHelpText('after', '\nExits 4 if problems remain.')
    .action((name: string, options: Options) =>
      run(options, async (context) => {
        const { source, acceptLoss, repair = acceptLoss } = options;
        const report = await askingAboutHost(options, (hostKey) =>
          asJob(name, 'verify', context, (own) =>
            verifyMirror(name, { source, repair, acceptLoss, hostKey }, own),
          ),
        );
        return {
          json: report,
          lines: describeVerify(report),
          exit: report.problems.length > 0 ? EXIT.attention : EXIT.fine,
        };
      }),
    );
}
