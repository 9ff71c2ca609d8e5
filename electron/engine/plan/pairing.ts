// Ways to match old files with new ones that are alike in some respect, one to one. Pure.
import type { LocatedFile } from '../tree/entry.ts';

export type Pairer = (olds: LocatedFile[], news: LocatedFile[]) => Iterable<[LocatedFile, LocatedFile]>;

const LOOK_AHEAD = 32;
const ALWAYS_SIMILAR_BYTES = 256;

/** Neither is more than twice the other, or both are tiny. */
export function isSimilarSize({ entry: a }: LocatedFile, { entry: b }: LocatedFile): boolean {
  return Math.abs(a.size - b.size) <= Math.max(ALWAYS_SIMILAR_BYTES, Math.min(a.size, b.size));
}

/** A move mostly keeps files in their order, so each takes the first that fits. */
export function pairInOrder(fits: (old: LocatedFile, now: LocatedFile) => boolean = () => true): Pairer {
  return function* (olds, news) {
    const queue = olds.toReversed();
    for (const now of news) {
      const from = Math.max(0, queue.length - LOOK_AHEAD);
      const index = queue.slice(from).findLastIndex((old) => old.path !== now.path && fits(old, now));
      if (index >= 0) yield [queue.splice(from + index, 1)[0] as LocatedFile, now];
    }
  };
}

/** Finds as many pairs of similar size as there are, whatever their order. */
export const pairBySize: Pairer = function* (olds, news) {
  const largestFirst = (a: LocatedFile, b: LocatedFile): number => b.entry.size - a.entry.size;
  const [left, right] = [olds.toSorted(largestFirst), news.toSorted(largestFirst)];
  for (let old = left.pop(), now = right.pop(); old && now;) {
    if (isSimilarSize(old, now)) {
      yield [old, now];
      [old, now] = [left.pop(), right.pop()];
    } else if (old.entry.size < now.entry.size) old = left.pop();
    else now = right.pop();
  }
};
