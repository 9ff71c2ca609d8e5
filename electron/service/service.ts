import { randomUUID } from 'node:crypto';
import type { Result, ServiceEvent } from '#shared/api.ts';
import type { Alert } from '#shared/api/alerts.ts';
import { isActive, type Job } from '#shared/jobs.ts';
import { mirrorStatus, mirrorStatuses } from '../engine/mirror/status.ts';
import { listHosts } from '../engine/ssh/config.ts';
import { Alerts } from './alerts/alerts.ts';
import { dispatch, type Handlers } from './dispatch.ts';
import { mirrorHandlers } from './handlers/mirror.ts';
import { settingsHandlers } from './handlers/settings.ts';
import { setupHandlers } from './handlers/setup.ts';
import { askToStop, commandLineJobs } from './jobs/beacons.ts';
import { filesHandlers } from './handlers/files.ts';
import { Jobs } from './jobs/jobs.ts';
import { runInWorker } from './jobs/run-in-worker.ts';
import { PracticeRun } from './practice.ts';
import { jobRunner } from './schedule/runner.ts';
import { Scheduler } from './schedule/scheduler.ts';
import { keyring } from './secrets/keyring.ts';
import { Questions } from './secrets/questions.ts';
import { Setup } from './setup.ts';
import { typedPath } from './typed-path.ts';
import { Watches } from './watch/watches.ts';

/** The long-running part of Lifeboat, the same behind the desktop app and behind `lifeboat serve`. */
export interface Service {
  call(name: string, input: unknown): Promise<Result<unknown>>;
  subscribe(listener: (event: ServiceEvent) => void): () => void;
  onAlert(listener: (alert: Alert) => void): () => void;
  /** What only the host can know. */
  machine: Pick<Scheduler, 'setPower' | 'woke'>;
  close(): Promise<void>;
}

export function createService(home: string): Service {
  const listeners = new Set<(event: ServiceEvent) => void>();
  const jobs = new Jobs(home, (event) => listeners.forEach((listener) => listener(event)));
  const practice = new PracticeRun(home);
  const scheduler = new Scheduler(home, jobRunner(home, jobs, practice));
  const alerts: Alerts = new Alerts(home, {
    read: async () => handlers.overview({}),
    isCatchingUp: (name) => scheduler.isCatchingUp(name),
    onChange: () => listeners.forEach((listener) => listener({ name: 'changed' })),
  });
  listeners.add(({ name }) => name === 'changed' && alerts.lookSoon());
  const watches = new Watches(home, {
    isSyncing: (name) =>
      jobs.list().some((job) => job.mirror === name && job.kind === 'sync' && isActive(job)),
    requestSync: (name) => scheduler.requestSync(name),
    onChange: () => listeners.forEach((listener) => listener({ name: 'changed' })),
  });
  const questions = new Questions(keyring, () =>
    listeners.forEach((listener) => listener({ name: 'changed' })),
  );
  const setup = new Setup({ home, askSecret: questions.ask });
  const handlers = createHandlers(home, jobs, questions, setup, practice, scheduler, alerts, watches);

  return {
    call: (name, input) => dispatch(handlers, name, input),
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    onAlert: (listener) => alerts.subscribe(listener),
    machine: scheduler,
    async close() {
      scheduler.close();
      await alerts.close();
      await watches.close();
      await setup.end();
      await jobs.cancelAll();
      await practice.close();
    },
  };
}

function createHandlers(
  home: string,
  jobs: Jobs,
  questions: Questions,
  setup: Setup,
  practice: PracticeRun,
  scheduler: Scheduler,
  alerts: Alerts,
  watches: Watches,
): Handlers {
  function startSync(input: { name: string; hostKey?: string; accept?: boolean }): Job {
    const status = mirrorStatus(home, input.name);
    return jobs.start(status.name, 'sync', async (context) => {
      if (practice.owns(status)) await practice.openStudio();
      return runInWorker('sync', input, { ...context, askSecret: questions.ask });
    });
  }

  return {
    overview() {
      const mirrors = mirrorStatuses(home);
      return {
        mirrors,
        jobs: [...commandLineJobs(home), ...jobs.list()],
        practice: practice.describe(mirrors),
        questions: questions.list(),
        keptSecrets: keyring.size,
        outlooks: scheduler.outlooks(mirrors),
        watches: watches.states(),
        alerts: alerts.describe(mirrors),
      };
    },
    ...filesHandlers(home, jobs),
    listHosts: ({ sshConfig }) => listHosts(configPath(sshConfig)),
    openMirror: (input) =>
      jobs.run(randomUUID(), (context) => runInWorker('open', withFullPaths(input), context)),
    startSync,
    startVerify(input) {
      const status = mirrorStatus(home, input.name);
      return jobs.start(status.name, 'verify', async (context) => {
        if (practice.owns(status)) await practice.openStudio();
        return runInWorker('verify', input, { ...context, askSecret: questions.ask });
      });
    },
    ...mirrorHandlers(home, jobs, practice),
    ...setupHandlers(setup, questions, jobs),
    ...settingsHandlers(home, jobs),
    cancelJob({ jobId }) {
      jobs.cancel(jobId);
      askToStop(home, jobId);
      return null;
    },
    async startPractice() {
      const { name } = await jobs.run(randomUUID(), (context) => practice.mirror(context));
      return startSync({ name });
    },
    async workADay() {
      await practice.workADay();
      return null;
    },
  };
}

function configPath(sshConfig: string | undefined): string | undefined {
  return sshConfig === undefined ? undefined : typedPath(sshConfig, 'bad-ssh-config');
}

function withFullPaths<Input extends { folder: string; sshConfig?: string }>(input: Input): Input {
  return {
    ...input,
    folder: typedPath(input.folder, 'folder-unusable'),
    sshConfig: configPath(input.sshConfig),
  };
}
