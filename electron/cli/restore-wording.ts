import { formatBytes, plural } from '#shared/format.ts';
import type { PathTrouble, RestorePlan, RestoreReport, RestoreSubject } from '#shared/restore.ts';
import * as words from '#shared/restore-wording.ts';
import { listed, localTime } from './wording.ts';

function section(title: string, items: (string | PathTrouble)[]): string[] {
  const lines = items.map((item) => (typeof item === 'string' ? item : `${item.path}: ${item.detail}`));
  return lines.length > 0 ? [`${title}:`, ...listed(lines)] : [];
}

const only = (condition: unknown, line: string): string[] => (condition ? [line] : []);

function asOf({ snapshot, takenAt }: RestoreSubject): string {
  const what = snapshot.startsWith('r') ? `what ${snapshot} replaced` : `snapshot ${snapshot}`;
  return `as of ${localTime(takenAt)} (${what})`;
}

export function describePlan(plan: RestorePlan): string[] {
  const { missing, replacing, present, differing, blocked, overwrite, otherAttributes } = plan;
  return [
    `Plan for ${plan.target}, ${asOf(plan)}:`,
    `  fill in      ${words.describeAmount(missing)}`,
    ...only(
      replacing.files,
      `  replace      ${words.describeAmount(replacing)}, after saving ${formatBytes(plan.savingBytes)} in the mirror`,
    ),
    ...listed(plan.overwriting).map((line) => `  ${line}`),
    ...only(
      overwrite && otherAttributes,
      `  reset        the mode or date of ${plural(otherAttributes, 'file')}`,
    ),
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
  return [words.describeProof(report), ...section(words.TITLES.unproved, report.proof.unproved)];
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

export function describeRestore(report: RestoreReport): string[] {
  const { differing, present, otherAttributes, excludes, overwrite } = report;
  const what = words.describeAmount({ files: report.restored, bytes: report.bytes });
  const advice = overwrite
    ? 'Even --overwrite never replaces a folder, or puts one in the place of a file or link; move those aside, and run this again.'
    : `To replace them, add --overwrite. If people have worked there since the loss, use: lifeboat reconcile ${words.quoted(report.name)} --plan plan.csv`;
  return [
    `${report.dryRun ? 'Would restore' : 'Restored'} ${what} to ${report.target}, ${asOf(report)}.`,
    ...only(present, `It already had ${plural(present, 'file')} with the same content.`),
    ...only(otherAttributes, words.describeOtherAttributes(otherAttributes)),
    ...only(report.partial, words.PARTIAL_SNAPSHOT),
    ...describeProof(report),
    ...describeShortfalls(report),
    ...section(words.TITLES.differing, differing),
    ...only(differing.length, advice),
    ...section(words.TITLES.failed, report.failed),
    ...section(words.TITLES.unread, report.unread),
    ...only(excludes.length, `${words.TITLES.excludes}: ${excludes.join('  ')}`),
    ...describeRecords(report),
  ];
}
