import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { watchSilence } from './silence.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('a trickle keeps the link alive, and silence ends it once', () => {
  let bytes = 0;
  const onSilence = vi.fn();
  watchSilence(() => bytes, 48_000, onSilence);
  for (; bytes < 20; bytes++) vi.advanceTimersByTime(40_000);
  vi.advanceTimersByTime(40_000);
  expect(onSilence).not.toHaveBeenCalled();
  vi.advanceTimersByTime(20_000);
  expect(onSilence).toHaveBeenCalledOnce();
  expect(vi.getTimerCount()).toBe(0);
});
