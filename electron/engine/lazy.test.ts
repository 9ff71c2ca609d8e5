import { expect, test } from 'vitest';
import { chained, filtered, replayable, some } from './lazy.ts';

test.for([
  [3, 1],
  [2, 2],
] as const)('where few is %i, two passes over three values produce them %i times', ([few, times]) => {
  let produced = 0;
  const list = replayable(() => (produced++, [1, 2, 3]), few);
  expect([...list, ...list]).toEqual([1, 2, 3, 1, 2, 3]);
  expect(produced).toBe(times);
});

test('a pass that is broken off does not shorten the list', () => {
  const list = replayable(() => [1, 2, 3]);
  expect(some(list, (value) => value === 2)).toBe(true);
  expect([...list]).toEqual([1, 2, 3]);
});

test('filtered and chained lists can be gone through again', () => {
  const list = chained(
    filtered([1, 2, 3], (value) => value !== 2),
    [4],
  );
  expect([...list, ...list]).toEqual([1, 3, 4, 1, 3, 4]);
});
