import type { FolderTally } from '#shared/guard.ts';
import { groupBy, sum } from '../collections.ts';
import { type BytePath, display, parentOf, partsOf } from '../tree/names.ts';

const MAX_FOLDERS = 12;
const MAX_LEVELS = 6;
const EXAMPLES = 3;

/** Groups files by folder, as deep as still gives a list that a person can take in. */
export function byFolder(files: { path: BytePath; size: number }[]): FolderTally[] {
  const atDepth = (depth: number): Map<string, typeof files> =>
    groupBy(files, ({ path }) => partsOf(parentOf(path)).slice(0, depth).join('/'));
  let groups = atDepth(1);
  for (let depth = 2; depth <= MAX_LEVELS && groups.size <= MAX_FOLDERS; depth++) {
    const finer = atDepth(depth);
    if (finer.size > MAX_FOLDERS && groups.size > 1) break;
    groups = finer;
  }
  return [...groups]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MAX_FOLDERS)
    .map(([folder, members]) => ({
      folder: display(folder as BytePath) || '.',
      files: members.length,
      bytes: sum(members, ({ size }) => size),
      examples: members.slice(0, EXAMPLES).map(({ path }) => display(path)),
    }));
}
