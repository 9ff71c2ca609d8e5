// What earlier snapshots say about a change.
import type { Hash } from '../hash.ts';
import type { Catalog } from '../store/catalog.ts';
import { rootOf } from '../store/snapshot.ts';
import { DAY_MS, isoTime } from '../time.ts';
import { diff } from '../tree/diff.ts';
import { type FolderEntry, hashOf, isFile, type LocatedFile } from '../tree/entry.ts';
import type { BytePath } from '../tree/names.ts';
import { finder } from '../tree/walk.ts';

/** The files of `head` that were made within the last day. Those of the first whole snapshot never were. */
export function youngFiles(catalog: Catalog, head: FolderEntry, now: number): LocatedFile[] {
  const whole = catalog.snapshots().filter((snapshot) => !snapshot.partial);
  const dayOld = whole.findLast((snapshot) => snapshot.takenAt <= isoTime(now - DAY_MS)) ?? whole[0];
  if (!dayOld) return [];
  const added: LocatedFile[] = [];
  const movedAway = new Set<Hash>();
  for (const { before, after } of diff(catalog, rootOf(catalog, dayOld), head)) {
    if (isFile(before) && !after) movedAway.add(hashOf(before.entry));
    else if (isFile(after) && !before) added.push(after);
  }
  return added.filter(({ entry }) => !movedAway.has(hashOf(entry)));
}

/** Those of `files` whose content some earlier snapshot has at the same path. */
export function earlierVersions(catalog: Catalog, files: LocatedFile[]): Set<BytePath> {
  const found = new Set<BytePath>();
  for (const snapshot of files.length > 0 ? catalog.snapshots().reverse() : []) {
    const find = finder(catalog, rootOf(catalog, snapshot));
    for (const { path, entry } of files) {
      const old = found.has(path) ? undefined : find(path);
      if (isFile(old) && old.entry.hash === entry.hash) found.add(path);
    }
    if (found.size === files.length) break;
  }
  return found;
}
