import { expect, test } from 'vitest';
import { isCatchingUp, nextRun, staggerOf } from './next-run.ts';

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const NOON = Date.parse('2030-05-01T12:00:00Z');
const iso = (time: number) => new Date(time).toISOString();

const ran = (at: number, more = {}) => ({ at: iso(at), outcome: 'synced', wireBytes: 0, ...more });
const failed = (at: number, code: string, failures = 1) =>
  ran(at, { outcome: 'failed', error: { code, message: '' }, failures });

/** Hourly, at a quarter past. */
function timing(lastSync, status = {}, more = {}) {
  const rest = { verdict: 'fresh', paused: false, mirroredAt: null, ageSeconds: null };
  return {
    status: { ...rest, lastSync, staleAfterSeconds: 48 * 3600, ...status },
    everySeconds: 3600,
    stagger: 0.25,
    createdAt: NOON - 9 * DAY,
    wokeAt: NOON - DAY,
    requested: false,
    ...more,
  };
}

const minutesToRun = (...[planned, now = NOON]) => (nextRun(planned, now).at - NOON) / MINUTE;

test('it keeps to its own minute of the hour, and a sync by hand just before takes the place of that run', () => {
  expect(minutesToRun(timing(ran(NOON - 45 * MINUTE + 900)))).toBe(15);
  expect(minutesToRun(timing(ran(NOON)))).toBe(75);
});

test('a sync longer than the interval is not followed by another at once', () => {
  expect(minutesToRun(timing(ran(NOON - 5 * HOUR, { endedAt: iso(NOON) })))).toBe(15);
});

test('getting back in step never lets it go stale', () => {
  expect(minutesToRun(timing(ran(NOON), { staleAfterSeconds: 70 * 60 }))).toBe(60);
});

test('machines are spread over the whole interval, each always to the same place', () => {
  const tenths = Array.from({ length: 200 }, (_, n) => Math.floor(staggerOf(`desk-${n}`, 'id') * 10));
  expect([...new Set(tenths)].sort()).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
  expect(staggerOf('desk', 'id')).toBe(staggerOf('desk', 'id'));
});

test('a new mirror waits two minutes, and one that slept through its turn is due', () => {
  expect(minutesToRun(timing(null, {}, { createdAt: NOON }))).toBe(2);
  expect(minutesToRun(timing(ran(NOON - 3 * DAY)))).toBeLessThan(0);
});

test('retries back off from a minute to an hour, and never wait longer than the interval', () => {
  const waits = (more) =>
    [1, 2, 3, 7, 5000].map((count) => minutesToRun(timing(failed(NOON, 'unreachable', count), {}, more)));
  expect(waits({ everySeconds: 86_400 })).toEqual([1, 2, 4, 60, 60]);
  expect(waits({ everySeconds: 180 })).toEqual([1, 2, 3, 3, 3]);
  expect(waits({ wokeAt: NOON })).toEqual([1, 1, 1, 1, 1]);
  expect(nextRun(timing(failed(NOON, 'unreachable', 3)), NOON).retry).toMatchObject({ attempt: 3 });
});

test.each(['sign-in-needed', 'host-key-unknown', 'host-key-changed'])('nothing hurries %s', (code) => {
  const eager = { everySeconds: 60, requested: true, wokeAt: NOON };
  expect(minutesToRun(timing(failed(NOON, code), {}, eager))).toBe(360);
});

test('a cancelled sync waits for its next turn, and is no retry', () => {
  expect(nextRun(timing(failed(NOON, 'cancelled')), NOON)).toEqual({ at: NOON + 75 * MINUTE, retry: null });
});

test('nothing is planned while paused, unavailable or by hand, but a held mirror keeps checking', () => {
  const old = ran(NOON - DAY);
  expect(nextRun(timing(old, { paused: true }, { requested: true }), NOON).at).toBeNull();
  expect(nextRun(timing(old, { verdict: 'unavailable' }), NOON).at).toBeNull();
  expect(nextRun(timing(old, {}, { everySeconds: null }), NOON).at).toBeNull();
  expect(minutesToRun(timing(ran(NOON, { outcome: 'held' }), { verdict: 'held' }))).toBe(75);
});

test('a request comes before its turn, even with no schedule', () => {
  expect(minutesToRun(timing(ran(NOON), {}, { requested: true, everySeconds: null }))).toBe(0);
});

test('a clock set back does not stop the schedule', () => {
  for (const last of [ran(NOON + 400 * DAY), failed(NOON + DAY, 'sign-in-needed')])
    expect(minutesToRun(timing(last))).toBe(0);
  expect(minutesToRun(timing(null, {}, { createdAt: NOON + DAY }))).toBe(0);
  const reallyOld = { mirroredAt: iso(NOON), ageSeconds: 3 * 86_400 };
  expect(minutesToRun(timing(ran(NOON), reallyOld))).toBeLessThan(0);
});

test('after waking it is catching up until a sync works, or has failed for three minutes', () => {
  const at = (minutes, last, status = {}) =>
    isCatchingUp(timing(last, status, { wokeAt: NOON }), NOON + minutes * MINUTE);
  expect(at(0, ran(NOON - 3 * DAY))).toBe(true);
  expect(at(1, ran(NOON + 1000))).toBe(false);
  expect(at(1, failed(NOON + 1000, 'unreachable'))).toBe(true);
  expect(at(5, failed(NOON + 3.5 * MINUTE, 'unreachable', 4))).toBe(false);
  expect(at(1, failed(NOON + 1000, 'sign-in-needed'))).toBe(false);
  expect(at(0, ran(NOON - 3 * DAY), { paused: true })).toBe(false);
  expect(at(31, ran(NOON - 3 * DAY))).toBe(false);
});
