import { diff } from '../tree/diff.ts';
import { type FolderEntry, isFile, type LocatedFile } from '../tree/entry.ts';
import type { TreeReader } from '../tree/trees.ts';

/** The copy as recorded, and as it should become. */
export interface Trees {
  trees: TreeReader;
  head: FolderEntry;
  target: FolderEntry;
}

/** A file of the target that may not have the content that the copy has at its path. */
export interface Arrival {
  before: LocatedFile | undefined;
  after: LocatedFile;
}

/** Lazily, and as often as needed: on a first copy there are too many to keep as objects. */
export function* arrivals({ trees, head, target }: Trees): Generator<Arrival> {
  for (const { before, after } of diff(trees, head, target)) {
    if (!isFile(after)) continue;
    if (!isFile(before)) yield { before: undefined, after };
    else if (after.entry.hash !== before.entry.hash) yield { before, after };
  }
}

/** The files of the copy whose paths hold no file in the target. */
export function removals({ trees, head, target }: Trees): LocatedFile[] {
  const removed: LocatedFile[] = [];
  for (const { before, after } of diff(trees, head, target, { additions: false })) {
    if (isFile(before) && !after) removed.push(before);
  }
  return removed;
}
