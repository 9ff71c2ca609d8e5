import { expect, test } from 'vitest';
import { Census } from './census.ts';

function copyOf(files: number) {
  const seen = { files: 0 };
  function* all() {
    for (; seen.files < files; seen.files++) yield { entry: { size: 3 } };
  }
  return { census: new Census(all()), seen };
}

test('a small share is acquitted without counting the whole copy', () => {
  const { census, seen } = copyOf(100_000);
  expect(census.acquits(({ files }) => 1000 / files < 0.1)).toBe(true);
  expect(seen.files).toBeLessThan(20_000);
  expect(census.whole()).toEqual({ files: 100_000, bytes: 300_000 });
});

test('the verdict is that of the whole copy, to the last file', () => {
  const acquits = (total: number) => copyOf(total).census.acquits(({ files }) => 5000 / files < 0.1);
  expect([0, 50_000, 50_001].map(acquits)).toEqual([false, false, true]);
});
