import { randomUUID } from 'node:crypto';
import { isActive, type Job } from '#shared/jobs.ts';
import type { MirrorStatus } from '#shared/status.ts';
import type { Context } from '../../engine/context.ts';
import { commandLineJobs } from '../jobs/beacons.ts';
import type { Jobs } from '../jobs/jobs.ts';
import { runInWorker } from '../jobs/run-in-worker.ts';
import type { PracticeRun } from '../practice.ts';
import type { Runner } from './scheduler.ts';

/** A scheduled sync is a job that every window can follow. A chore shows only in the mirror's status. */
export function jobRunner(home: string, jobs: Jobs, practice: PracticeRun): Runner {
  /** Nobody is there to ask, so the way to ask is left out. */
  async function unattended(
    status: MirrorStatus,
    { signal, onProgress }: Context,
    stop: AbortSignal,
  ): Promise<Context> {
    if (practice.owns(status)) await practice.openStudio();
    return { home, onProgress, signal: signal ? AbortSignal.any([signal, stop]) : stop };
  }

  const activeOn = (name: string): Job[] =>
    [...jobs.list(), ...commandLineJobs(home)].filter((job) => job.mirror === name && isActive(job));

  return {
    isBusy: (name) => activeOn(name).length > 0,
    isWanted: (name) => activeOn(name).some((job) => !job.scheduled),
    run(status, work, stop) {
      const { name } = status;
      if (work !== 'sync') {
        return jobs.run(randomUUID(), async (context) => {
          const own = await unattended(status, context, stop);
          return work === 'drill'
            ? runInWorker('drill', { name, background: true }, own)
            : runInWorker('chore', { name, chore: work }, own);
        });
      }
      return new Promise((resolve) => {
        jobs.startScheduled(name, (context) => {
          const summary = unattended(status, context, stop).then((own) =>
            runInWorker('sync', { name, background: true }, own),
          );
          resolve(summary);
          return summary;
        });
      });
    },
  };
}
