// How one listing of the server differs from the one before. Pure.
import { diff } from '../tree/diff.ts';
import {
  type Entry,
  type FileEntry,
  type FolderEntry,
  isFile,
  sameEntry,
  wholeSeconds,
} from '../tree/entry.ts';
import type { TreeReader } from '../tree/trees.ts';
import { finder } from '../tree/walk.ts';
import type { BaseHeader } from './chain.ts';
import type { Arrivals } from './choice.ts';

type Changes = BaseHeader['changes'];

/** With no hash on one side, SFTP made that listing, and its dates are whole seconds. */
function alike(a: Entry, b: Entry): boolean {
  if (a.kind !== 'file' || b.kind !== 'file' || (a.hash && b.hash)) return sameEntry(a, b);
  return a.size === b.size && wholeSeconds(a.mtime) === wholeSeconds(b.mtime);
}

/** Of files and links. `isSame` also asks that no folder came or went. */
export function changesBetween(
  trees: TreeReader,
  older: FolderEntry,
  newer: FolderEntry,
): { changes: Changes; isSame: boolean } {
  const changes = { added: 0, changed: 0, removed: 0 };
  let isSame = true;
  for (const { before, after } of diff(trees, older, newer)) {
    const isFolder = (after ?? before)?.entry.kind === 'folder';
    if (before && after && (isFolder || alike(before.entry, after.entry))) continue;
    isSame = false;
    if (!isFolder) changes[!before ? 'added' : after ? 'changed' : 'removed']++;
  }
  return { changes, isSame };
}

/**
 * A restore brings files to the paths that the `copy` has: with dates from before the hold, or, if it keeps no dates,
 * into gaps or with the copy's content. An old file at a new path was moved or unpacked, and counts as neither.
 */
export function arrivalsBetween(
  trees: TreeReader,
  older: FolderEntry,
  newer: FolderEntry,
  { copy, heldSince }: { copy: FolderEntry; heldSince: string },
): Arrivals {
  const inCopy = finder(trees, copy);
  const heldAt = BigInt(Date.parse(heldSince)) * 1_000_000n;
  const hasContentOf = (a: FileEntry, b: FileEntry): boolean => a.hash !== undefined && a.hash === b.hash;
  const arrivals = { restored: 0, worked: 0 };
  for (const { before, after } of diff(trees, older, newer, { removals: false })) {
    if (!isFile(after) || (before && alike(before.entry, after.entry))) continue;
    const mirrored = inCopy(after.path);
    // The first listing is compared with the copy, and all that it shows is dated before the hold.
    const oldBefore = older === copy ? (mirrored?.entry.mtime ?? after.entry.mtime) : heldAt;
    const isOld = after.entry.mtime < oldBefore;
    if (isFile(mirrored) && (isOld || !before || hasContentOf(after.entry, mirrored.entry)))
      arrivals.restored++;
    else if (!isOld) arrivals.worked++;
  }
  return arrivals;
}
