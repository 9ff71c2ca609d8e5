import { expect, test, vi } from 'vitest';
import { LifeboatError } from '#shared/errors.ts';
import type { Context } from '../../engine/context.ts';
import { Jobs } from './jobs.ts';

const untilCancelled = ({ signal }: Context) =>
  new Promise<null>((_, reject) =>
    signal?.addEventListener('abort', () => reject(new LifeboatError('cancelled', 'Cancelled.'))),
  );

test('a mirror takes one job at a time, and other mirrors are not held up', async () => {
  const jobs = new Jobs('home', vi.fn());
  jobs.start('film', 'sync', untilCancelled);
  expect(() => jobs.start('film', 'verify', untilCancelled)).toThrow('already working on film');
  expect(jobs.start('game', 'sync', untilCancelled).state).toBe('running');

  await jobs.cancelAll();
  expect(jobs.list()).toMatchObject([
    { state: 'cancelled', failure: null },
    { state: 'cancelled', failure: null },
  ]);
});

test('a failed sync is remembered past a verify, until the next sync', async () => {
  const jobs = new Jobs('home', vi.fn());
  const failed = jobs.start('film', 'sync', () => Promise.reject(new LifeboatError('busy', 'Busy.')));
  await expect.poll(() => failed.failure?.code).toBe('busy');

  const verify = jobs.start('film', 'verify', async () => null);
  await expect.poll(() => verify.state).toBe('done');
  expect(jobs.list()).toEqual([failed, verify]);

  const next = jobs.start('film', 'sync', async () => null);
  expect(jobs.list()).toEqual([verify, next]);
});

test('cancelling a job that has ended changes nothing', async () => {
  const jobs = new Jobs('home', vi.fn());
  const job = jobs.start('film', 'verify', async () => null);
  await expect.poll(() => job.state).toBe('done');
  jobs.cancel(job.id);
  expect(job.state).toBe('done');
});
