import { filtered, replayable } from '../lazy.ts';
import { diff, type FolderMove } from '../tree/diff.ts';
import { type FolderEntry, isFile, type LocatedFile } from '../tree/entry.ts';
import type { TreeReader } from '../tree/trees.ts';

/** The copy as recorded, and as it should become. */
export interface Trees {
  trees: TreeReader;
  head: FolderEntry;
  target: FolderEntry;
  /** Folders that moved whole. What they hold neither arrives nor is removed. */
  moved?: FolderMove[];
}

/** A file of the target that may not have the content that the copy has at its path. */
export interface Arrival {
  before: LocatedFile | undefined;
  after: LocatedFile;
}

/** Lazily, and as often as needed: on a first copy there are too many to keep as objects. */
export function* arrivals({ trees, head, target, moved }: Trees): Generator<Arrival> {
  for (const { before, after } of diff(trees, head, target, { removals: false, moved })) {
    if (!isFile(after)) continue;
    if (!isFile(before)) yield { before: undefined, after };
    else if (after.entry.hash !== before.entry.hash) yield { before, after };
  }
}

/** The files of the copy whose paths hold no file in the target. After a wipe there are too many to keep. */
export function removals({ trees, head, target, moved }: Trees): Iterable<LocatedFile> {
  return replayable(function* () {
    for (const { before, after } of diff(trees, head, target, { additions: false, moved }))
      if (isFile(before) && !after) yield before;
  });
}

/** At least those of `removed` that share a trait with an arrival. Only the smaller side is ever held whole. */
export function relatedToArrivals(
  sides: Trees,
  removed: Iterable<LocatedFile>,
  traitsOf: (file: LocatedFile) => unknown[],
): LocatedFile[] {
  if (sides.target.tree.files >= sides.head.tree.files) return [...removed];
  const traits = new Set<unknown>();
  for (const { after } of arrivals(sides)) for (const trait of traitsOf(after)) traits.add(trait);
  if (traits.size === 0) return [];
  return [...filtered(removed, (file) => traitsOf(file).some((trait) => traits.has(trait)))];
}
