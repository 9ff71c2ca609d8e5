// Pieces of output that several commands print.
import { formatBytes, formatCount, plural } from '#shared/format.ts';
import { type Finding, type FolderTally, type Hold, packagesBehind } from '#shared/guard.ts';
import type { ChangeCounts, Unread } from '#shared/reports.ts';
import type { PathTrouble } from '#shared/restore.ts';
import { quoted } from '#shared/restore-wording.ts';
import { patternFor } from '../engine/tree/patterns.ts';

export { quoted };

const LISTED = 20;
const DIFFERENCES = {
  missing: 'missing from the server',
  different: 'different there',
  older: 'older there',
  new: 'new there',
};
const CAUSES: Record<Unread['cause'], string> = {
  unreadable: 'the server could not read it',
  changing: 'it kept changing while it was read',
  'too-deep': 'its path is too long or too deep',
  rotted: 'it has rotted on the server',
};

/** In this computer's time zone, in a form that `--at` takes. */
export function localTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000)
    .toISOString()
    .slice(0, 19)
    .replace('T', ' ');
}

/** Indents the first few, and counts the rest. */
export function listed(lines: string[], total = lines.length): string[] {
  const shown = lines.slice(0, LISTED).map((line) => `  ${line}`);
  return total > shown.length
    ? [...shown, `  and ${formatCount(total - shown.length)} more (see --json)`]
    : shown;
}

/** Nothing, if there are no lines. */
export function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [title, ...listed(lines)] : [];
}

export function troubles(all: PathTrouble[]): string[] {
  return all.map(({ path, detail }) => `${path}: ${detail}`);
}

export function describeChanges(changes: ChangeCounts): string {
  const parts = Object.entries(changes).filter(([, count]) => count > 0);
  return parts.map(([kind, count]) => `${formatCount(count as number)} ${kind}`).join(', ');
}

export function describeProblem({ kind, path, detail }: PathTrouble & { kind: string }): string {
  return `${kind.padEnd(8)} ${path && `${path}: `}${detail}`;
}

export function describeUnread(name: string, unread: Unread[], total = unread.length): string[] {
  const [first] = unread;
  if (!first) return [];
  return [
    `${plural(total, 'path')} could not be copied; whatever the mirror had there, it still has:`,
    ...listed(
      unread.map(({ path, cause }) => `${path}: ${CAUSES[cause]}`),
      total,
    ),
    first.cause === 'rotted'
      ? `Put the good content back on the server, or take the server's with: lifeboat sync ${quoted(name)} --accept`
      : `To leave one out: lifeboat set ${quoted(name)} --exclude ${quoted(patternFor(first.path))}`,
  ];
}

function describeFolders({ folders, files: total }: { folders: FolderTally[]; files: number }): string[] {
  const others = folders.reduce((left, { files }) => left - files, total);
  const lines = folders.map(({ folder, files, bytes, examples }) => {
    const names = examples.map((path) => (folder === '.' ? path : path.slice(folder.length + 1)));
    return `    ${folder}: ${plural(files, 'file')}, ${formatBytes(bytes)} (${names.join(', ')}${files > names.length ? ', ...' : ''})`;
  });
  return others > 0 ? [...lines, `    and ${plural(others, 'more file')}`] : lines;
}

export function describeFinding(finding: Finding): string[] {
  return [`  ${finding.message}`, ...describeFolders(finding)];
}

export function describeHold(
  name: string,
  { findings, differences, snapshot, since, checkedAt }: Hold,
): string[] {
  const firstLook = checkedAt === since;
  const packages = packagesBehind({ findings });
  return [
    `At ${localTime(since)} the guard stopped a sync. The copy is untouched, and snapshot ${snapshot} is pinned.`,
    ...findings.flatMap(describeFinding),
    `At ${localTime(checkedAt)} the server differed from the copy like this:`,
    ...differences.flatMap(({ kind, files, folders }) => [
      `  ${plural(files, 'file')} ${DIFFERENCES[kind]}`,
      ...(firstLook ? [] : describeFolders({ folders, files })),
    ]),
    'The hold lifts by itself once those files are back on the server as they were.',
    `If this is a disaster, get the files back:  lifeboat restore ${quoted(name)} HOST:PATH (or a local FOLDER)`,
    `If it was meant, take the change:           lifeboat sync ${quoted(name)} --accept`,
    ...(packages
      ? [
          `What stopped it is all in ${packages}, which can be installed again. To copy that with no guard and no history:`,
          `  lifeboat set ${quoted(name)} --scratch ${packages}/`,
        ]
      : []),
  ];
}
