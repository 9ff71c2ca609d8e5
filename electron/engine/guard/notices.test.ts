import { expect, test } from 'vitest';
import { DAY_MS, isoTime } from '../time.ts';
import { quietSeconds } from './notices.ts';

const onDays = (...days: number[]) => days.map((day) => ({ takenAt: isoTime(day * DAY_MS) }));

test('a source that changed on five days of a fortnight is quiet after seven days', () => {
  const busy = onDays(1, 4, 7, 10, 14);
  expect(quietSeconds(busy, 21 * DAY_MS)).toBe(7 * 86_400);
  expect(quietSeconds(busy, 21 * DAY_MS - 1)).toBeUndefined();
});

test('a source that was never busy is never quiet', () => {
  for (const snapshots of [
    onDays(),
    onDays(1, 2, 3, 4),
    onDays(1, 1.1, 1.2, 1.3, 1.4),
    onDays(7, 14, 21, 28, 35),
  ])
    expect(quietSeconds(snapshots, 365 * DAY_MS)).toBeUndefined();
});
