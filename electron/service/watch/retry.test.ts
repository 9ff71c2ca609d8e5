import { expect, test } from 'vitest';
import { retryDelay } from './retry.ts';

test('retries double up to five minutes, and a refusal gets none', () => {
  expect([1, 2, 3, 2000].map((failures) => retryDelay('unreachable', failures, 0))).toEqual([
    2000, 4000, 8000, 300_000,
  ]);
  expect(retryDelay('connection-lost', 2, 1)).toBe(3000);
  expect(retryDelay('sign-in-needed', 1, 0)).toBeUndefined();
  expect(retryDelay('host-key-changed', 1, 0)).toBeUndefined();
});
