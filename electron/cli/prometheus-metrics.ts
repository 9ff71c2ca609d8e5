// Times are timestamps and not ages, so that a rule still sees a copy grow old when this text stops being renewed.
import { ENCRYPTIONS, type FleetCopy, type FleetView, REPORT_FAULTS, type Reporting } from '#shared/fleet.ts';
import { type MirrorStatus, VERDICTS } from '#shared/status.ts';
import { gauge, type Labels, type Sample, timestamp } from './prometheus-text.ts';

type Shared = 'verdict' | 'ageSeconds' | 'staleAfterSeconds' | 'files' | 'bytes' | 'paused';

interface Copy extends Pick<FleetCopy, Shared | 'lastVerify' | 'lastDrill'> {
  labels: Labels;
  lastSync: { outcome: string } | null;
}

/** Every state has a series, so that none goes missing when another takes over. */
const states = (labels: Labels, label: string, all: readonly string[], now: string): Sample[] =>
  all.map((state) => [{ ...labels, [label]: state }, state === now]);

function copyMetrics(prefix: string, copies: Copy[], verdicts: readonly string[], now: number): string[] {
  const each = (name: string, help: string, valueOf: (copy: Copy) => Sample[1]): string[] =>
    gauge(
      `${prefix}_${name}`,
      help,
      copies.filter(({ verdict }) => verdict !== 'retired').map((copy) => [copy.labels, valueOf(copy)]),
    );
  return [
    gauge(
      `${prefix}_verdict`,
      "1 for the copy's verdict, and 0 for the others.",
      copies.flatMap(({ labels, verdict }) => states(labels, 'verdict', verdicts, verdict)),
    ),
    each('mirrored_timestamp_seconds', 'When the last complete sync began.', ({ ageSeconds }) =>
      ageSeconds === null ? null : Math.floor(now / 1000) - ageSeconds,
    ),
    each('age_seconds', 'Time since the last complete sync began.', (copy) => copy.ageSeconds),
    each(
      'stale_after_seconds',
      'The age at which the copy is stale.',
      (copy) => copy.staleAfterSeconds || null,
    ),
    each('files', 'Regular files in the copy.', (copy) => copy.files),
    each('size_bytes', 'The size of those files.', (copy) => copy.bytes),
    each('paused', '1 if the copy is paused.', (copy) => copy.paused),
    each(
      'last_sync_failed',
      '1 if the last sync failed.',
      ({ lastSync }) => lastSync && lastSync.outcome === 'failed',
    ),
    each('last_verify_timestamp_seconds', 'When it was last verified.', (copy) =>
      timestamp(copy.lastVerify?.at),
    ),
    each(
      'last_verify_problems',
      'Problems that the last verify left.',
      (copy) => copy.lastVerify?.problemCount,
    ),
    each('last_drill_timestamp_seconds', 'When it was last drilled.', (copy) =>
      timestamp(copy.lastDrill?.at),
    ),
    each(
      'last_drill_problems',
      'Problems that the last drill found.',
      (copy) => copy.lastDrill?.problemCount,
    ),
  ].flat();
}

export function statusMetrics(
  mirrors: MirrorStatus[],
  reporting: Reporting | null,
  now = Date.now(),
): string[] {
  const copies = mirrors.map((one) => ({ ...one, lastDrill: one.drill.last, labels: { mirror: one.name } }));
  return [
    gauge('lifeboat_mirrors', 'Mirrors on this machine.', [[{}, mirrors.length]]),
    copyMetrics('lifeboat_mirror', copies, VERDICTS, now),
    gauge('lifeboat_report_failed', '1 if the last report did not reach the fleet.', [
      [{}, reporting && reporting.fault !== null],
    ]),
  ].flat();
}

export function fleetMetrics(view: FleetView): string[] {
  const { mirrors, problems } = view;
  const copies = view.copies.map((copy) => ({
    ...copy,
    labels: { machine: copy.machine, mirror: copy.mirror },
  }));
  const kept = copies.filter(({ verdict }) => verdict !== 'retired');
  const families: [name: string, help: string, samples: Sample[]][] = [
    ['read_timestamp_seconds', "When the fleet's folder was read.", [[{}, timestamp(view.readAt)]]],
    ['mirrors', 'Mirrors that were reported or declared.', [[{}, mirrors.length]]],
    [
      'fresh_copies',
      'Fresh copies of the mirror.',
      mirrors.map((one) => [{ mirror: one.name }, one.freshCopies]),
    ],
    [
      'required_copies',
      'Fresh copies that it needs.',
      mirrors.map((one) => [{ mirror: one.name }, one.requiredCopies]),
    ],
    [
      'never_reported',
      '1 for an authorised machine with no report.',
      view.neverReported.map((machine) => [{ machine }, 1]),
    ],
    [
      'bad_reports',
      'Files in the folder that are not to be trusted.',
      REPORT_FAULTS.map((kind) => [{ kind }, problems.filter((problem) => problem.kind === kind).length]),
    ],
    ['copy_best', '1 for the copy to recover from.', kept.map(({ labels, best }) => [labels, best])],
    [
      'copy_encryption',
      "1 for what is known of the copy's disk, and 0 for the others.",
      kept.flatMap(({ labels, encryption }) => states(labels, 'encryption', ENCRYPTIONS, encryption)),
    ],
    [
      'copy_key_confined',
      '1 if the key of its last sync could only read.',
      kept.map(({ labels, lastSync }) => [labels, lastSync?.confined]),
    ],
    [
      'copy_info',
      "Lifeboat's version there.",
      kept.map(({ labels, version }) => [{ ...labels, version }, 1]),
    ],
  ];
  return [
    ...families.flatMap(([name, help, samples]) => gauge(`lifeboat_fleet_${name}`, help, samples)),
    ...copyMetrics('lifeboat_fleet_copy', copies, [...VERDICTS, 'retired'], Date.parse(view.readAt)),
  ];
}
