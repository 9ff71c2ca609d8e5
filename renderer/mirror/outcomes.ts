import type { Failure } from '#shared/errors.ts';
import { isActive, type Job, type JobKind, type SyncSummary, type VerifySummary } from '#shared/jobs.ts';
import type { MirrorStatus } from '#shared/status.ts';

/** The service's latest job of a kind, unless the command line has done the same work since. */
function standingJob(status: MirrorStatus, jobs: Job[], kind: JobKind): Job | undefined {
  const job = jobs.find((candidate) => candidate.kind === kind);
  const recorded = kind === 'sync' ? status.lastSync : status.lastVerify;
  const overtaken = job?.endedAt && recorded && Date.parse(recorded.at) > Date.parse(job.endedAt);
  return overtaken ? undefined : job;
}

/** Some failures, such as a busy mirror or a missing disk, are never recorded in the mirror: only the job has them. */
export function syncFailure(status: MirrorStatus, jobs: Job[]): Failure | null {
  const job = standingJob(status, jobs, 'sync');
  if (job && isActive(job)) return null;
  const failure = job?.failure ?? status.lastSync?.error;
  return failure && failure.code !== 'cancelled' && failure.code !== 'paused' ? failure : null;
}

/** A scheduled job gives way to whatever a person asks for, so it is no reason to refuse a click. */
export function isInTheWay(job: Job | undefined): boolean {
  return job !== undefined && !job.scheduled;
}

export function verifyFailure(status: MirrorStatus, jobs: Job[]): Failure | null {
  return standingJob(status, jobs, 'verify')?.failure ?? null;
}

export function verifySummary(status: MirrorStatus, jobs: Job[]): VerifySummary | null {
  return standingJob(status, jobs, 'verify')?.verified ?? null;
}

export function syncSummary(status: MirrorStatus, jobs: Job[]): SyncSummary | null {
  return standingJob(status, jobs, 'sync')?.summary ?? null;
}
