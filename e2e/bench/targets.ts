// The targets, and the arithmetic that judges measurements by them.
import { LINKS } from '../rig/link.ts';
import { LIMIT } from './line.ts';
import { type Measurement, median, type Sample } from './results.ts';
import { PEERS } from './runners.ts';

export type Unit = 'bytes' | 'seconds' | 'milliseconds' | 'megabytes' | 'share';

export interface Row {
  table: 'bytes' | 'time' | 'limits';
  label: string;
  unit: Unit;
  figure: number;
  /** What it is compared with, best first. Empty for a fixed target, or where no peer has run. */
  rivals: { name: string; figure: number; sameRun: boolean }[];
  /** Against the best rival. */
  ratio?: number;
  /** `times` bounds the ratio, and the others the figure. */
  target: { kind: 'times' | 'at most' | 'at least'; value: number };
  /** Undefined where a ratio is called for and there is none. */
  met?: boolean;
}

const BYTE_TARGETS: [subject: string, label: string, times: number][] = [
  ['dsl/idle', 'idle: 100,000 files, no change', 0.75],
  ['dsl/workday', 'workday: 240 small changes', 0.6],
  ['dsl/reorganise', 'reorganise: a folder moved, another copied', 0.1],
  ['isdn/release', "release: a real package's next version", 0.8],
  ['dsl/big-edit', 'big-edit: 20 edits in 512 MiB', 0.125],
  ['dsl/version-up', 'version-up: a new version in another folder', 0.002],
  ['dsl/upward', 'upward: big-edit sent back, old file saved', 1],
];

const TIME_TARGETS: [subject: string, label: string, times: number][] = [
  ['dsl/idle', 'idle on dsl', 0.7],
  ['dsl/workday', 'workday on dsl', 1],
  ['dsl/reorganise', 'reorganise on dsl', 1],
  ['dsl/release', 'release on dsl', 1],
  ['dsl/big-edit', 'big-edit on dsl', 1],
  ['dsl/version-up', 'version-up on dsl', 1],
  ['isdn/release', 'release on isdn', 0.85],
  ['satellite/workday', 'workday on satellite', 1],
  ['open/first-film', 'First copy of film, open link', 1.2],
  ['open/first-media', 'First copy of media, open link', 2],
  ['dsl/first-film', 'First copy on dsl, compressible', 1],
  ['dsl/first-media', 'First copy on dsl, incompressible', 1],
  ['verify', 'Local verify of large files', 1],
  ['open/refill', 'Refill of a 90% wipe, open link', 2],
];

const WEIGHED = { million: '1,000,000 files', huge: 'One 20 GiB file', wide: 'One folder of 200,000 files' };
const RESUMED = { small: 'small files', large: 'one large file' };

const figureOf = ({ samples }: Measurement, field: keyof Sample) =>
  median(samples.map((sample) => sample[field] ?? NaN));

function compared(
  row: Pick<Row, 'table' | 'label'>,
  field: 'bytes' | 'seconds',
  own: Measurement | undefined,
  others: Measurement[],
  times: number,
): Row[] {
  if (!own) return [];
  const figure = figureOf(own, field);
  const rivals = others
    .map((other) => ({ name: other.runner, figure: figureOf(other, field), sameRun: other.run === own.run }))
    .sort((a, b) => a.figure - b.figure);
  const ratio = rivals.length > 0 ? figure / rivals[0].figure : undefined;
  const met = ratio === undefined ? undefined : ratio <= times;
  return [{ ...row, unit: field, figure, rivals, ratio, target: { kind: 'times', value: times }, met }];
}

function bounded(
  label: string,
  unit: Unit,
  figure: number,
  kind: 'at most' | 'at least',
  value: number,
): Row {
  const met = kind === 'at most' ? figure <= value : figure >= value;
  return { table: 'limits', label, unit, figure, rivals: [], target: { kind, value }, met };
}

/** A row for each target that Lifeboat has been measured against. `results` are of one scale and seed. */
export function judge(results: Measurement[]): Row[] {
  const own = (subject: string) =>
    results.find((one) => one.subject === subject && one.runner === 'lifeboat');
  const peers = (subject: string) =>
    results.filter((one) => one.subject === subject && [...PEERS, 'sha256sum'].includes(one.runner));
  const rows = [
    ...BYTE_TARGETS.flatMap(([subject, label, times]) =>
      compared({ table: 'bytes', label }, 'bytes', own(subject), peers(subject), times),
    ),
    ...TIME_TARGETS.flatMap(([subject, label, times]) =>
      compared({ table: 'time', label }, 'seconds', own(subject), peers(subject), times),
    ),
  ];

  const [small, large, seed, limit] = ['sftp/small', 'sftp/large', 'seed', 'limit'].map(own);
  if (small) {
    const each = (1000 * figureOf(small, 'seconds')) / figureOf(small, 'files');
    rows.push(bounded('SFTP alone on dsl: each of 10,000 small files', 'milliseconds', each, 'at most', 5));
  }
  if (large) {
    const share = (8 * figureOf(large, 'rate')) / LINKS.dsl.down;
    rows.push(
      bounded('SFTP alone on dsl: one large file, share of the line', 'share', share, 'at least', 0.9),
    );
  }

  for (const workload of ['first-copy', 'idle', 'workday']) {
    const tenth = own(`tenth/${workload}`);
    const label = `1,000,000 files: ${workload.replace('-', ' ')}`;
    const others = tenth ? [{ ...tenth, runner: '100,000 files' }] : [];
    rows.push(...compared({ table: 'limits', label }, 'seconds', own(`million/${workload}`), others, 12));
  }
  for (const [tree, label] of Object.entries(WEIGHED)) {
    const syncs = results.filter(({ subject }) => subject.startsWith(`${tree}/`));
    if (syncs.length === 0) continue;
    const peak = (field: keyof Sample) => Math.max(...syncs.map((sync) => figureOf(sync, field))) / 1e6;
    rows.push(bounded(`${label}: client's memory`, 'megabytes', peak('clientPeak'), 'at most', 400));
    rows.push(bounded(`${label}: helper's memory`, 'megabytes', peak('helperPeak'), 'at most', 150));
  }

  if (seed) rows.push(bounded('Seeding 100,000 files', 'bytes', figureOf(seed, 'bytes'), 'at most', 1e6));
  const plan = own('open/reconcile');
  if (plan)
    rows.push(
      bounded('Planning a reconcile of 100,000 files', 'seconds', figureOf(plan, 'seconds'), 'at most', 60),
    );
  const fleet = own('fleet/helper');
  if (fleet)
    rows.push(
      bounded('Reading 1,000 fleet reports on dsl', 'seconds', figureOf(fleet, 'seconds'), 'at most', 5),
    );
  if (limit) {
    const error = Math.abs(figureOf(limit, 'rate') / LIMIT - 1);
    rows.push(bounded('Error in the rate under --limit 500K', 'share', error, 'at most', 0.1));
  }
  for (const [tree, label] of Object.entries(RESUMED))
    for (const fault of ['cut', 'kill']) {
      const [whole, disturbed] = ['whole', fault].map((kind) => own(`resume/${tree}/${kind}`));
      if (!whole || !disturbed) continue;
      const extra = figureOf(disturbed, 'bytes') / figureOf(whole, 'bytes') - 1;
      rows.push(bounded(`Extra bytes after a ${fault}: ${label}`, 'share', extra, 'at most', 0.05));
    }
  return rows;
}

/** How much of what the target allows was used: over 1 is a miss. */
export function shareOfTarget({ figure, ratio = NaN, target }: Row) {
  if (target.kind === 'at least') return target.value / figure;
  return (target.kind === 'times' ? ratio : figure) / target.value;
}
