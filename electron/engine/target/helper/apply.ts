// Sends changes in batches. While one is on its way, the server is asked what it holds of the next.
import { chunks } from '../../collections.ts';
import type { Meter } from '../../meter.ts';
import { type BytePath, isPlainName, parentOf, partsOf } from '../../tree/names.ts';
import type { Change, Outcome } from '../target.ts';
import { sendFile } from './content.ts';
import { basisOf, findHoldings } from './holdings.ts';
import { isFileJob, type Job } from './job.ts';
import type { TargetRemote } from './remote.ts';
import type { Result } from './steps.ts';
import { Uplink } from './uplink.ts';

const BATCH = { changes: 4096, basisBytes: 256 << 20 };
/** The second try checks the local copy and uses long hashes. The third sends every byte. */
const TRIES = 3;

const isCounted = (change: Change): change is Extract<Change, { supply: unknown }> => 'supply' in change;

function shareOfBatch(job: Job): number {
  const basis = isFileJob(job) ? basisOf(job.change) : undefined;
  return 1 / BATCH.changes + (basis?.entry.size ?? 0) / BATCH.basisBytes;
}

function* jobsFor(changes: Iterable<Change>, meter: Meter): Generator<Job> {
  for (const change of changes)
    yield {
      meter,
      asked: change,
      change,
      mismatches: 0,
      uncounted: isCounted(change) ? change.entry.size : 0,
    };
}

export class Applier {
  private readonly uplink: Uplink;
  private readonly unmadeFolders = new Set<BytePath>();
  /** By path, in the order of their changes. */
  private again = new Map<BytePath, Job>();

  constructor(
    private readonly remote: TargetRemote,
    private readonly meter: Meter,
    private readonly onOutcome: (change: Change, outcome: Outcome) => void,
  ) {
    this.uplink = new Uplink(remote.session, meter);
  }

  async run(changes: Iterable<Change>): Promise<void> {
    await this.pass(jobsFor(changes, this.meter));
    while (this.again.size > 0) await this.pass(this.takeRetries());
    if (await this.uplink.finish()) this.remote.hasRoot = true;
  }

  /** A link to a file that is itself to be sent again gets another chance. Any other is written as a file. */
  private takeRetries(): Job[] {
    const { again } = this;
    this.again = new Map();
    const isFile = (path: BytePath): boolean => again.get(path)?.change.action === 'write-file';
    const jobs = [...again.values()].map((job): Job => {
      const { change } = job;
      if (change.action !== 'hard-link') return { ...job, draft: undefined, reuse: undefined };
      return {
        ...job,
        mismatches: 0,
        change: isFile(change.to) ? change : { ...change, action: 'write-file' },
      };
    });
    return [...jobs.filter(isFileJob), ...jobs.filter((job) => !isFileJob(job))];
  }

  private async pass(jobs: Iterable<Job>): Promise<void> {
    let ready: Job[] = [];
    for (const batch of chunks(jobs, 1, shareOfBatch)) {
      await this.remote.expectWriting();
      const both = [findHoldings(this.remote, batch.filter(isFileJob)), this.send(ready)];
      // Neither may be left running when the other fails.
      await Promise.allSettled(both);
      await Promise.all(both);
      ready = batch;
    }
    await this.send(ready);
    await this.uplink.drain();
  }

  private async send(jobs: Job[]): Promise<void> {
    for (const job of jobs) {
      const onResult = (result: Result): void => this.hear(job, result);
      this.meter.current = job.change.path;
      if (!partsOf(job.change.path).every(isPlainName))
        this.tell(job, { done: false, cause: 'refused', detail: 'that path would leave the target' });
      else if (!isFileJob(job)) this.uplink.begin(job.change, onResult);
      else if (!(await sendFile(this.uplink, job, onResult)))
        this.tell(job, { done: false, cause: 'no-copy', detail: 'the mirror holds no sound copy of it' });
      await this.uplink.pace();
    }
    await this.uplink.send();
  }

  private hear(job: Job, result: Result): void {
    const { change, asked } = job;
    if (result !== 'mismatch') {
      if (!result.done || change === asked) return this.tell(job, result);
      return this.tell(job, { done: true, shortfalls: [...(result.shortfalls ?? []), 'hard-link'] });
    }
    if (isCounted(change) && ++job.mismatches < TRIES) return void this.again.set(change.path, job);
    this.tell(job, { done: false, cause: 'refused', detail: 'what the server wrote had the wrong hash' });
  }

  private tell({ asked, uncounted }: Job, outcome: Outcome): void {
    if (isCounted(asked)) this.meter.add(1, uncounted);
    if (outcome.done) return this.onOutcome(asked, outcome);
    if (asked.action === 'make-folder') this.unmadeFolders.add(asked.path);
    const isOrphan = this.unmadeFolders.has(parentOf(asked.path));
    this.onOutcome(
      asked,
      isOrphan ? { done: false, cause: 'refused', detail: 'its folder could not be made' } : outcome,
    );
  }
}
