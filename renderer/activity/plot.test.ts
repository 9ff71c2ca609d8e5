import { expect, test } from 'vitest';
import { roundUp, stepPath } from './plot.ts';

test('a scale ends at a round number that holds the peak', () => {
  expect([0, 1, 4300, 5000, 8001].map(roundUp)).toEqual([1, 1, 5000, 5000, 10_000]);
});

test('the line begins at the first known size, and steps', () => {
  expect(stepPath([null, 25, 100])).toBe('M1 75H2V0H3');
  expect(stepPath([null])).toBe('');
});
