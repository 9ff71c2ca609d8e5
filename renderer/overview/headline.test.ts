import { expect, test } from 'vitest';
import type { Job } from '#shared/jobs.ts';
import { VERDICTS, type MirrorStatus } from '#shared/status.ts';
import { headline } from './headline.ts';

const at = (hour: number) => new Date(Date.UTC(2030, 0, 1, hour)).toISOString();
const failure = { code: 'unreachable', message: 'No answer.' } as const;

const mirror = (fields: Partial<MirrorStatus> = {}) =>
  ({
    name: 'film',
    verdict: 'fresh',
    mirroredAt: at(1),
    lastSync: null,
    lastVerify: null,
    ...fields,
  }) as MirrorStatus;
const sync = (fields: Partial<Job>) => ({ mirror: 'film', kind: 'sync', endedAt: null, ...fields }) as Job;

test.each(VERDICTS.filter((verdict) => verdict !== 'fresh'))(
  'one %s mirror spoils the good news',
  (verdict) => {
    const mirrors = [mirror(), mirror({ name: 'game', verdict })];
    expect(headline({ mirrors, jobs: [] })).toBe('1 of 2 mirrors needs attention');
  },
);

test('a fresh mirror whose last sync failed needs attention', () => {
  const mirrors = [mirror({ lastSync: { at: at(2), outcome: 'failed', wireBytes: 0, error: failure } })];
  expect(headline({ mirrors, jobs: [] })).toBe('Your mirror needs attention');
});

test('a failure in the window stands until the command line syncs', () => {
  const jobs = [sync({ state: 'failed', endedAt: at(2), failure })];
  const syncedAt = (hour: number) => [
    mirror({ lastSync: { at: at(hour), outcome: 'synced', wireBytes: 1 } }),
  ];
  expect(headline({ mirrors: syncedAt(1), jobs })).toBe('Your mirror needs attention');
  expect(headline({ mirrors: syncedAt(3), jobs })).toBe('Your copy is good');
});

test('a first copy on its way is neither trouble nor good news', () => {
  const mirrors = [mirror({ verdict: 'never-synced', mirroredAt: null })];
  expect(headline({ mirrors, jobs: [sync({ state: 'running' })] })).toBe('Making the first copy');
});
