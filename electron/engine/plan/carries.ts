// Splits folder moves into those that one rename can do, and the files that must go one by one. Pure.
import type { FolderMove } from '../tree/diff.ts';
import { isFile, isFolder } from '../tree/entry.ts';
import type { TreeReader } from '../tree/trees.ts';
import { eachChild, zipByName } from '../tree/walk.ts';
import type { Move } from './plan.ts';

export function splitMoves(
  trees: TreeReader,
  moved: FolderMove[],
  goesWhole: (move: FolderMove) => boolean,
): { folders: FolderMove[]; files: Move[] } {
  const folders: FolderMove[] = [];
  const files: Move[] = [];
  function split(move: FolderMove): void {
    if (goesWhole(move)) return void folders.push(move);
    for (const [from, to] of zipByName(eachChild(trees, move.from), eachChild(trees, move.to))) {
      if (isFile(from) && isFile(to)) files.push({ from, to });
      else if (isFolder(from) && isFolder(to)) split({ from, to });
    }
  }
  moved.forEach(split);
  return { folders, files };
}
