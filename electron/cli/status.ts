import { type Command, Option } from 'commander';
import type { Reporting } from '#shared/fleet.ts';
import { formatBytes, formatDuration, plural } from '#shared/format.ts';
import { describeLimit, describeUse, WAIT_CAUSES } from '#shared/line.ts';
import type { MirrorStatus } from '#shared/status.ts';
import { reportingOf } from '../engine/fleet/ledger.ts';
import { mirrorStatus, mirrorStatuses } from '../engine/index.ts';
import { listedButRetired } from '../engine/policy/enforce.ts';
import { policyFor } from '../engine/policy/policy.ts';
import { commandLineJobs } from '../service/jobs/beacons.ts';
import { adviceOn, describeRunning, type Running } from './advice.ts';
import { describeHeld } from './bases.ts';
import { describeDrillStatus } from './drill.ts';
import { command, type CommonOptions, EXIT, type ExitCode, run } from './run.ts';
import { describeProblem, describeUnread, listed, localTime, quoted } from './wording.ts';

export function describeNoMirrors(home: string): string[] {
  const retired = listedButRetired(home).map(
    (name) =>
      `${name} was retired on this computer. To copy it again: lifeboat retire ${quoted(name)} --forget`,
  );
  if (retired.length > 0) return retired;
  const { file, allowOtherMirrors } = policyFor(home);
  if (!allowOtherMirrors) return [`There are no mirrors yet, and only the policy ${file} can add one.`];
  return ['There are no mirrors yet. Add one with "lifeboat add", or try "lifeboat demo".'];
}

function describeVerify({ lastVerify }: MirrorStatus): string[] {
  if (!lastVerify) return ['Never verified.'];
  const { at, problems, problemCount } = lastVerify;
  const result = problemCount === 0 ? 'no problems.' : `${plural(problemCount, 'problem')}:`;
  return [`Verified at ${localTime(at)}: ${result}`, ...listed(problems.map(describeProblem), problemCount)];
}

function describeReadBack({ readBack: { share, allReadSince, comparedAt } }: MirrorStatus): string[] {
  return [
    ...(share === null ? [] : [`Reading back in the background: ${Math.floor(share * 100)}% of this round.`]),
    ...(allReadSince ? [`Every byte has been read back since ${localTime(allReadSince)}.`] : []),
    ...(comparedAt ? [`Compared with the server at ${localTime(comparedAt)}.`] : []),
  ];
}

function describeLine({ line }: MirrorStatus): string[] {
  const { waiting, month } = line;
  const minute = (time: string): string => localTime(time).slice(0, -3);
  const limit = describeLimit(line, minute);
  return [
    ...(waiting
      ? [`${WAIT_CAUSES[waiting.cause]}: it will not sync by itself until ${minute(waiting.until)}.`]
      : []),
    ...(limit ? [`${limit}.`] : []),
    ...(month.usedBytes > 0 || month.budgetBytes !== null
      ? [`Data: ${describeUse(month)} since ${localTime(month.since).slice(0, 10)}.`]
      : []),
  ];
}

function describeKey({ managed, lastSync }: MirrorStatus): string[] {
  if (!managed?.listed || lastSync?.confined === undefined) return [];
  return [`It signs in with a key that is ${lastSync.confined ? '' : 'not '}confined to reading.`];
}

function describeFailure({ lastSync }: MirrorStatus): string[] {
  if (!lastSync?.error) return [];
  const { code, message } = lastSync.error;
  const at = localTime(lastSync.at);
  if (code === 'cancelled' || code === 'paused') return [`The last sync, at ${at}, was stopped early.`];
  return [
    ...(code === 'sign-in-needed'
      ? ['Sign-in needed: nothing new is copied until Lifeboat can sign in.']
      : []),
    `The last sync failed, at ${at}: ${message}`,
  ];
}

function describeNotices({ name, notices }: MirrorStatus): string[] {
  return notices.flatMap(({ kind, message, snapshot }) => [
    `Notice: ${message}`,
    ...(kind === 'lost-folder' && snapshot
      ? [`  If that was meant: lifeboat unpin ${quoted(name)} ${snapshot}`]
      : []),
  ]);
}

export function describeStatus(mirror: MirrorStatus, running: Running[] = []): string[] {
  const { name, verdict, ageSeconds, hold } = mirror;
  const jobs = running.filter((job) => job.mirror === name);
  const age = ageSeconds === null ? '' : `, ${formatDuration(ageSeconds)} old`;
  const details = [
    ...(hold ? describeHeld(name, hold) : [mirror.reason]),
    ...(mirror.paused ? [mirror.managed?.stopped ?? 'Paused: it will not sync until it is resumed.'] : []),
    ...describeFailure(mirror),
    ...(jobs.length > 0 ? jobs.map(describeRunning) : adviceOn(mirror)),
    ...describeKey(mirror),
    ...describeLine(mirror),
    ...describeUnread(name, mirror.unread, mirror.unreadCount),
    ...describeNotices(mirror),
    ...(verdict === 'unavailable' ? [] : [...describeVerify(mirror), ...describeReadBack(mirror)]),
    ...(verdict === 'unavailable' || verdict === 'never-synced'
      ? []
      : describeDrillStatus(name, mirror.drill)),
    ...(verdict === 'unavailable'
      ? []
      : [
          `${plural(mirror.files, 'file')}, ${formatBytes(mirror.bytes)}, from ${mirror.source} in ${mirror.folder}`,
        ]),
  ];
  return [`${name}: ${verdict}${age}`, ...details.map((line) => `  ${line}`)];
}

function describeReporting(reporting: Reporting | null): string[] {
  if (!reporting) return [];
  const { location, reportedAt, fault } = reporting;
  const last = reportedAt ? `last reported at ${localTime(reportedAt)}` : 'nothing reported yet';
  return [
    `Fleet ${location}: ${last}.`,
    ...(fault ? [`  The report at ${localTime(fault.at)} failed: ${fault.message}`] : []),
  ];
}

export const prometheusOption = (): Option =>
  new Option('--prometheus', "print metrics in Prometheus's text format").conflicts('json');

function exitFor(mirrors: MirrorStatus[]): ExitCode {
  if (mirrors.some(({ verdict }) => verdict === 'held')) return EXIT.held;
  return mirrors.every(({ verdict }) => verdict === 'fresh') ? EXIT.fine : EXIT.attention;
}

export function registerStatus(program: Command): void {
  command(program, 'status', "show each mirror's verdict and age")
    .argument('[name]', 'one mirror')
    .addOption(prometheusOption())
    .addHelpText('after', '\nExits 0 when all is fresh, 3 when a mirror is held, and 4 otherwise.')
    .action((name: string | undefined, options: CommonOptions & { prometheus?: boolean }) =>
      run(options, async ({ home }) => {
        const mirrors = name === undefined ? mirrorStatuses(home) : [mirrorStatus(home, name)];
        const fleet = reportingOf(home);
        const running = commandLineJobs(home)
          .filter((job) => name === undefined || job.mirror === name)
          .map(({ mirror, kind, progress }) => ({ mirror, kind, progress }));
        const lines = options.prometheus
          ? (await import('./prometheus-metrics.ts')).statusMetrics(mirrors, fleet)
          : [
              ...(mirrors.length > 0
                ? mirrors.flatMap((one) => describeStatus(one, running))
                : describeNoMirrors(home)),
              ...describeReporting(fleet),
            ];
        return { json: { mirrors, fleet, running }, lines, exit: exitFor(mirrors) };
      }),
    );
}
