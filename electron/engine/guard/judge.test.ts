import { describe, expect, test } from 'vitest';
import { settingsSchema } from '../mirror/settings.ts';
import { DAY_MS } from '../time.ts';
import { atLeast, judge } from './judge.ts';

const LIMITS = settingsSchema.parse({ source: '' }).guard;
const NOW = 100 * DAY_MS;
const GIB = 2 ** 30;

const marks = (sign: string, count: number, more = {}, folder = 'now') =>
  Array.from({ length: count }, (_, index) => ({
    sign,
    path: `${folder}/${index}`,
    size: 1,
    hash: '',
    at: NOW,
    ...more,
  }));
const ago = (milliseconds: number, sign: string, count: number) =>
  marks(sign, count, { at: NOW - milliseconds }, 'then');

function signs(files: number, now: unknown[], more = {}) {
  const quiet = { sourceEmpty: false, earlier: [], projectedMangled: 0 };
  const evidence = { ...quiet, copy: { files, bytes: files }, marks: now, ...more };
  return judge(evidence, LIMITS, NOW)(evidence.copy).map(({ sign }) => sign);
}

test.for([
  ['gone', 50, 500],
  ['gone', 50, 101],
  ['gone', 200, 2000],
  ['gone', 5, 10],
  ['gone', 5, 6],
  ['gone', 20, 40],
  ['mangled', 10, 500],
  ['mangled', 10, 20],
  ['mangled', 40, 2000],
  ['silent-change', 10, 1_000_000],
  ['back-in-time', 10, 1_000_000],
] as const)('the sign %s holds at %i of %i files, and not at one fewer', ([sign, count, files]) => {
  expect(signs(files, marks(sign, count))).toEqual([sign]);
  expect(signs(files, marks(sign, count - 1))).toEqual([]);
});

test('lost bytes hold at 20% and 1 GiB, and not a byte under either', () => {
  const losing = (size: number, bytes: number) =>
    signs(1000, marks('gone', 1, { size }), { copy: { files: 1000, bytes } });
  expect(losing(GIB, 5 * GIB)).toEqual(['gone']);
  expect(losing(GIB - 1, 2 * GIB)).toEqual([]);
  expect(losing(2 * GIB - 1, 10 * GIB)).toEqual([]);
});

test('an empty source always holds', () => {
  expect(signs(1, marks('gone', 1), { sourceEmpty: true })).toEqual(['source-empty']);
});

describe('sums', () => {
  test.for([
    ['gone', 30, 49],
    ['mangled', 1, 9],
    ['silent-change', 1, 9],
    ['back-in-time', 1, 9],
  ] as const)('the sign %s adds up for %i days, to the millisecond', ([sign, days, count]) => {
    const after = (time: number) => signs(400, marks(sign, 1), { earlier: ago(time, sign, count) });
    expect(after(days * DAY_MS - 1)).toEqual([sign]);
    expect(after(days * DAY_MS)).toEqual([]);
  });

  test('a leak is a share of the tree as it was before the leak', () => {
    const earlier = ago(DAY_MS, 'gone', 99);
    expect(signs(901, marks('gone', 1), { earlier })).toEqual(['gone']);
    expect(signs(902, marks('gone', 1), { earlier })).toEqual([]);
  });

  test('a file that is hit twice counts once', () => {
    expect(signs(100, marks('mangled', 9), { earlier: marks('mangled', 9) })).toEqual([]);
  });

  test('short-lived files count in their own sync, and never in a sum', () => {
    expect(signs(100, marks('gone', 50, { shortLived: true }))).toEqual(['gone']);
    expect(signs(400, marks('gone', 30, { shortLived: true }), { earlier: ago(1, 'gone', 49) })).toEqual([]);
  });

  test('setting the clock back forgets nothing', () => {
    expect(signs(400, marks('gone', 1), { earlier: ago(-90 * DAY_MS, 'gone', 49) })).toEqual(['gone']);
  });

  test('a sync that adds nothing to a sum is not held by it', () => {
    expect(signs(100, marks('mangled', 1), { earlier: ago(1, 'gone', 90) })).toEqual([]);
  });
});

test('a sample proves most of a tree bad when all of it is, and next to nothing when one file is', () => {
  expect(atLeast(48, 48, 10_000)).toBeGreaterThan(8500);
  expect(atLeast(1, 48, 10_000)).toBeLessThan(50);
  expect(atLeast(0, 48, 10_000)).toBe(0);
  expect(atLeast(7, 30, 30)).toBe(7);
});
