import { formatBytes, plural } from '#shared/format.ts';
import type { RestorePlan, RestoreReport, RestoreSubject } from '#shared/restore.ts';
import * as words from '#shared/restore-wording.ts';
import { listed, localTime, section, troubles } from './wording.ts';

const only = (condition: unknown, line: string): string[] => (condition ? [line] : []);

function asOf({ snapshot, takenAt }: RestoreSubject): string {
  const what = snapshot.startsWith('r') ? `what ${snapshot} replaced` : `snapshot ${snapshot}`;
  return `as of ${localTime(takenAt)} (${what})`;
}

function describeResets({ otherAttributes, otherFolderModes, otherOwners }: RestorePlan): string[] {
  return [
    ...only(otherAttributes, `the mode or date of ${plural(otherAttributes, 'file')}`),
    ...only(otherFolderModes, `the mode of ${plural(otherFolderModes, 'folder')}`),
    ...only(otherOwners, `the owner or group of ${plural(otherOwners, 'path')}`),
  ].map((what) => `  reset        ${what}`);
}

export function describePlan(plan: RestorePlan): string[] {
  const { missing, replacing, present, differing, blocked, overwrite } = plan;
  return [
    `Plan for ${plan.target}, ${asOf(plan)}:`,
    ...only(plan.isNewFolder, '  make         that folder, which does not exist yet'),
    `  fill in      ${words.describeAmount(missing)}`,
    ...only(
      replacing.files,
      `  replace      ${words.describeAmount(replacing)}, after saving ${formatBytes(plan.savingBytes)} in the mirror`,
    ),
    ...listed(plan.overwriting).map((line) => `  ${line}`),
    ...(overwrite ? describeResets(plan) : []),
    ...only(present, `  keep         ${plural(present, 'file')} with the same content`),
    ...only(
      differing.length,
      `  leave alone  ${plural(differing.length, 'path')} where something else stands`,
    ),
    ...only(blocked.length, `  cannot do    ${plural(blocked.length, 'file')}`),
    ...only(
      plan.transport === 'sftp',
      'Over SFTP alone files go whole, and comparing or proving one means downloading it.',
    ),
  ];
}

function describeProof(report: RestoreReport): string[] {
  if (!report.proof) return [];
  return [
    words.describeProof(report),
    ...section(`${words.TITLES.unproved}:`, troubles(report.proof.unproved)),
  ];
}

function describeShortfalls({ shortfalls }: RestoreReport): string[] {
  return shortfalls.map((tally) => `${words.describeShortfall(tally)}, such as ${tally.examples[0]}`);
}

/** How to undo it, and where the report is. */
function describeRecords(report: RestoreReport): string[] {
  const { replaced, reportFault } = report;
  return [
    ...(replaced
      ? [
          `What was replaced is saved as ${replaced.id}. To put it back: ${words.undoCommand(report, replaced.id)}`,
        ]
      : []),
    ...only(report.report, `Report: ${report.report?.html}`),
    ...only(reportFault, `The report could not be written: ${reportFault}`),
  ];
}

/** What a `reconcile` needs to be told, to look at the same target and snapshot. */
export interface Reconciling {
  /** The mirror's own server. */
  source: string;
  flags: Record<string, string | undefined>;
}

function adviceOn(
  { name, target, transport, overwrite }: RestoreReport,
  { source, flags }: Reconciling,
): string {
  if (overwrite)
    return 'Even --overwrite never replaces a folder, or puts one in the place of a file or link; move those aside, and run this again.';
  const replace = 'To replace them, add --overwrite.';
  if (transport === 'local') return replace;
  const given = Object.entries({ '--server': target === source ? undefined : target, ...flags });
  const typed = [name, ...given.flatMap(([flag, value]) => (value ? [flag, value] : []))];
  return `${replace} If people have worked there since the loss, use: lifeboat reconcile ${typed.map(words.quoted).join(' ')} --plan plan.csv`;
}

export function describeRestore(report: RestoreReport, reconciling: Reconciling): string[] {
  const { differing, present, reset = 0, refusal = '', excludes } = report;
  const what = words.describeAmount({ files: report.restored, bytes: report.bytes });
  return [
    `${report.dryRun ? 'Would restore' : 'Restored'} ${what} to ${report.target}, ${asOf(report)}.`,
    ...only(present, `It already had ${plural(present, 'file')} with the same content.`),
    ...only(reset, words.describeReset(reset)),
    ...words.describeKept(report),
    ...only(report.partial, words.PARTIAL_SNAPSHOT),
    ...describeProof(report),
    ...describeShortfalls(report),
    ...words.ownerAdvice(report),
    ...section(`${words.TITLES.differing}:`, differing),
    ...only(differing.length, adviceOn(report, reconciling)),
    ...section(`${words.TITLES.failed}:`, troubles(report.failed)),
    ...section(`${words.TITLES.unread}:`, report.unread),
    ...only(excludes.length, `${words.TITLES.excludes}: ${excludes.join('  ')}`),
    ...only(refusal, words.describeRefusal(refusal)),
    ...describeRecords(report),
  ];
}
