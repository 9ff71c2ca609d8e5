import { expect, test } from 'vitest';
import { wholeDate } from './long-name.ts';

const seconds = (iso: string) => Date.parse(iso) / 1000;
const read = (iso: string, printed: string, name = 'file') =>
  wholeDate(
    seconds(iso) >>> 0,
    Buffer.from(`-rw-r--r--    1 ann      film crew       12 ${printed} ${name}`),
    Buffer.from(name),
  );

test.each([
  ['1969-12-31T23:59:59Z', 'Dec 31  1969'],
  ['1969-12-31T23:59:59Z', 'Jan  1  1970'],
  ['1970-01-01T00:00:00Z', 'Dec 31  1969'],
  ['1601-01-01T00:00:00Z', 'Jan  1  1601'],
  ['2040-06-01T12:00:00Z', 'Jun  1  2040'],
  ['2200-06-01T12:00:00Z', 'Jun  2  2200'],
])('%s is told from its 32 bits and "%s", in any time zone', (iso, printed) => {
  expect(read(iso, printed)).toBe(seconds(iso));
});

test.each([
  ['a recent date, which has no year', 'Jun  1 12:00', 'file'],
  ['a day that does not agree', 'Jun  1  1904', 'file'],
  ['another language', 'Avr 26  1904', 'file'],
  ['a name that looks like a date', 'Jun  1 12:00', 'x Apr 26  1904 x'],
])('the 32 bits stand as they are beside %s', (_, printed, name) => {
  expect(read('2040-06-01T12:00:00Z', 'Apr 26  1904')).toBeLessThan(0);
  expect(read('2040-06-01T12:00:00Z', printed, name)).toBe(seconds('2040-06-01T12:00:00Z'));
});
