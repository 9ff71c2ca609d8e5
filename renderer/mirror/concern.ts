import type { Overview } from '#shared/api.ts';
import type { Job } from '#shared/jobs.ts';
import type { MirrorStatus } from '#shared/status.ts';
import type { Tone } from '../ui/tone.ts';
import { syncFailure, verifyFailure } from './outcomes.ts';
import { STOPPED } from './wording.ts';

export const VANISHING = 'Files are vanishing from the server';

/** The worst trouble that the verdict does not tell: a copy can be good and have stopped being kept so. */
export function concernOf(
  status: MirrorStatus,
  jobs: Job[],
  watch: Overview['watches'][string] | undefined,
): { title: string; tone: Tone } | null {
  if (watch?.alarm) return { title: VANISHING, tone: 'danger' };
  const failure = syncFailure(status, jobs);
  const title =
    (watch?.localEdits && 'This copy was edited by hand') ||
    (status.managed?.stopped && STOPPED) ||
    (status.paused && 'Syncing is paused') ||
    (failure && (failure.code === 'sign-in-needed' ? 'Sign-in needed' : 'The last sync failed')) ||
    (verifyFailure(status, jobs) && 'Verify could not finish');
  return title ? { title, tone: 'warning' } : null;
}
