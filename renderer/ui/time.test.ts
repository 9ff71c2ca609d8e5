import { expect, test } from 'vitest';
import { ageParts, ago } from './time.ts';

test.each([
  [0, '0s'],
  [59.9, '59s'],
  [60, '1min 0s'],
  [3 * 3600 + 12 * 60 + 5, '3h 12min'],
  [400 * 86_400 + 59, '400d 0h'],
])('an age of %d seconds reads %s', (seconds, expected) => {
  const words = ageParts(seconds).map(({ count, unit }) => `${count}${unit}`);
  expect(words.join(' ')).toBe(expected);
});

test('a time in the future is not passed off as recent', () => {
  const noon = Date.parse('2030-01-01T12:00:00Z');
  expect(ago('2030-01-01T11:59:30Z', noon)).toBe('just now');
  expect(ago('2030-01-01T09:00:00Z', noon)).toBe('3 hours ago');
  expect(ago('2030-01-03T12:00:00Z', noon)).toBe('dated 2 days ahead');
});
