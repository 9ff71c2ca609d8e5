// One sync, in the order of the invariants: plan, judge, stage, judge again, commit.
import type { Hold } from '#shared/guard.ts';
import { chunks } from '../collections.ts';
import { Holding, release } from '../guard/hold.ts';
import { Ledger } from '../guard/ledger.ts';
import { pinIfUneasy } from '../guard/notices.ts';
import { pinExpiry, withPin } from '../guard/pins.ts';
import { Watch } from '../guard/watch.ts';
import type { Meter } from '../meter.ts';
import type { Mirror } from '../mirror/mirror.ts';
import type { Remote } from '../remote/remote.ts';
import { Staging } from '../store/staging.ts';
import type { Store } from '../store/store.ts';
import type { Survey } from '../store/survey.ts';
import { Fetcher } from '../transfer/fetcher.ts';
import { type FileEntry, hashOf } from '../tree/entry.ts';
import { Patterns } from '../tree/patterns.ts';
import { Lander, refuseIfPaused } from './lander.ts';
import type { Prospect } from './prospect.ts';
import { makeRoom } from './room.ts';
import { type Task, Workload } from './workload.ts';

/** Files are fetched in runs of about this many bytes, each file counting for at least `FILE_WEIGHT`. */
const RUN_BYTES = 64 << 20;
const FILE_WEIGHT = 8 << 10;

const inRuns = (tasks: Iterable<Task>): Iterable<Task[]> =>
  chunks(tasks, RUN_BYTES, ({ file }) => Math.max(FILE_WEIGHT, file.entry.size));

export interface Circumstances {
  mirror: Mirror;
  store: Store;
  remote: Remote;
  prospect: Prospect;
  found: Survey;
  takenAt: string;
  accept: boolean;
  meter: Meter;
}

export class Run {
  readonly lander: Lander;
  changedBytes = 0;
  private readonly ledger: Ledger;
  private readonly watch: Watch;
  private readonly workload: Workload;
  private readonly staging: Staging;

  constructor(private readonly given: Circumstances) {
    const { mirror, store, prospect, found, takenAt, meter } = given;
    const { guard: limits, scratch } = mirror.settings;
    this.ledger = new Ledger(store.layout);
    this.watch = new Watch(
      store,
      this.ledger,
      prospect.plan,
      { limits, isWatched: prospect.isWatched },
      meter,
    );
    this.workload = new Workload(prospect, found, new Patterns(scratch), given.accept);
    this.staging = new Staging(store.layout);
    const local = { carries: this.workload.carries, mend: found };
    this.lander = new Lander(mirror, store, this.staging, prospect, local, takenAt, meter);
  }

  /** Resolves with the hold, if the guard stopped it. */
  async go(): Promise<Hold | undefined> {
    const { mirror, store, remote, prospect, accept, meter } = this.given;
    const { ledger, watch, workload, lander } = this;
    const { plan, scan } = prospect;
    const holding = new Holding(store, ledger, plan, scan, watch);
    const objects = (): boolean => !accept && (watch.findings().length > 0 || holding.causeLingers());

    if (objects()) return holding.hold();
    if (!accept) {
      if (!(await holding.mayLift(remote))) return holding.hold();
      await watch.sample(remote);
      if (objects()) return holding.hold();
    }

    meter.begin('copying', await makeRoom(mirror, store, this.staging, workload.sizes(), scan.holes, meter));
    let unjudged = workload.replacements.length;
    if (unjudged === 0) this.pass();
    for (const tasks of inRuns(workload.tasks())) {
      if (unjudged === 0 && lander.isDue) await this.commit(false);
      const staged = await this.stage(tasks);
      const entries = new Map(staged.map(({ task, entry }) => [task, entry]));
      await watch.inspect(
        tasks.flatMap((task) => (task.pair ? [{ pair: task.pair, entry: entries.get(task) }] : [])),
      );
      for (const { task, entry } of staged) if (!task.mends) ledger.forgive(task.file.path, hashOf(entry));
      if (unjudged === 0) continue;
      unjudged -= tasks.filter((task) => task.pair).length;
      if (objects()) return holding.hold();
      if (unjudged === 0) this.pass();
    }
    await this.commit(true);
    this.staging.discardLeftovers();
    return undefined;
  }

  private async stage(tasks: Task[]): Promise<{ task: Task; entry: FileEntry }[]> {
    const { store, remote, prospect, meter } = this.given;
    const outcomes = await new Fetcher(store, this.staging, remote, meter).stage(tasks);
    return tasks.flatMap((task) => {
      const entry = outcomes.get(task);
      if (typeof entry === 'object') {
        this.lander.add(task, entry);
        if (!task.mends) this.changedBytes += entry.size;
        return [{ task, entry }];
      }
      if (entry && entry !== 'vanished' && !task.offline) prospect.unread.set(task.file.path, entry);
      return [];
    });
  }

  /** The plan has passed. Pins and sums are written before the commit, so that a kill cannot skip them. */
  private pass(): void {
    const { mirror, store, prospect, accept } = this.given;
    const { ledger, watch } = this;
    refuseIfPaused(mirror);
    const snapshot = store.catalog.head()?.number ?? 0;
    const [overruled] = accept ? watch.findings() : [];
    if (overruled)
      store.update({
        pins: withPin(store.state.pins, {
          snapshot,
          reason: overruled.message,
          until: pinExpiry(),
          by: 'hold',
        }),
      });
    else pinIfUneasy(store, prospect.plan, watch.marks, snapshot);
    if (accept) ledger.startAfresh();
    else ledger.add(watch.marks);
  }

  private async commit(last: boolean): Promise<void> {
    const { store, accept } = this.given;
    if (store.state.hold && (last || !accept)) release(store, this.ledger);
    this.ledger.save();
    await this.lander.commit(last);
  }
}
