// What a drill restores. Pure: its luck is handed in.
import { groupBy, sum } from '../collections.ts';
import type { Located } from '../tree/entry.ts';

export interface Bounds {
  files: number;
  bytes: number;
}

export const NEWEST_BOUNDS: Bounds = { files: 1000, bytes: 512 << 20 };
export const OLDER_BOUNDS: Bounds = { files: 200, bytes: 256 << 20 };
/** From this size, a file's time goes on its bytes. */
export const LARGE_BYTES = 256 << 10;

export const sizeOf = ({ entry }: Pick<Located, 'entry'>): number => (entry.kind === 'file' ? entry.size : 0);

export const amountOf = (items: Located[]): Bounds => ({ files: items.length, bytes: sum(items, sizeOf) });

export const fits = (amount: Bounds, bounds: Bounds): boolean =>
  amount.files <= bounds.files && amount.bytes <= bounds.bytes;

/** Keeps `most` of the values that it is offered, each as likely as any other, in random order. */
class Reservoir<Value> {
  readonly kept: Value[] = [];
  private offered = 0;

  constructor(
    private readonly most: number,
    private readonly random: () => number,
  ) {}

  offer(value: Value): void {
    const { kept } = this;
    const at = Math.floor(this.random() * ++this.offered);
    if (kept.length < this.most) kept.push(kept[at] ?? value);
    if (at < this.most) kept[at] = value;
  }
}

/**
 * A random choice within `bounds`, in one pass. Large files are drawn apart, and take up to a tenth of the places
 * first, since they are few and hold most of a project. If nothing fits, it is the smallest alone.
 */
export function sample<Value>(
  values: Iterable<Value>,
  sizeOfValue: (value: Value) => number,
  bounds: Bounds,
  random: () => number,
): Value[] {
  const [large, small] = [
    new Reservoir<Value>(bounds.files, random),
    new Reservoir<Value>(bounds.files, random),
  ];
  let smallest: Value | undefined;
  for (const value of values) {
    const size = sizeOfValue(value);
    if (smallest === undefined || size < sizeOfValue(smallest)) smallest = value;
    if (size <= bounds.bytes) (size >= LARGE_BYTES ? large : small).offer(value);
  }
  // The small ones come second, and must still find room.
  const reserved = Math.min(sum(small.kept, sizeOfValue), bounds.bytes / 4);
  const chosen = new Set<Value>();
  let bytes = 0;
  const take = (from: Value[], within: Bounds): void => {
    for (const value of from) {
      if (chosen.has(value) || !fits({ files: chosen.size + 1, bytes: bytes + sizeOfValue(value) }, within))
        continue;
      chosen.add(value);
      bytes += sizeOfValue(value);
    }
  };
  take(large.kept, { files: Math.ceil(bounds.files / 10), bytes: bounds.bytes - reserved });
  take([...small.kept, ...large.kept], bounds);
  return chosen.size === 0 && smallest !== undefined ? [smallest] : [...chosen];
}

/** The small files and the large, where there are any. Timed apart, they show the cost of a file and of a byte. */
export function bySize(items: Located[]): Located[][] {
  return [...groupBy(items, (item) => sizeOf(item) >= LARGE_BYTES).values()];
}
