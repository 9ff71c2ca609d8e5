import { expect, test } from 'vitest';
import { liveLine, nextAttempt } from './wording.ts';

test('a rescan states its delay, never rounded down, and its cause', () => {
  const line = (delaySeconds) => liveLine({ state: 'rescanning', delaySeconds, cause: 'network' });
  expect(line(100)).toMatch(/within about 100 seconds.*network disk/);
  expect(line(125)).toContain('within about 3 minutes');
});

test('a watch that is down says what it waits for', () => {
  const down = { state: 'down', delaySeconds: null, retryAt: new Date(30_000).toISOString() } as const;
  expect(nextAttempt(down, 0)).toBe('It will try again in 30 seconds.');
  expect(nextAttempt(down, 31_000)).toBe('It is trying again.');
  expect(nextAttempt({ ...down, retryAt: undefined }, 0)).toContain('a sync has succeeded');
});
