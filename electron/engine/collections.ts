export function append<Key, Value>(groups: Map<Key, Value[]>, key: Key, value: Value): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

export function groupBy<Key, Value>(
  values: Iterable<Value>,
  keyOf: (value: Value) => Key,
): Map<Key, Value[]> {
  const groups = new Map<Key, Value[]>();
  for (const value of values) append(groups, keyOf(value), value);
  return groups;
}

export function sum<Value>(values: Iterable<Value>, amountOf: (value: Value) => number): number {
  let total = 0;
  for (const value of values) total += amountOf(value);
  return total;
}

/** Runs of values whose weights add up to about `limit`. A value heavier than that ends its run. */
export function* chunks<Value>(
  values: Iterable<Value>,
  limit: number,
  weightOf: (value: Value) => number = () => 1,
): Generator<Value[]> {
  let chunk: Value[] = [];
  let weight = 0;
  for (const value of values) {
    chunk.push(value);
    weight += weightOf(value);
    if (weight < limit) continue;
    yield chunk;
    chunk = [];
    weight = 0;
  }
  if (chunk.length > 0) yield chunk;
}

/** At most `count` values, evenly spaced. */
export function spread<Value>(values: Value[], count: number): Value[] {
  const share = count / values.length;
  return values.filter((_, index) => Math.floor((index + 1) * share) > Math.floor(index * share));
}

/** Runs `work` on every value, `width` at a time. After a failure it starts no more, and waits for the rest. */
export async function inParallel<Value>(
  values: Iterable<Value>,
  width: number,
  work: (value: Value) => Promise<void>,
): Promise<void> {
  const queue = values[Symbol.iterator]();
  const failures: unknown[] = [];
  const lane = async (): Promise<void> => {
    for (let next = queue.next(); !next.done && failures.length === 0; next = queue.next()) {
      await work(next.value).catch((error: unknown) => failures.push(error));
    }
  };
  await Promise.all(Array.from({ length: width }, lane));
  if (failures.length > 0) throw failures[0];
}

/** Binary search: the index of the first value that passes, where all later ones do too; the length if none does. */
export function firstWhere<Value>(values: Value[], passes: (value: Value) => boolean): number {
  let low = 0;
  for (let high = values.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (passes(values[middle] as Value)) high = middle;
    else low = middle + 1;
  }
  return low;
}
