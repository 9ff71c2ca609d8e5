import type { FolderTally } from '#shared/guard.ts';
import { groupBy, sum } from '../collections.ts';
import { type BytePath, display, parentOf, partsOf } from '../tree/names.ts';

const MAX_FOLDERS = 12;
const MAX_LEVELS = 6;
const EXAMPLES = 3;

interface Counted {
  folder: BytePath;
  files: number;
  bytes: number;
  examples: { path: BytePath; order: number }[];
}

/** Counts files by folder, and keeps only the first few of each. */
export class Tally {
  files = 0;
  private readonly counts = new Map<BytePath, Counted>();

  add(path: BytePath, size: number): void {
    const folder = parentOf(path);
    let counted = this.counts.get(folder);
    if (!counted) this.counts.set(folder, (counted = { folder, files: 0, bytes: 0, examples: [] }));
    if (counted.files++ < EXAMPLES) counted.examples.push({ path, order: this.files });
    counted.bytes += size;
    this.files++;
  }

  /** As deep as still gives a list that a person can take in. */
  byFolder(): FolderTally[] {
    const atDepth = (depth: number): Map<string, Counted[]> =>
      groupBy(this.counts.values(), ({ folder }) => partsOf(folder).slice(0, depth).join('/'));
    let groups = atDepth(1);
    for (let depth = 2; depth <= MAX_LEVELS && groups.size <= MAX_FOLDERS; depth++) {
      const finer = atDepth(depth);
      if (finer.size > MAX_FOLDERS && groups.size > 1) break;
      groups = finer;
    }
    return [...groups]
      .map(([folder, members]) => ({
        folder: display(folder as BytePath) || '.',
        files: sum(members, ({ files }) => files),
        bytes: sum(members, ({ bytes }) => bytes),
        examples: members
          .flatMap(({ examples }) => examples)
          .sort((a, b) => a.order - b.order)
          .slice(0, EXAMPLES)
          .map(({ path }) => display(path)),
      }))
      .sort((a, b) => b.files - a.files)
      .slice(0, MAX_FOLDERS);
  }
}
