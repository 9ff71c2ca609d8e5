// What `reconcile` prints. Each result ends with the command to run next.
import type { ApplyReport, MergeReport, PlanReport, SheetRemark, SplitReport } from '#shared/docket.ts';
import { formatBytes, formatCount, plural } from '#shared/format.ts';
import type { BaseInfo } from '#shared/reconcile.ts';
import { describeProof, describeRefusal, describeShortfall } from '#shared/restore-wording.ts';
import { describeRemark } from '../engine/reconcile/sheet/intake.ts';
import { listed, localTime, quoted, section, troubles } from './wording.ts';

/** What the next command must repeat. `source` is the mirror's own server. */
export interface Typed {
  name: string;
  source: string;
  sshConfig: string | undefined;
  hostKey: string | undefined;
  at: string | undefined;
}

const flag = (name: string, value: string | false | undefined): string[] => (value ? [name, value] : []);
const commandLine = (...words: string[]): string => `  lifeboat ${words.map(quoted).join(' ')}`;
const describeNotes = (notes: SheetRemark[]): string[] => section('Take note:', notes.map(describeRemark));
const describeKept = (file: string | null, keptAs: string | null): string[] =>
  keptAs ? [`The earlier ${file} is kept as ${keptAs}.`] : [];

const wayOf = ({ sshConfig, hostKey }: Typed): string[] => [
  ...flag('--ssh-config', sshConfig),
  ...flag('--host-key', hostKey),
];

function again(typed: Typed, source: string, ...words: string[]): string {
  const server = flag('--server', source !== typed.source && source);
  return commandLine('reconcile', typed.name, ...words, ...server, ...wayOf(typed));
}

function describeBases(typed: Typed, { source, file, counts }: PlanReport, bases: BaseInfo[]): string[] {
  const best = bases.find(({ suggested }) => suggested) ?? bases[0];
  if (!best || counts.restore + counts.review === 0) return [];
  const describe = ({ id, takenAt, files, suggested }: BaseInfo): string =>
    `${id}  ${localTime(takenAt)}  ${plural(files, 'file')}${suggested ? '  (suggested)' : ''}`;
  return [
    '',
    ...section('No base was used. The mirror has recorded the server at these times:', bases.map(describe)),
    'If one is the bad restore as it first was, planning with it tells old files from new work:',
    again(typed, source, ...flag('--at', typed.at), '--base', best.id, '--plan', file ?? ''),
  ];
}

/** `shared` tells of the sheets that the plan was split into. */
export function describePlan(
  typed: Typed,
  report: PlanReport,
  bases: BaseInfo[],
  shared?: string[],
): string[] {
  const { counts, source, base, file, progress } = report;
  const count = (files: number, what: string): string => `${formatCount(files).padStart(9)}  ${what}`;
  const decided = progress.review - progress.undecided;
  const next = [
    ...(progress.undecided > 0
      ? [
          'Fill in its decision column with mirror, server or merged, or review it in the window.',
          'To share the work:',
          again(typed, typed.source, '--split', 'owner'),
          'What needs nobody can be applied now, and the rest as it is decided:',
        ]
      : ['Nothing needs a person. To carry it out:']),
    again(typed, source, '--apply', file ?? ''),
  ];
  return [
    `Compared ${source} with the mirror as of ${localTime(report.takenAt)} (snapshot ${report.snapshot})${base ? `, and the base ${base}` : ''}. Nothing was changed.`,
    count(counts.agree, 'agree'),
    count(counts.restore, "restore: the mirror's version goes back"),
    count(counts.keep, "keep: the server's version stays"),
    count(
      counts.review,
      `review: a person decides${decided > 0 ? ` (${formatCount(decided)} decided already)` : ''}`,
    ),
    ...section('The server could not read these, so they have no verdict:', report.unread),
    ...describeBases(typed, report, bases),
    '',
    `The plan is in ${file}.`,
    ...describeKept(file, report.keptAs),
    ...(shared ?? next),
  ];
}

export function describeSplit(typed: Typed, { source, sheets }: SplitReport, folder: string): string[] {
  if (sheets.length === 0)
    return ['The plan has no rows to share out. To resume the mirror:', commandLine('sync', typed.name)];
  return [
    `Wrote ${plural(sheets.length, 'sheet')}:`,
    ...listed(
      sheets.map(
        ({ file, rows, undecided }) => `${file}: ${plural(rows, 'row')}, ${formatCount(undecided)} to decide`,
      ),
    ),
    ...sheets.flatMap(({ file, keptAs }) => describeKept(file, keptAs)),
    'Have each decision column filled in with mirror, server or merged, and saved as CSV in that folder. Then:',
    again(typed, source, '--merge', folder),
  ];
}

export function describeMerge(typed: Typed, report: MergeReport): string[] {
  const { file, progress } = report;
  return [
    `Read ${plural(report.rows, 'row')}, with ${plural(report.decided, 'new decision')}. Still undecided: ${formatCount(progress.undecided)} of ${formatCount(progress.review)}.`,
    ...describeNotes(report.notes),
    ...describeKept(file, report.keptAs),
    `The whole plan, with every decision so far, is in ${file}. To carry it out:`,
    again(typed, report.source, '--apply', file),
  ];
}

function describeCounts(report: ApplyReport): string[] {
  const lines: [count: number, noun: string, will: string, did: string, rest?: string][] = [
    [report.restored, 'missing file', 'restore', 'restored'],
    [report.overwritten, 'file', 'overwrite', 'overwrote', " with the mirror's version"],
    [report.merged, 'file', 'merge', 'merged'],
    [report.removed, 'file', 'remove', 'removed', ' that the mirror lacks'],
    [report.folders.made, 'folder', 'make', 'made'],
    [report.folders.removed, 'emptied folder', 'remove', 'removed'],
  ];
  const changes = lines
    .filter(([count]) => count > 0)
    .map(
      ([count, noun, will, did, rest = '']) =>
        `  ${report.dryRun ? will : did} ${plural(count, noun)}${rest}`,
    );
  const size = report.bytes > 0 ? ` (${formatBytes(report.bytes)})` : '';
  return [
    ...(changes.length > 0
      ? [`On ${report.source}, ${report.dryRun ? 'applying will' : 'Lifeboat'}${size}:`, ...changes]
      : [`Nothing ${report.dryRun ? 'will be' : 'was'} changed on ${report.source}.`]),
    ...(report.alreadyDone > 0 ? [`Done already: ${plural(report.alreadyDone, 'row')}.`] : []),
    ...(report.kept > 0 ? [`The server's version stays in ${plural(report.kept, 'row')}.`] : []),
  ];
}

export function describeApply(typed: Typed, report: ApplyReport): string[] {
  const { dryRun, replaced } = report;
  const willSave = dryRun && report.overwritten + report.merged + report.removed > 0;
  return [
    ...describeCounts(report),
    ...(willSave ? ['Whatever is replaced or removed is first saved in the mirror.'] : []),
    ...section('These are left alone:', troubles(report.skipped)),
    ...section('These failed:', troubles(report.failed)),
    ...section('The plan could not read these on the server, and says nothing of them:', report.unread),
    ...describeNotes(report.notes),
    ...(report.proof?.files ? [describeProof(report)] : []),
    ...report.shortfalls.map((tally) => `${describeShortfall(tally)}.`),
    ...(replaced
      ? [
          `What was replaced or removed is saved as ${replaced}. To put it back:`,
          commandLine('restore', typed.name, report.source, '--at', replaced, '--overwrite', ...wayOf(typed)),
        ]
      : []),
    ...(report.report ? [`The report is in ${report.report}`] : []),
    ...(report.reportFault ? [`No report was written: ${report.reportFault}`] : []),
    ...(report.undecided > 0 ? [`Still undecided: ${plural(report.undecided, 'row')}.`] : []),
    ...(report.refusal ? [describeRefusal(report.refusal)] : []),
  ];
}

/** What it takes for the mirror to follow `target`, which was reached as `typed` says. */
export function resumeCommands(typed: Typed, target: string): string[] {
  const { name, source, sshConfig, hostKey } = typed;
  const settings = [
    ...(target === source ? [] : [`source=${target}`]),
    ...(sshConfig ? [`ssh-config=${sshConfig}`] : []),
  ];
  return [
    ...(settings.length > 0 ? [commandLine('set', name, ...settings)] : []),
    ...(hostKey ? [commandLine('trust', name, ...hostKey.split(',').slice(-1))] : []),
    commandLine('sync', name),
  ];
}

export function nextAfterApply(
  typed: Typed,
  report: ApplyReport,
  files: string[],
  isHeld: boolean,
): string[] {
  const { name } = typed;
  const { source, snapshot, base } = report;
  const apply = again(typed, source, '--apply', ...files);
  if (report.refusal) return [];
  if (report.dryRun)
    return [
      'To do just this, or nothing if a decision changes meanwhile:',
      `${apply} --as-shown ${report.mark}`,
    ];
  if (report.failed.length > 0) return ['Put right what failed, then run this again:', apply];
  if (report.undecided > 0)
    return ['Decide those, in the sheet or in the window, then run this again:', apply];
  if (report.skipped.length > 0)
    return [
      'To look afresh at what was left alone (your decisions on all else are kept):',
      again(
        typed,
        source,
        '--at',
        snapshot,
        ...flag('--base', base ?? undefined),
        '--plan',
        `${name}-rest.csv`,
      ),
    ];
  if (report.pending > 0)
    return [
      `The plan calls for ${plural(report.pending, 'more change')}, in rows that were not given. To get it whole, as one sheet:`,
      again(typed, source, '--merge', ...files),
    ];
  return [
    'The plan is carried out. To resume the mirror:',
    ...resumeCommands(typed, source),
    ...(isHeld
      ? [
          'If it stays held, see what differs now, and accept that if it is what people chose:',
          commandLine('sync', name, '--dry-run'),
          commandLine('sync', name, '--accept'),
        ]
      : []),
  ];
}
