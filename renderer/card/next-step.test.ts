import { expect, test } from 'vitest';
import type { Job } from '#shared/jobs.ts';
import type { MirrorStatus } from '#shared/status.ts';
import { forWindow } from '../service/advice.ts';
import { nextRun, nextStep } from './next-step.ts';

const mirror = (fields: object) =>
  ({ verdict: 'fresh', paused: false, drill: { failing: false }, ...fields }) as MirrorStatus;
const failed = (code: string) => ({ lastSync: { outcome: 'failed', error: { code } } });
const retrying = {
  nextRunAt: new Date(120_000).toISOString(),
  retry: { attempt: 2, failure: { code: 'unreachable', message: '' } },
} as const;

test.each([
  ['sync', {}],
  ['find', { verdict: 'unavailable' }],
  ['review', { verdict: 'held', paused: true }],
  ['repair', { verdict: 'damaged' }],
  ['resume', { paused: true, ...failed('sign-in-needed') }],
  ['sign-in', { verdict: 'stale', ...failed('sign-in-needed') }],
])('the main button is "%s" for %j', (step, fields) => {
  expect(nextStep(mirror(fields), [], undefined)).toBe(step);
});

test('a running job comes before all else, and a waiting retry can be hurried', () => {
  expect(nextStep(mirror({ verdict: 'held' }), [{ state: 'running' } as Job], undefined)).toBe('cancel');
  expect(nextStep(mirror(failed('unreachable')), [], retrying)).toBe('retry');
});

test('the next run says why there is none', () => {
  expect(nextRun(mirror({}), [], retrying, 0)).toEqual(['In 2 minutes', 'retry 2']);
  expect(nextRun(mirror({ paused: true }), [], retrying, 0)[0]).toBe('Paused');
  expect(nextRun(mirror(failed('sign-in-needed')), [], undefined, 0)[0]).toBe('Waiting');
  expect(nextRun(mirror(failed('sign-in-needed')), [], retrying, 0)[0]).toBe('Waiting');
  expect(nextRun(mirror({}), [], undefined, 0)[0]).toBe('By hand');
});

test('advice to type a command names the button instead', () => {
  expect(forWindow('It is paused; run "lifeboat resume my film" to sync it again.')).toBe(
    'It is paused; choose Resume to sync it again.',
  );
});
