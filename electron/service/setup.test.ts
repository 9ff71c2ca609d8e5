import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Setup } from './setup.ts';

const thread = vi.hoisted(() => ({ run: vi.fn(), close: vi.fn() }));
vi.mock('./jobs/task-thread.ts', () => ({
  TaskThread: class {
    run = thread.run;
    close = thread.close;
  },
}));

const MINUTE = 60_000;
const destination = { server: 'studio', transport: 'auto' } as const;
let setup: Setup;

beforeEach(async () => {
  vi.useFakeTimers();
  vi.resetAllMocks();
  setup = new Setup({ home: '' });
  await setup.begin('first', destination);
});
afterEach(() => void vi.useRealTimers());

test('ten idle minutes sign out, and a long scan is not idleness', async () => {
  thread.run.mockImplementationOnce(() => new Promise((resolve) => setTimeout(resolve, 30 * MINUTE)));
  void setup.run('first', 'scanSource', { path: '/' });
  await vi.advanceTimersByTimeAsync(39 * MINUTE);
  expect(thread.close).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(MINUTE);
  expect(thread.close).toHaveBeenCalledOnce();
  await expect(setup.run('first', 'scanSource', { path: '/' })).rejects.toMatchObject({
    code: 'connection-lost',
  });
});

test('a new set-up ends the last, whose window cannot then end it', async () => {
  await setup.begin('second', destination);
  await setup.end('first');
  expect(thread.close).toHaveBeenCalledOnce();
  expect(setup.countScanned('second')).toBe(0);
});

test('neither leaving nor idling ends a connection that the first sync has taken', async () => {
  expect(setup.release('first')).toBeDefined();
  await setup.end('first');
  await vi.advanceTimersByTimeAsync(60 * MINUTE);
  expect(thread.close).not.toHaveBeenCalled();
});
