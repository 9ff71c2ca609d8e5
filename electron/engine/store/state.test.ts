import { expect, test } from 'vitest';
import { INITIAL_STATE, stateSchema } from './state.ts';

const withTime = (at: string) => [
  { mirroredAt: at },
  { prunedAt: at },
  { lastSync: { at } },
  { lastVerify: { at, problems: [] } },
  { hold: { since: at, findings: [] } },
  { notices: [{ at, message: '' }] },
  { pins: [{ snapshot: 1, reason: '', until: at, by: 'guard' }] },
];

test.each([
  ['2030-06-01T12:00:00.000Z', true],
  ['1969-12-31T23:59:59.000Z', true],
  ['', false],
  ['2030-13-41', false],
  ['+275760-09-13T00:00:00.000Z', false],
])('a state that holds the time "%s" is sound: %s', (at, isSound) => {
  for (const part of withTime(at))
    expect(stateSchema.safeParse({ ...INITIAL_STATE, ...part }).success).toBe(isSound);
});
