import { randomUUID } from 'node:crypto';
import type { ServiceEvent } from '#shared/api.ts';
import { LifeboatError, toFailure } from '#shared/errors.ts';
import { isActive, type Job, type JobKind, type SyncSummary, type VerifySummary } from '#shared/jobs.ts';
import type { Progress } from '#shared/progress.ts';
import type { Context } from '../../engine/context.ts';
import { runInWorker } from './run-in-worker.ts';
import type { TaskInput, TaskName, TaskOutput } from './tasks.ts';

type Work<Value> = (context: Context) => Promise<Value>;

/** What is running, how to cancel it, and how the latest jobs ended. */
export class Jobs {
  private latest: Job[] = [];
  private readonly running = new Map<string, { cancellation: AbortController; ended: Promise<unknown> }>();

  constructor(
    private readonly home: string,
    private readonly emit: (event: ServiceEvent) => void,
  ) {}

  list(): Job[] {
    return this.latest;
  }

  /** Work whose caller waits for the answer. */
  run<Value>(id: string, work: Work<Value>, onProgress?: Context['onProgress']): Promise<Value> {
    if (this.running.has(id))
      throw new LifeboatError('busy', 'That job is already running; wait for it to end.');
    const cancellation = new AbortController();
    const answer = work({ home: this.home, signal: cancellation.signal, onProgress }).finally(() =>
      this.running.delete(id),
    );
    this.running.set(id, { cancellation, ended: Promise.allSettled([answer]) });
    return answer;
  }

  /** A short task in a thread of its own, which nobody follows or cancels. */
  runTask<Name extends TaskName>(task: Name, input: TaskInput<Name>): Promise<TaskOutput<Name>> {
    return this.run(randomUUID(), (context) => runInWorker(task, input, context));
  }

  /** Work that goes on by itself, and that every window can follow. */
  start(mirror: string, kind: JobKind, work: Work<SyncSummary | VerifySummary | null>): Job {
    // A scheduled job stops by itself, as soon as this one asks for the mirror's lock.
    this.latest = this.latest.filter((job) => !(job.mirror === mirror && job.scheduled && isActive(job)));
    if (this.latest.some((job) => job.mirror === mirror && isActive(job))) {
      throw new LifeboatError('busy', `Lifeboat is already working on ${mirror}; wait for it, or cancel it.`);
    }
    const id = randomUUID();
    const job: Job = {
      id,
      mirror,
      kind,
      state: 'running',
      progress: null,
      endedAt: null,
      failure: null,
      summary: null,
    };
    this.latest = [...this.latest.filter((other) => other.mirror !== mirror || other.kind !== kind), job];

    const onProgress = (progress: Progress): void => {
      job.progress = progress;
      this.emit({ name: 'progress', jobId: id, progress });
    };
    this.run(id, work, onProgress).then(
      (summary) =>
        this.end(job, {
          state: 'done',
          ...(summary && 'repaired' in summary ? { verified: summary } : { summary }),
        }),
      (error: unknown) => {
        const failure = toFailure(error);
        // Giving way is no failure to show: the schedule comes back to it.
        if (job.scheduled && ['busy', 'waiting'].includes(failure.code))
          this.latest = this.latest.filter((other) => other !== job);
        this.end(job, failure.code === 'cancelled' ? { state: 'cancelled' } : { state: 'failed', failure });
      },
    );
    this.emit({ name: 'changed' });
    return job;
  }

  startScheduled(mirror: string, work: Work<SyncSummary>): Job {
    return Object.assign(this.start(mirror, 'sync', work), { scheduled: true });
  }

  /** A job that has just ended is no error: the click and the end may cross. */
  cancel(id: string): void {
    const job = this.latest.find((candidate) => candidate.id === id);
    if (job?.state === 'running') job.state = 'cancelling';
    this.running.get(id)?.cancellation.abort();
    this.emit({ name: 'changed' });
  }

  async cancelAll(): Promise<void> {
    for (const id of this.running.keys()) this.cancel(id);
    await Promise.all([...this.running.values()].map(({ ended }) => ended));
  }

  private end(job: Job, outcome: Partial<Job>): void {
    Object.assign(job, outcome, { progress: null, endedAt: new Date().toISOString() });
    this.emit({ name: 'changed' });
  }
}
