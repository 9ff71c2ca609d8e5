import { expect, test } from 'vitest';
import { judgeDays } from './days.ts';

const time = (day: number, hour = 12) => new Date(2030, 5, day, hour);
const sync = (day: number, outcome = 'synced', hour = 12) =>
  ({ job: 'sync', at: time(day, hour).toISOString(), outcome }) as const;
const verify = (day: number, problems: number, repaired = 0) =>
  ({ job: 'verify', at: time(day, 13).toISOString(), problems, repaired }) as const;
const judged = (runs: Parameters<typeof judgeDays>[0]) => judgeDays(runs, 48 * 3600, time(30, 18));
const lastDays = (count: number, runs: Parameters<typeof judgeDays>[0]) =>
  judged(runs)
    .slice(-count)
    .map(({ state }) => state)
    .join(' ');

test('a copy goes stale on days with no run at all, and the day it catches up is still bad', () => {
  expect(lastDays(7, [sync(25), sync(29)])).toBe('unrecorded good good stale stale stale good');
});

test('a hold lasts through failed runs until a sync lands', () => {
  expect(lastDays(5, [sync(26), sync(27, 'held'), sync(28, 'failed'), sync(29)])).toBe(
    'good held held held good',
  );
});

test('damage lasts until a clean verify, and damage repaired at once still marks its day', () => {
  const daily = [25, 26, 27, 28, 29, 30].map((day) => sync(day));
  expect(lastDays(6, [...daily, verify(26, 2), verify(27, 0), verify(29, 0, 1)])).toBe(
    'good damaged damaged good damaged good',
  );
});

test('a failed drill lasts until one passes or a verify is clean, and no drill clears what a verify found', () => {
  const daily = [26, 27, 28, 29, 30].map((day) => sync(day));
  const drill = (day: number, problems: number) => ({ ...verify(day, problems), job: 'drill' }) as const;
  for (const clean of [drill(29, 0), verify(29, 0)])
    expect(lastDays(5, [...daily, drill(27, 1), clean])).toBe('good damaged damaged damaged good');
  expect(lastDays(2, [...daily, verify(27, 1), drill(28, 0)])).toBe('damaged damaged');
});

test('a failed run is counted but leaves a young copy good, and a cancel is no failure', () => {
  const failed = (code: string) => ({ ...sync(30, 'failed', 14), error: { code, message: '' } });
  expect(judged([sync(30), failed('unreachable'), failed('cancelled')]).at(-1)).toMatchObject({
    state: 'good',
    syncs: 1,
    failures: 1,
  });
});

test('runs from before the strip count, and runs from the future do not', () => {
  expect(new Set(judged([sync(-20), sync(40)]).map(({ state }) => state))).toEqual(new Set(['stale']));
});

test('a background round is logged as it ends, however long it took', () => {
  expect(lastDays(2, [sync(29), { ...verify(30, 1), seconds: 6 * 86_400 }])).toBe('good damaged');
});

test('a long first copy is not good before it ends', () => {
  expect(lastDays(2, [{ ...sync(29), seconds: 20 * 3600 }])).toBe('unrecorded good');
});
