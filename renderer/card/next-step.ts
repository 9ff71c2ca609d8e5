import { isActive, type Job } from '#shared/jobs.ts';
import type { MirrorStatus } from '#shared/status.ts';
import type { Outlook } from '#shared/unattended.ts';
import { syncFailure } from '../mirror/outcomes.ts';
import { clockTime, fromNow } from '../ui/time.ts';
import { isBeyondRepair } from '../verify/drills.ts';

export type Step =
  'cancel' | 'find' | 'review' | 'repair' | 'inspect' | 'stopped' | 'resume' | 'sign-in' | 'retry' | 'sync';

/** The one thing most worth doing to a mirror now. */
export function nextStep(status: MirrorStatus, jobs: Job[], outlook: Outlook | undefined): Step {
  if (jobs.some(isActive)) return 'cancel';
  if (status.verdict === 'unavailable') return 'find';
  if (status.verdict === 'held') return 'review';
  if (status.verdict === 'damaged') return isBeyondRepair(status) ? 'inspect' : 'repair';
  if (status.managed?.stopped) return 'stopped';
  if (status.paused) return 'resume';
  if (syncFailure(status, jobs)?.code === 'sign-in-needed') return 'sign-in';
  return outlook?.retry ? 'retry' : 'sync';
}

/** The next run in a word or two, and a line beneath. */
export function nextRun(
  status: MirrorStatus,
  jobs: Job[],
  outlook: Outlook | undefined,
  now: number,
): [main: string, detail: string] {
  if (status.managed?.stopped) return ['Stopped', 'by the policy'];
  if (status.paused) return ['Paused', 'until you resume'];
  // The schedule does try again, but it never asks, so its time would promise a sync that will not happen.
  if (syncFailure(status, jobs)?.code === 'sign-in-needed') return ['Waiting', 'for you to sign in'];
  if (!outlook?.nextRunAt) return ['By hand', 'none is scheduled'];
  const when = fromNow(outlook.nextRunAt, now).replace('in', 'In');
  if (outlook.retry) return [when, `retry ${outlook.retry.attempt}`];
  return [when, clockTime(outlook.nextRunAt, now, 'short')];
}
