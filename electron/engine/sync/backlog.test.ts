import { expect, test } from 'vitest';
import type { Stint } from '../store/state.ts';
import { fallingBehind, withStint } from './backlog.ts';

const HOUR = 3600;

/** Each sync is the hour of its scan, the gigabytes due, its hours of work, and whether it finished. */
function warningAfter(syncs: [number, number, number, boolean][], [hour, due]: [number, number]) {
  const stints = syncs.reduce<Stint[]>(
    (kept, [at, gigabytes, hours, finished]) =>
      withStint(kept, { at: at * HOUR * 1000, due: gigabytes * 1e9, seconds: hours * HOUR, finished }),
    [],
  );
  return fallingBehind(stints, { at: hour * HOUR * 1000, due: due * 1e9 });
}

test('it warns when syncs run back to back and each finds more than the last', () => {
  expect(
    warningAfter(
      [
        [0, 1, 1, true],
        [1, 2, 2, true],
      ],
      [3, 4],
    ),
  ).toMatch(/in 3 hours.*1\.0 GB to 4\.0 GB/);
});

test('it warns when nightly syncs never finish and lose ground, whatever fails in between', () => {
  expect(
    warningAfter(
      [
        [0, 10, 8, false],
        [9, 10, 0, false],
        [24, 12, 8, false],
      ],
      [48, 15],
    ),
  ).toBeDefined();
});

test('one large delivery, a first copy that gains, and a line with time to spare are no cause', () => {
  expect(
    warningAfter(
      [
        [0, 2, 2, true],
        [2, 1, 1, true],
      ],
      [3, 60],
    ),
  ).toBeUndefined();
  expect(
    warningAfter(
      [
        [0, 90, 8, false],
        [24, 80, 8, false],
      ],
      [48, 70],
    ),
  ).toBeUndefined();
  expect(
    warningAfter(
      [
        [0, 1, 1, true],
        [24, 2, 2, true],
      ],
      [48, 4],
    ),
  ).toBeUndefined();
  expect(
    warningAfter(
      [
        [0, 1, 1, true],
        [1, 2, 2, true],
        [3, 0, 0, true],
      ],
      [3, 4],
    ),
  ).toBeUndefined();
});
