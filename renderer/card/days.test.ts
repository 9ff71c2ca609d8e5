import { expect, test } from 'vitest';
import type { DayState } from '#shared/api/mirror.ts';
import { describeDays, withVerdict } from './days.ts';

const days = (...states: DayState[]) => states.map((state) => ({ start: '', state, syncs: 0, failures: 0 }));

test('today is the worse of its log and the verdict', () => {
  expect(withVerdict(days('good', 'good'), 'damaged')).toEqual(days('good', 'damaged'));
  expect(withVerdict(days('good', 'held'), 'fresh')).toEqual(days('good', 'held'));
  expect(withVerdict([], 'held')).toEqual([]);
});

test('days with no record are not counted as good', () => {
  expect(describeDays(days('unrecorded', 'held', 'good', 'good'))).toBe('2 days good, 1 held');
  expect(describeDays(days('unrecorded'))).toBe('No record yet');
});
