import { expect, test } from 'vitest';
import { settingsSchema } from '../mirror/settings.ts';
import { Vigil } from './vigil.ts';

const { guard } = settingsSchema.parse({ source: '' });

/** A vigil on 1,000 files, whose first sync is long past. Times are in seconds. */
function begin(limits = guard) {
  const vigil = new Vigil();
  let round = 0;
  function hear(second: number, lost = 0, more = {}) {
    const losses = { missingFiles: lost, lostFiles: lost, lostBytes: lost, examples: [] };
    const report = { round: round++, changed: true, files: 1000, bytes: 1e10, rescan: null, ...losses };
    vigil.hear({ ...report, ...more }, limits, second * 1000);
  }
  /** The seconds at which it asks for a sync, while `each` happens every second. */
  function syncsDuring(seconds: number, each: (second: number) => unknown) {
    const all = Array.from({ length: seconds }, (_, second) => second);
    return all.filter((second) => (each(second), vigil.takeSync(second * 1000)));
  }
  hear(-100, 0, { changed: false });
  expect(vigil.takeSync(-90_000)).toBe(true);
  return { vigil, hear, syncsDuring };
}

test('one edit brings one sync, and a tree that never goes quiet gets one every half minute', () => {
  const quiet = begin();
  expect(quiet.syncsDuring(100, (second) => second === 0 && quiet.hear(0))).toEqual([5]);
  const busy = begin();
  expect(busy.syncsDuring(100, (second) => busy.hear(second))).toEqual([30, 61, 92]);
});

test('no sync falls in a wave of deletions, however long', () => {
  const { vigil, hear, syncsDuring } = begin();
  expect(syncsDuring(200, (second) => second < 90 && hear(second, second + 1))).toEqual([95]);
  expect(vigil.alarm).toBeUndefined();
});

test('the gap between two rescans is not the end of a wave', () => {
  const { hear, syncsDuring } = begin();
  const rescan = { cause: 'network', seconds: 40 };
  const each = (second) => second % 40 === 0 && second <= 80 && hear(second, 10 + second, { rescan });
  expect(syncsDuring(200, each)).toEqual([130]);
});

test('a deletion now and then does not keep edits from arriving', () => {
  const { hear, syncsDuring } = begin();
  expect(syncsDuring(70, (second) => hear(second, Math.floor(second / 4)))).toEqual([30, 61]);
});

test.each([
  [99, {}, guard, false],
  [100, {}, guard, true],
  [0, { missingFiles: 900 }, guard, false],
  [1, { lostBytes: 2e9 }, guard, true],
  [2, { files: 2 }, guard, true],
  [100, {}, { ...guard, goneShare: 0.3 }, false],
])('the alarm goes by the limits of the guard: %i lost, %j', (lost, more, limits, raised) => {
  const { vigil, hear } = begin(limits);
  hear(0, lost, more);
  expect(vigil.alarm !== undefined).toBe(raised);
});

test('an alarm ends when the files come back', () => {
  const { vigil, hear } = begin();
  hear(0, 500);
  hear(1, 0);
  expect(vigil.alarm).toBeUndefined();
});

test('an alarm outlasts a cut link and an earlier sync, and ends with a later one', () => {
  const { vigil, hear } = begin();
  hear(0, 500);
  expect(vigil.synced(-1000, false, 20_000)).toBeUndefined();
  vigil.disconnected();
  hear(30, 0);
  expect(vigil.alarm?.files).toBe(500);
  expect(vigil.synced(31_000, false, 40_000)).toBe(2);
  expect(vigil.alarm).toBeUndefined();
});

test('losses are not forgotten for a sync that was held, or that fell in a wave', () => {
  const { vigil, hear } = begin();
  hear(0, 20);
  expect(vigil.synced(1000, false, 2000)).toBeUndefined();
  hear(3, 500);
  expect(vigil.synced(20_000, true, 21_000)).toBeUndefined();
  hear(22, 500);
  expect(vigil.alarm).toBeUndefined();
});
