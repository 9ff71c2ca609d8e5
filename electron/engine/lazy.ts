// Lists that may be too long to hold, such as the files of a tree that was wiped.

const FEW = 20_000;

/** A list that can be gone through any number of times. A short one is kept, and a long one produced anew. */
export function replayable<Value>(produce: () => Iterable<Value>, few = FEW): Iterable<Value> {
  let kept: Value[] | undefined;
  function* pass(): Generator<Value> {
    let seen: Value[] | undefined = [];
    for (const value of produce()) {
      if (seen && seen.push(value) > few) seen = undefined;
      yield value;
    }
    kept = seen;
  }
  return { [Symbol.iterator]: () => kept?.values() ?? pass() };
}

/** It can be gone through as often as `values` can. */
export function filtered<Value>(values: Iterable<Value>, passes: (value: Value) => boolean): Iterable<Value> {
  return {
    *[Symbol.iterator]() {
      for (const value of values) if (passes(value)) yield value;
    },
  };
}

/** It can be gone through as often as `lists` can. */
export function chained<Value>(...lists: Iterable<Value>[]): Iterable<Value> {
  return {
    *[Symbol.iterator]() {
      for (const list of lists) yield* list;
    },
  };
}

export function some<Value>(
  values: Iterable<Value>,
  passes: (value: Value) => boolean = () => true,
): boolean {
  for (const value of values) if (passes(value)) return true;
  return false;
}
