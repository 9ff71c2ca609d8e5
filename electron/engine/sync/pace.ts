// Cuts a sync's work into runs that each take about a minute on the line as it is now.
import { sum } from '../collections.ts';
import type { Meter } from '../meter.ts';
import { HUGE_BYTES, type Task } from './workload.ts';

const RUN_SECONDS = 55;
/** These bound memory: each file counts for at least `FILE_WEIGHT`. */
const RUN_BYTES = 64 << 20;
const FILE_WEIGHT = 16 << 10;
/** Until the line is measured: little enough for a thin one, and enough for a day's edits to share their round trips. */
const FIRST_RUN_BYTES = 2 << 20;
const ASSUMED_RATE = 250e3;
/** How much of a file a delta is expected to send. */
const DELTA_SHARE = 1 / 32;
/** A run that moved less than this says more about round trips and disks than about the line. */
const TELLING = { bytes: 128 << 10, slowBytes: 32 << 10, slowSeconds: 5 };

export class Pace {
  private measured: number | undefined;

  constructor(
    private readonly meter: Pick<Meter, 'wireBytes' | 'limit'>,
    private readonly hasDeltas: boolean,
  ) {}

  /** Each run is sized as it is asked for, and holds one rank alone. A task that fills a run has it to itself. */
  *runs(tasks: Iterable<Task>): Generator<Task[]> {
    let run: Task[] = [];
    let [weight, cost, budget] = [0, 0, this.budget()];
    for (const task of tasks) {
      const own = this.costOf(task);
      const isFull = weight >= RUN_BYTES || cost + own > budget;
      if (run[0] && (isFull || run[0].rank !== task.rank)) {
        yield run;
        [run, weight, cost, budget] = [[], 0, 0, this.budget()];
      }
      run.push(task);
      weight += Math.max(FILE_WEIGHT, task.file.entry.size);
      cost += own;
    }
    if (run.length > 0) yield run;
  }

  secondsFor(tasks: Task[]): number {
    return sum(tasks, (task) => this.costOf(task)) / this.rate;
  }

  async timing<Result>(work: () => Promise<Result>): Promise<Result> {
    const [began, before] = [performance.now(), this.meter.wireBytes()];
    const result = await work();
    const [seconds, bytes] = [(performance.now() - began) / 1000, this.meter.wireBytes() - before];
    if (bytes >= (seconds < TELLING.slowSeconds ? TELLING.bytes : TELLING.slowBytes))
      this.measured = bytes / seconds;
    return result;
  }

  get isMeasured(): boolean {
    return this.measured !== undefined;
  }

  /** In bytes a second. */
  get rate(): number {
    return Math.min(this.measured ?? ASSUMED_RATE, this.meter.limit() ?? Infinity);
  }

  private budget(): number {
    return Math.min(this.rate * RUN_SECONDS, this.measured ? RUN_BYTES : FIRST_RUN_BYTES);
  }

  /** A huge file may have been rewritten whole, and that is too long a wait to gamble on. */
  private costOf({ file: { entry }, basis, isHere }: Task): number {
    if (isHere) return 0;
    return basis && this.hasDeltas && entry.size < HUGE_BYTES ? entry.size * DELTA_SHARE : entry.size;
  }
}
