// What earlier snapshots say about a change.
import { groupBy } from '../collections.ts';
import type { Move } from '../plan/plan.ts';
import type { Catalog } from '../store/catalog.ts';
import { rootOf } from '../store/snapshot.ts';
import { DAY_MS, isoTime } from '../time.ts';
import { type Change, diff, type FolderMove } from '../tree/diff.ts';
import { hashOf, isFile, type LocatedFile } from '../tree/entry.ts';
import { filesOf, movedFolders } from '../tree/moves.ts';
import { ancestorsOf, type BytePath } from '../tree/names.ts';
import { finder } from '../tree/walk.ts';

/** Equal for a file and its copy. All empty files have one hash, so the name must tell them apart. */
export function identityOf({ entry }: LocatedFile): string {
  return hashOf(entry) + (entry.size === 0 ? entry.name : '');
}

/** Takes `young` from one snapshot to the next. A file that is moved keeps its age, even if it is edited too. */
function follow(young: Map<BytePath, LocatedFile>, changes: Iterable<Change>): void {
  const added: LocatedFile[] = [];
  const departed: LocatedFile[] = [];
  for (const { before, after } of changes) {
    if (isFile(before) && !after) departed.push(before);
    else if (isFile(after) && !before) added.push(after);
    else if (isFile(after) && young.has(after.path)) young.set(after.path, after);
  }
  const byContent = groupBy(departed, identityOf);
  const twins = added.map((file) => byContent.get(identityOf(file))?.pop());
  const byName = groupBy([...byContent.values()].flat(), ({ entry }) => entry.name);
  added.forEach((file, index) => {
    const origin = twins[index] ?? byName.get(file.entry.name)?.pop();
    if (!origin || young.has(origin.path)) young.set(file.path, file);
  });
  for (const { path } of departed) young.delete(path);
}

/** The young files that moved with their folders. */
function carriedBy(catalog: Catalog, young: Map<BytePath, LocatedFile>, moved: FolderMove[]): Move[] {
  const holders = ancestorsOf(moved.length > 0 ? young.keys() : []);
  const carried: Move[] = [];
  for (const folder of moved.filter(({ from }) => holders.has(from.path)))
    for (const move of filesOf(catalog, folder)) if (young.has(move.from.path)) carried.push(move);
  return carried;
}

/** The files of the copy that were made within the last day. Those of the first whole snapshot never were. */
export function youngFiles(catalog: Catalog, now: number): LocatedFile[] {
  const snapshots = catalog.snapshots();
  const whole = snapshots.filter((snapshot) => !snapshot.partial);
  let previous = whole.findLast((snapshot) => snapshot.takenAt <= isoTime(now - DAY_MS)) ?? whole[0];
  const young = new Map<BytePath, LocatedFile>();
  for (const next of previous ? snapshots.slice(snapshots.indexOf(previous) + 1) : []) {
    const [before, after] = [rootOf(catalog, previous), rootOf(catalog, next)];
    const moved = movedFolders(catalog, before, after);
    const carried = carriedBy(catalog, young, moved);
    follow(young, diff(catalog, before, after, { moved }));
    for (const { from } of carried) young.delete(from.path);
    for (const { to } of carried) young.set(to.path, to);
    previous = next;
  }
  return [...young.values()];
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
