import type { Overview, Result, ServiceEvent } from '#shared/api.ts';
import type { Alert } from '#shared/api/alerts.ts';
import { isActive } from '#shared/jobs.ts';
import { reportingOf } from '../engine/fleet/ledger.ts';
import { mirrorStatuses } from '../engine/status/status.ts';
import { Alerts } from './alerts/alerts.ts';
import { dispatch, type Handlers } from './dispatch.ts';
import { doctorHandlers } from './handlers/doctor.ts';
import { filesHandlers } from './handlers/files.ts';
import { fleetHandlers } from './handlers/fleet.ts';
import { jobHandlers } from './handlers/jobs.ts';
import { mirrorHandlers } from './handlers/mirror.ts';
import { openHandlers } from './handlers/open.ts';
import { recoverHandlers } from './handlers/recover.ts';
import { reviewHandlers } from './handlers/review.ts';
import { settingsHandlers } from './handlers/settings.ts';
import { setupHandlers } from './handlers/setup.ts';
import { commandLineJobs } from './jobs/beacons.ts';
import { Jobs } from './jobs/jobs.ts';
import { PracticeRun } from './practice.ts';
import { Reader } from './reader/reader.ts';
import { ReviewDesk } from './recover/review-desk.ts';
import { Recoveries } from './recoveries.ts';
import { PolicyFollower } from './schedule/policy-follower.ts';
import { jobRunner } from './schedule/runner.ts';
import { Scheduler } from './schedule/scheduler.ts';
import { keyring } from './secrets/keyring.ts';
import { Questions } from './secrets/questions.ts';
import { Setup } from './setup.ts';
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
  const emit = (event: ServiceEvent): void => listeners.forEach((listener) => listener(event));
  const onChange = (): void => emit({ name: 'changed' });

  const jobs = new Jobs(home, emit);
  const practice = new PracticeRun(home);
  const policy = new PolicyFollower(home, onChange, () => jobs.runTask('reportToFleet', null));
  const scheduler = new Scheduler(home, jobRunner(home, jobs, practice));
  const questions = new Questions(keyring, onChange);
  const setup = new Setup({ home, askSecret: questions.ask });
  const recoveries = new Recoveries(home);
  const reader = new Reader(home);
  const desk = new ReviewDesk({ home, askSecret: questions.ask });
  const watches = new Watches(home, {
    isSyncing: (name) =>
      jobs.list().some((job) => job.mirror === name && job.kind === 'sync' && isActive(job)),
    requestSync: (name) => scheduler.requestSync(name),
    onChange,
  });
  const alerts: Alerts = new Alerts(home, {
    read: async () => handlers.overview({}),
    isCatchingUp: (name) => scheduler.isCatchingUp(name),
    onChange,
  });
  listeners.add(({ name }) => name === 'changed' && alerts.lookSoon());

  const handlers: Handlers = {
    overview(): Overview {
      const mirrors = mirrorStatuses(home);
      return {
        mirrors,
        jobs: [...commandLineJobs(home), ...jobs.list()],
        practice: practice.describe(mirrors),
        questions: questions.list(),
        keptSecrets: keyring.size,
        outlooks: scheduler.outlooks(mirrors),
        watches: watches.states(),
        recoveries: recoveries.all(mirrors),
        alerts: alerts.describe(mirrors),
        reporting: reportingOf(home),
        policy: policy.state(),
      };
    },
    ...openHandlers(jobs),
    ...jobHandlers(home, jobs, practice, questions),
    ...mirrorHandlers(home, jobs, practice, questions),
    ...filesHandlers(home, jobs, recoveries, reader),
    ...setupHandlers(setup, questions, jobs),
    ...doctorHandlers(home, jobs, practice, questions, setup),
    ...settingsHandlers(home, jobs),
    ...recoverHandlers(home, jobs, practice, questions, recoveries),
    ...reviewHandlers(desk),
    ...fleetHandlers(jobs, questions),
  };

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
      await policy.close();
      await alerts.close();
      await watches.close();
      await setup.end();
      await desk.end();
      await jobs.cancelAll();
      await practice.close();
    },
  };
}
