import { join } from 'node:path';
import type { AskedSubject, DOCTOR_INPUTS, DoctorOutputs } from '#shared/api/doctor.ts';
import { hasCode, LifeboatError } from '#shared/errors.ts';
import { objectionToKeySetup } from '../../engine/policy/policy.ts';
import type { Wanted } from '../../engine/setup/subject.ts';
import { mirrorStatus } from '../../engine/status/status.ts';
import type { Handlers } from '../dispatch.ts';
import type { Jobs } from '../jobs/jobs.ts';
import { runInWorker } from '../jobs/run-in-worker.ts';
import { TaskThread } from '../jobs/task-thread.ts';
import type { PracticeRun } from '../practice.ts';
import type { Questions } from '../secrets/questions.ts';
import type { Setup } from '../setup.ts';
import { typedPath } from '../typed-path.ts';

const REPORTS_KEPT = 16;

type Tested = DoctorOutputs['testConnection'];

export function doctorHandlers(
  home: string,
  jobs: Jobs,
  practice: PracticeRun,
  questions: Questions,
  setup: Setup,
): Pick<Handlers, keyof typeof DOCTOR_INPUTS> {
  const tests = new Map<string, TaskThread>();
  const reports = new Map<string, string>();

  function kept(jobId: string, tested: Tested): Tested {
    reports.set(jobId, tested.report);
    for (const old of [...reports.keys()].slice(0, -REPORTS_KEPT)) reports.delete(old);
    return tested;
  }

  async function prepare(subject: AskedSubject): Promise<Wanted> {
    if ('server' in subject)
      return { ...subject, sshConfig: subject.sshConfig && typedPath(subject.sshConfig, 'bad-ssh-config') };
    if (practice.owns(mirrorStatus(home, subject.name))) await practice.openStudio();
    return subject;
  }

  return {
    testConnection: ({ jobId, subject, hostKey, serverCommands }) =>
      jobs.run(jobId, async (context) => {
        const input = { wanted: await prepare(subject), hostKey, serverCommands };
        const thread = new TaskThread();
        tests.set(jobId, thread);
        try {
          return kept(
            jobId,
            await thread.run('testConnection', input, { ...context, askSecret: questions.ask }),
          );
        } catch (error) {
          const refused =
            hasCode(error, 'sign-in-needed') && (await thread.run('refusedTest', undefined, context));
          if (refused) return kept(jobId, refused);
          throw error;
        } finally {
          tests.delete(jobId);
          await thread.close();
        }
      }),
    async saveReport({ jobId, folder }) {
      const report = reports.get(jobId);
      if (!report)
        throw new LifeboatError('usage', 'That report is no longer kept; test the connection again.');
      const { reportWriter } = await import('../../engine/doctor/report.ts');
      return reportWriter(join(typedPath(folder, 'usage'), 'lifeboat-report.json'))(report);
    },
    followTest: ({ jobId }) => tests.get(jobId)?.run('followTest', undefined, { home }) ?? null,
    maySetUpKey: () => objectionToKeySetup(home) === undefined,
    setUpKey: ({ jobId, subject }) =>
      jobs.run(jobId, async (context) =>
        runInWorker('setUpKey', await prepare(subject), { ...context, askSecret: questions.ask }),
      ),
    visitNeedsKey: ({ setupId }) => setup.run(setupId, 'visitNeedsKey', undefined),
    setUpKeyOnVisit: ({ setupId }) => setup.run(setupId, 'setUpKeyOnVisit', undefined),
  };
}
