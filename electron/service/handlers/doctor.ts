import type { AskedSubject, DOCTOR_INPUTS } from '#shared/api/doctor.ts';
import { hasCode } from '#shared/errors.ts';
import { mirrorStatus } from '../../engine/mirror/status.ts';
import { objectionToKeySetup } from '../../engine/policy/policy.ts';
import type { Wanted } from '../../engine/setup/subject.ts';
import type { Handlers } from '../dispatch.ts';
import type { Jobs } from '../jobs/jobs.ts';
import { runInWorker } from '../jobs/run-in-worker.ts';
import { TaskThread } from '../jobs/task-thread.ts';
import type { PracticeRun } from '../practice.ts';
import type { Questions } from '../secrets/questions.ts';
import type { Setup } from '../setup.ts';
import { typedPath } from '../typed-path.ts';

export function doctorHandlers(
  home: string,
  jobs: Jobs,
  practice: PracticeRun,
  questions: Questions,
  setup: Setup,
): Pick<Handlers, keyof typeof DOCTOR_INPUTS> {
  const tests = new Map<string, TaskThread>();

  async function prepare(subject: AskedSubject): Promise<Wanted> {
    if ('server' in subject)
      return { ...subject, sshConfig: subject.sshConfig && typedPath(subject.sshConfig, 'bad-ssh-config') };
    if (practice.owns(mirrorStatus(home, subject.name))) await practice.openStudio();
    return subject;
  }

  return {
    testConnection: ({ jobId, subject, hostKey }) =>
      jobs.run(jobId, async (context) => {
        const input = { wanted: await prepare(subject), hostKey };
        const thread = new TaskThread();
        tests.set(jobId, thread);
        try {
          return await thread.run('testConnection', input, { ...context, askSecret: questions.ask });
        } catch (error) {
          const refused =
            hasCode(error, 'sign-in-needed') && (await thread.run('refusedTest', undefined, context));
          if (refused) return refused;
          throw error;
        } finally {
          tests.delete(jobId);
          await thread.close();
        }
      }),
    followTest: ({ jobId }) => tests.get(jobId)?.run('followTest', undefined, { home }) ?? null,
    maySetUpKey: () => objectionToKeySetup() === undefined,
    setUpKey: ({ jobId, subject }) =>
      jobs.run(jobId, async (context) =>
        runInWorker('setUpKey', await prepare(subject), { ...context, askSecret: questions.ask }),
      ),
    visitNeedsKey: ({ setupId }) => setup.run(setupId, 'visitNeedsKey', undefined),
    setUpKeyOnVisit: ({ setupId }) => setup.run(setupId, 'setUpKeyOnVisit', undefined),
  };
}
