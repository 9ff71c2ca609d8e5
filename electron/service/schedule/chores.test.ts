import { expect, test } from 'vitest';
import { dueChores, isDrillDue } from './chores.ts';

const DAY = 86_400_000;
const NOW = Date.parse('2030-05-01T12:00:00Z');
const ago = (days: number) => new Date(NOW - days * DAY).toISOString();
const allDone = (days: number) => ({ allReadSince: ago(days), comparedAt: ago(days), packedAt: ago(days) });

function due(dates, status = {}, more = {}) {
  const sound = { verdict: 'fresh', paused: false, lastSync: { transport: 'helper' } };
  const timing = { status: { ...sound, ...status }, everySeconds: 3600, createdAt: NOW - 99 * DAY, ...more };
  return dueChores(timing, dates, NOW);
}

test('each chore comes round in time to finish within its week or month', () => {
  expect(due(allDone(4))).toEqual([]);
  expect(due(allDone(5))).toEqual(['read-back']);
  expect(due(allDone(7))).toEqual(['read-back', 'pack']);
  expect(due(allDone(28))).toEqual(['read-back', 'compare', 'pack']);
});

test('a new mirror is first read back after an hour', () => {
  expect(due({}, {}, { createdAt: NOW - 1000 })).toEqual([]);
  expect(due({}, {}, { createdAt: NOW - 3_600_000 })).toEqual(['read-back']);
});

test('what has begun is finished, and a date in the future puts nothing off', () => {
  expect(due({ ...allDone(0), round: {}, comparing: {} })).toEqual(['read-back', 'compare']);
  expect(due(allDone(-400))).toEqual(['read-back', 'compare', 'pack']);
});

test.each([
  [{ paused: true }, {}, []],
  [{ verdict: 'unavailable' }, {}, []],
  [{}, { everySeconds: null }, []],
  [{}, { everySeconds: null, liveWatch: true }, ['read-back', 'compare', 'pack']],
  [{ verdict: 'held' }, {}, ['read-back']],
  [{ verdict: 'damaged' }, {}, ['read-back', 'compare']],
  [{ lastSync: { transport: 'sftp' } }, {}, ['read-back', 'pack']],
  [{ lastSync: { outcome: 'failed' } }, {}, ['read-back', 'pack']],
])('with %j and %j, only %j', (status, more, chores) => {
  expect(due(allDone(60), status, more)).toEqual(chores);
});

test('a drill comes after the first day, then weekly, and daily while it fails', () => {
  const isDue = (drill, status = {}, age = 99) =>
    isDrillDue(
      { drill: { everySeconds: 7 * 86_400, last: null, ...drill }, mirroredAt: ago(0), files: 1, ...status },
      NOW - age * DAY,
      NOW,
    );
  expect([isDue({}, {}, 0.9), isDue({}, {}, 1)]).toEqual([false, true]);
  expect([6.9, 7, -1].map((days) => isDue({ last: { at: ago(days) } }))).toEqual([false, true, true]);
  expect([0.9, 1].map((days) => isDue({ last: { at: ago(days) }, failing: true }))).toEqual([false, true]);
  expect(isDue({ everySeconds: null })).toBe(false);
  expect(isDue({}, { paused: true })).toBe(false);
  expect(isDue({}, { mirroredAt: null, files: 0 })).toBe(false);
});
