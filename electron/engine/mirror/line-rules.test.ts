import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { lineStatusAt, rulesSchema } from './line-rules.ts';
import { SETTINGS } from './typed-settings.ts';

beforeAll(() => void vi.stubEnv('TZ', 'Europe/Berlin'));
afterAll(() => void vi.unstubAllEnvs());

const local = (time: string) => new Date(time).toISOString();

function statusAt(time: string, typed: Record<string, string>, used = 0) {
  const configuration = { line: rulesSchema.parse({}) };
  for (const [key, value] of Object.entries(typed)) SETTINGS.get(key).set(configuration, value, key);
  return lineStatusAt(rulesSchema.parse(configuration.line), used, Date.parse(time));
}

// 2026-03-06 is a Friday.
test.each([
  ['2026-03-06T08:59:59', 1e6, '2026-03-06T09:00'],
  ['2026-03-06T09:00', 2e5, '2026-03-06T18:00'],
  ['2026-03-06T18:00', 1e6, '2026-03-06T23:00'],
  ['2026-03-07T09:30', null, '2026-03-07T10:00'],
  ['2026-03-08T09:30', 1e6, '2026-03-09T09:00'],
  ['2026-03-06T01:00', 1e6, '2026-03-06T09:00'],
])('at %s the limit is %s until %s', (time, limit, until) => {
  const typed = { limit: '1MB', 'limit-times': 'mon-fri 9-18 200kB; fri 23-10 none; fri 12-13 5K' };
  expect(statusAt(time, typed)).toMatchObject({ limit, limitUntil: local(until) });
});

test('quiet hours that touch are one wait', () => {
  const typed = { 'quiet-hours': 'fri 22:00-02:00; weekends' };
  expect(statusAt('2026-03-06T21:59', typed).waiting).toBeNull();
  expect(statusAt('2026-03-06T22:00', typed).waiting).toEqual({
    cause: 'quiet-hours',
    until: local('2026-03-09T00:00'),
  });
});

test('quiet hours follow the wall clock when it is put forward or back', () => {
  const typed = { 'quiet-hours': '01:00-02:30' };
  expect(statusAt('2026-03-29T01:30+01:00', typed).waiting?.until).toBe(local('2026-03-29T03:00+02:00'));
  expect(statusAt('2026-10-25T02:10+01:00', typed).waiting?.until).toBe(local('2026-10-25T02:30+01:00'));
});

test.each(['daily', '9-18; 18-9', 'weekdays; weekends'])(
  'quiet hours of "%s" leave no time, and are refused',
  (hours) => {
    expect(() => statusAt('2026-03-06T12:00', { 'quiet-hours': hours })).toThrow('no time to sync');
  },
);

test.each([
  ['1', '2026-12-31T23:59', '2026-12-01', '2027-01-01'],
  ['15', '2026-01-14T23:59', '2025-12-15', '2026-01-15'],
  ['15', '2026-01-15T00:00', '2026-01-15', '2026-02-15'],
  ['31', '2026-02-27T12:00', '2026-01-31', '2026-02-28'],
  ['31', '2026-03-30T12:00', '2026-02-28', '2026-03-31'],
])('with budget-day=%s, %s is in the month from %s to %s', (day, time, since, until) => {
  expect(statusAt(time, { 'budget-day': day }).month).toMatchObject({
    since: local(`${since}T00:00`),
    resetsAt: local(`${until}T00:00`),
  });
});

test('a spent budget waits for the new month, and then for the end of quiet hours', () => {
  const typed = { budget: '1GB', 'quiet-hours': '22-6' };
  expect(statusAt('2026-03-06T12:00', typed, 1e9 - 1).waiting).toBeNull();
  expect(statusAt('2026-03-06T12:00', typed, 1e9).waiting).toEqual({
    cause: 'budget',
    until: local('2026-04-01T06:00'),
  });
});
