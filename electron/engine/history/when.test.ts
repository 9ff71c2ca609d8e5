import { expect, test } from 'vitest';
import { parseMoment } from './when.ts';

const NOW = Date.parse('2031-06-15T12:00Z');

test.each([
  ['2031-03-09', '2031-03-09T23:59:59.999'],
  ['2031-03-09 9:05', '2031-03-09T09:05:59.999'],
  ['2031-03-09T14:30:05.25Z', '2031-03-09T14:30:05.250Z'],
  ['2031-03-09 14:30:05 UTC', '2031-03-09T14:30:05.999Z'],
  ['2031-03-09T14:30:05,123456789+05:30', '2031-03-09T09:00:05.123Z'],
  ['2031-03-09 14:30 -0800', '2031-03-09T22:30:59.999Z'],
  ['2031-03-09 14:30+02', '2031-03-09T12:30:59.999Z'],
  ['3h', '2031-06-15T09:00Z'],
  ['2 days ago', '2031-06-13T12:00Z'],
])('"%s" ends at %s', (text, moment) => {
  expect(parseMoment(text, NOW)).toBe(Date.parse(moment));
});

test.each(['', '12', '03/09/2031', '2031-02-30', '2031-13-01', '2031-03-09 25:00', '3 months', '3M'])(
  '"%s" is refused rather than guessed at',
  (text) => expect(parseMoment(text, NOW)).toBeUndefined(),
);
