import { randomUUID } from 'node:crypto';
import type { Job } from '#shared/jobs.ts';
import { mirrorStatus } from '../../engine/status/status.ts';
import type { Handlers } from '../dispatch.ts';
import { askToStop } from '../jobs/beacons.ts';
import type { Jobs } from '../jobs/jobs.ts';
import { runInWorker } from '../jobs/run-in-worker.ts';
import type { TaskInput } from '../jobs/tasks.ts';
import type { PracticeRun } from '../practice.ts';
import type { Questions } from '../secrets/questions.ts';

type Kind = 'sync' | 'verify' | 'drill';

/** The jobs that a person starts, which may therefore ask for a secret. */
export function jobHandlers(
  home: string,
  jobs: Jobs,
  practice: PracticeRun,
  questions: Questions,
): Pick<
  Handlers,
  'startSync' | 'previewSync' | 'startVerify' | 'startDrill' | 'cancelJob' | 'startPractice' | 'workADay'
> {
  function start(kind: Kind, input: TaskInput<Kind>): Job {
    const status = mirrorStatus(home, input.name);
    return jobs.start(status.name, kind, async (context) => {
      if (practice.owns(status)) await practice.openStudio();
      return runInWorker(kind, input, { ...context, askSecret: questions.ask });
    });
  }

  return {
    startSync: (input) => start('sync', input),
    previewSync: ({ name, jobId }) =>
      jobs.run(jobId, async (context) => {
        if (practice.owns(mirrorStatus(home, name))) await practice.openStudio();
        return runInWorker('preview', { name }, { ...context, askSecret: questions.ask });
      }),
    startVerify: (input) => start('verify', input),
    startDrill: (input) => start('drill', input),
    cancelJob({ jobId }) {
      jobs.cancel(jobId);
      askToStop(home, jobId);
      return null;
    },
    async startPractice() {
      const { name } = await jobs.run(randomUUID(), (context) => practice.mirror(context));
      return start('sync', { name });
    },
    async workADay() {
      await practice.workADay();
      return null;
    },
  };
}
