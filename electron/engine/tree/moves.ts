// Finds the folders that moved whole, so that a million files under a new name cost as little as one. Pure.
import { append } from '../collections.ts';
import type { Hash } from '../hash.ts';
import { type FolderMove, outline } from './diff.ts';
import { type FolderEntry, isFolder, type Located, type LocatedFile } from './entry.ts';
import { ancestorsOf, type BytePath } from './names.ts';
import type { TreeReader } from './trees.ts';
import { descend, walkFiles } from './walk.ts';

const NO_FILES = { wantsSize: () => false };

/** No folder is in two moves, or inside one that is. Only those that pass `mayLeave` are origins. */
export function movedFolders(
  trees: TreeReader,
  before: FolderEntry,
  after: FolderEntry,
  mayLeave: (path: BytePath) => boolean = () => true,
): FolderMove[] {
  const removed: Located[] = [];
  const added: Located[] = [];
  for (const { before: old, after: now } of outline(trees, before, after)) {
    if (isFolder(old) && !now) removed.push(old);
    if (isFolder(now) && !old) added.push(now);
  }
  if (removed.length === 0 || added.length === 0) return [];

  const origins = new Map<Hash, Located<FolderEntry>[]>();
  for (const top of removed)
    for (const item of descend(trees, top, NO_FILES))
      if (isFolder(item) && item.entry.tree.files > 0 && mayLeave(item.path))
        append(origins, item.entry.tree.id, item);

  const moves: FolderMove[] = [];
  const taken = new Set<BytePath>();
  const aboveTaken = new Set<BytePath>();
  function claim(to: Located<FolderEntry>): void {
    const twins = origins.get(to.entry.tree.id) ?? [];
    for (let from = twins.pop(); from; from = twins.pop()) {
      const above = [...ancestorsOf([from.path])];
      if (aboveTaken.has(from.path) || above.some((path) => taken.has(path))) continue;
      taken.add(from.path);
      for (const path of above) aboveTaken.add(path);
      moves.push({ from, to });
      return;
    }
  }
  for (const top of added) {
    const enters = (folder: Located): boolean => moves.at(-1)?.to !== folder;
    for (const item of descend(trees, top, { ...NO_FILES, enters })) if (isFolder(item)) claim(item);
  }
  return moves;
}

/** The same move, file by file. */
export function* filesOf(
  trees: TreeReader,
  move: FolderMove,
): Generator<{ from: LocatedFile; to: LocatedFile }> {
  const origins = walkFiles(trees, move.from);
  for (const to of walkFiles(trees, move.to)) yield { from: origins.next().value as LocatedFile, to };
}
