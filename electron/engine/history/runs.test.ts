import { expect, test } from 'vitest';
import type { LoggedRun } from '../store/log.ts';
import { chartRuns, foldRuns } from './runs.ts';

const DAY_MS = 86_400_000;
const time = (day: number) => new Date(2031, 0, day, 12).getTime();
const sync = (day: number, more: Partial<LoggedRun> = {}): LoggedRun => ({
  job: 'sync',
  at: new Date(time(day)).toISOString(),
  outcome: 'synced',
  wireBytes: 10,
  ...more,
});
const verify = (day: number, problems = 0) => sync(day, { job: 'verify', outcome: undefined, problems });
const failed = (day: number, code: string) =>
  sync(day, { outcome: 'failed', error: { code, message: code } });
const folded = (...log: LoggedRun[]) => foldRuns(log).map(({ outcome, times }) => `${outcome} ${times}`);

test('routine syncs and verifies fold past each other, but not past a change', () => {
  const log = [sync(1), sync(2, { snapshot: 's2' }), sync(3), verify(4), sync(5), verify(6), sync(7)];
  expect(folded(...log)).toEqual(['synced 3', 'sound 2', 'synced 1', 'synced 1']);
  expect(foldRuns(log)[0]).toMatchObject({ firstAt: sync(3).at, at: sync(7).at, wireBytes: 30 });
});

test('trouble is never folded into routine, nor into other trouble', () => {
  const failures = [
    failed(2, 'unreachable'),
    failed(3, 'unreachable'),
    failed(4, 'disk-full'),
    failed(5, 'cancelled'),
  ];
  expect(folded(sync(1), ...failures, sync(6))).toEqual([
    'synced 1',
    'cancelled 1',
    'failed 1',
    'failed 2',
    'synced 1',
  ]);
  expect(folded(verify(1), verify(2, 3), verify(3))).toEqual(['sound 1', 'damaged 1', 'sound 1']);
});

test('the chart carries the size in from before its start, and counts only its own traffic', () => {
  const log = [
    sync(1, { bytes: 100 }),
    failed(40, 'unreachable'),
    sync(45, { bytes: 300 }),
    { ...verify(46), bytes: 7 },
  ];
  const { periodSeconds, periods } = chartRuns(log, time(50), 30);
  expect([periodSeconds * 1000, periods.length]).toEqual([DAY_MS, 31]);
  expect([...new Set(periods.map(({ treeBytes }) => treeBytes))]).toEqual([100, 300]);
  expect(periods.reduce((total, { wireBytes }) => total + wireBytes, 0)).toBe(30);
});

test('the chart stays small over any span, and keeps runs dated in the future', () => {
  const { periods } = chartRuns([sync(-20_000), sync(900, { bytes: 5 })], time(1));
  expect(periods.length).toBeLessThanOrEqual(61);
  expect(periods.at(-1)?.treeBytes).toBe(5);
  expect(chartRuns([], time(1)).periods).toEqual([]);
});
