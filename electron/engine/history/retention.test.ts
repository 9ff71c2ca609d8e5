import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DAY_MS, HOUR_MS, isoTime } from '../time.ts';
import { retained } from './retention.ts';

const DEFAULTS = { allHours: 48, dailyDays: 30, weeklyWeeks: 52, freeBytes: null, maxBytes: null };
const NOW = Date.parse('2031-06-15T12:30Z');

const taken = (times: number[]) =>
  times.map((time, number) => ({ number, takenAt: isoTime(time), partial: false }));
const agesOf = (snapshots: { takenAt: string }[]) =>
  snapshots.map(({ takenAt }) => NOW - Date.parse(takenAt));
const hourly = taken(Array.from({ length: 500 * 24 }, (_, index) => NOW - (500 * 24 - index) * HOUR_MS));

test('the default keeps everything for 48 hours, daily for 30 days and weekly for a year', () => {
  const ages = agesOf(retained(hourly, new Set(), DEFAULTS, NOW));
  const between = (from: number, to: number) =>
    ages.filter((age) => age > from * DAY_MS && age <= to * DAY_MS).length;
  expect([between(0, 2), between(2, 30), between(35, 364), between(365, 500)]).toEqual([48, 28, 47, 0]);
});

test('the newest snapshot and pinned ones stay, whatever their age and the limits', () => {
  const nothing = { ...DEFAULTS, allHours: 0, dailyDays: 0, weeklyWeeks: 0 };
  const kept = retained(hourly, new Set([7]), nothing, NOW + 1000 * DAY_MS);
  expect(kept).toEqual([hourly[7], hourly.at(-1)]);
});

test('on a quiet project, the state from before a change stays though it is years old', () => {
  const snapshots = taken([NOW - 900 * DAY_MS, NOW - HOUR_MS]);
  expect(retained(snapshots, new Set(), DEFAULTS, NOW)).toEqual(snapshots);
});

test('a partial snapshot never takes the place of a whole one', () => {
  const [whole, batch] = taken([NOW - 900 * DAY_MS, NOW - 800 * DAY_MS]);
  const unfinished = [whole, { ...batch, partial: true }];
  expect(retained(unfinished, new Set(), DEFAULTS, NOW)).toEqual(unfinished);
});

test('a clock that is behind drops nothing', () => {
  expect(retained(hourly, new Set(), DEFAULTS, NOW - 600 * DAY_MS)).toHaveLength(hourly.length);
});

test('pruning after every sync keeps all that one prune at the end would', () => {
  const gaps = fc.array(fc.oneof(fc.integer({ min: 1, max: 30 }), fc.integer({ min: 1, max: 2000 })), {
    maxLength: 60,
    size: 'max',
  });
  const property = fc.property(gaps, (hours) => {
    let now = NOW;
    const all = taken(hours.map((gap) => (now += gap * HOUR_MS)));
    let kept: typeof all = [];
    for (const snapshot of all)
      kept = retained([...kept, snapshot], new Set(), DEFAULTS, Date.parse(snapshot.takenAt));
    expect(kept).toEqual(expect.arrayContaining(retained(all, new Set(), DEFAULTS, now)));
  });
  fc.assert(property, { seed: 1 });
});
