// A server that cannot hash leaves the planner to guess which old file a new one is. When it guesses wrong, the
// old content still arrives, at another path, and the file was only moved. Pure.
import type { Hash } from '../hash.ts';
import type { Replacement } from '../plan/plan.ts';
import type { Mark } from './judge.ts';

function count<Key>(counts: Map<Key, number>, key: Key, by: number): void {
  counts.set(key, (counts.get(key) ?? 0) + by);
}

export class Strays {
  private readonly awaitedSizes = new Map<number, number>();
  private readonly arrived = new Map<Hash, number>();

  /** `unknown`: the replacements whose content will be known only once it is fetched. */
  constructor(unknown: Replacement[]) {
    for (const { after } of unknown) count(this.awaitedSizes, after.entry.size, 1);
  }

  /** `hash` is undefined if it could not be fetched. */
  settle({ before, after }: Replacement, hash: Hash | undefined): void {
    count(this.awaitedSizes, after.entry.size, -1);
    if (hash !== undefined && hash !== before.entry.hash) count(this.arrived, hash, 1);
  }

  /** Leaves out a file for each arrival of its content and, unless it is mangled, one whose content may yet arrive. */
  unexplained(marks: Mark[]): Mark[] {
    const spare = new Map(this.arrived);
    const explained = new Set<string>();
    return marks.filter(({ sign, path, hash, size }) => {
      if (!explained.has(path) && spare.get(hash)) {
        count(spare, hash, -1);
        explained.add(path);
      }
      return !explained.has(path) && (sign === 'mangled' || !this.awaitedSizes.get(size));
    });
  }
}
