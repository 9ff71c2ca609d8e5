// One sync, in the order of the invariants: plan, judge, stage, judge again, commit.
import type { Hold } from '#shared/guard.ts';
import { Holding, release } from '../guard/hold.ts';
import type { Mark } from '../guard/judge.ts';
import { Ledger } from '../guard/ledger.ts';
import { pinIfUneasy } from '../guard/notices.ts';
import { pinExpiry, withPin } from '../guard/pins.ts';
import { Watch } from '../guard/watch.ts';
import { filtered } from '../lazy.ts';
import type { Meter } from '../meter.ts';
import type { Mirror } from '../mirror/mirror.ts';
import type { Prospect } from '../prospect/prospect.ts';
import type { Remote } from '../remote/remote.ts';
import { Staging } from '../store/staging.ts';
import type { Store } from '../store/store.ts';
import type { Survey } from '../store/survey.ts';
import { Fetcher } from '../transfer/fetcher.ts';
import { type FileEntry, hashOf } from '../tree/entry.ts';
import type { BytePath } from '../tree/names.ts';
import { type Landed, Lander, refuseIfPaused } from './lander.ts';
import { Pace } from './pace.ts';
import { makeRoom } from './room.ts';
import { Unjudged } from './unjudged.ts';
import { type Task, Workload } from './workload.ts';

/** Files land ahead of those of a later rank, unless all that is left will be over sooner than this. */
const WORTH_A_BATCH_SECONDS = 15;

export interface Circumstances {
  mirror: Mirror;
  store: Store;
  remote: Remote;
  prospect: Prospect;
  found: Survey;
  takenAt: string;
  accept: boolean;
  /** The files that `accept` does not cover, since they changed while the link was down. */
  unforeseen: Set<BytePath>;
  landed: Landed;
  meter: Meter;
  /** Told the size of the files to fetch, once the guard has let the sync begin. */
  onDue: (bytes: number) => void;
  onVanished: () => void;
}

export class Run {
  private readonly lander: Lander;
  private readonly ledger: Ledger;
  private readonly watch: Watch;
  private readonly workload: Workload;
  private readonly staging: Staging;
  private readonly holding: Holding;
  private readonly unjudged: Unjudged;
  private readonly pace: Pace;
  /** The copy as this run found it, which is what a pin must keep. */
  private readonly snapshotBefore: number;
  /** The marks that pins and sums already take in. */
  private readonly passed = new Set<string>();
  private isOverruled = false;

  constructor(private readonly given: Circumstances) {
    const { mirror, store, remote, prospect, found, takenAt, landed, meter } = given;
    const { guard: limits } = mirror.settings;
    this.ledger = new Ledger(store.layout);
    this.watch = new Watch(
      store,
      this.ledger,
      prospect.plan,
      { limits, isWatched: prospect.isWatched },
      meter,
    );
    this.workload = new Workload(prospect, found, mirror, given.accept);
    this.staging = new Staging(store.layout);
    const local = { carries: this.workload.carries, folders: this.workload.carriedFolders, mend: found };
    this.lander = new Lander(mirror, store, this.staging, prospect, local, takenAt, landed, meter);
    this.holding = new Holding(store, this.ledger, prospect.plan, prospect.scan, this.watch);
    const { replacements } = this.workload;
    this.unjudged = new Unjudged(replacements, prospect, this.watch, store.layout.current, meter);
    this.pace = new Pace(meter, remote.computer !== undefined);
    this.snapshotBefore = store.catalog.head()?.number ?? 0;
  }

  /** Resolves with the hold, if the guard stopped it. */
  async go(): Promise<Hold | undefined> {
    const { mirror, store, remote, prospect, accept, meter } = this.given;
    const { watch, workload, holding } = this;

    if (this.objects()) return holding.hold();
    if (!accept) {
      if (!(await holding.mayLift(remote))) return holding.hold();
      await watch.sample(remote);
      if (this.objects()) return holding.hold();
    }

    const total = await makeRoom(mirror, store, this.staging, workload.sizes(), prospect, meter);
    this.given.onDue(total.bytes);
    meter.begin('copying', total);
    if (this.unjudged.isEmpty) this.pass();
    if (!(await this.takeAll())) return holding.hold();
    await this.commit(true);
    await prospect.seed?.retire(store);
    this.staging.discardLeftovers();
    return undefined;
  }

  /** False if the guard objects. */
  private async takeAll(): Promise<boolean> {
    const { lander, pace } = this;
    let rank = 0;
    // A run of new files is asked for while the one before is still crossing, so that the line never rests.
    let crossing: Promise<boolean> | undefined;
    let taking: Promise<boolean> | undefined;
    try {
      for (const run of pace.runs(this.workload.tasks())) {
        const isPlain = this.isPlain(run);
        const mayFollow = isPlain && run[0]?.rank === rank && !lander.isDueBefore(2 * pace.secondsFor(run));
        if (!mayFollow) await crossing;
        if (!mayFollow && this.shouldLandBefore(run, rank)) {
          if (!(await this.clearTheWay())) return false;
          await this.commit(false);
        }
        rank = run[0]?.rank ?? rank;
        taking = this.take(run.filter((task) => !task.pair || this.unjudged.has(task)));
        taking.catch(() => undefined);
        await crossing;
        crossing = isPlain ? taking : undefined;
        if (!isPlain && !(await taking)) return false;
      }
      await crossing;
      return true;
    } finally {
      await Promise.allSettled([taking]);
    }
  }

  /** One request fetches it, and the guard has nothing to say of it. */
  private isPlain(run: Task[]): boolean {
    const { remote, prospect } = this.given;
    const canQueue = remote.computer !== undefined && !prospect.seed && this.pace.isMeasured;
    return canQueue && run.every(({ pair, basis }) => !pair && !basis);
  }

  private objects(): boolean {
    const { accept, unforeseen } = this.given;
    return accept ? this.watch.objectsAmong(unforeseen) : this.watch.objects() || this.holding.causeLingers();
  }

  private shouldLandBefore(run: Task[], lastRank: number): boolean {
    const { lander, pace } = this;
    if (lander.isEmpty) return false;
    const secondsLeft = (this.given.meter.left?.bytes ?? 0) / pace.rate;
    if (run[0]?.rank !== lastRank && secondsLeft > WORTH_A_BATCH_SECONDS) return true;
    return lander.isDueBefore(pace.secondsFor(run));
  }

  /** Fetches, out of turn, what the guard must see before anything lands. False if it then objects. */
  private async clearTheWay(): Promise<boolean> {
    const { store, remote, accept } = this.given;
    for (;;) {
      // One file that is still as it was would renew a hold.
      const awaited = store.state.hold && !accept ? this.unjudged.all : await this.unjudged.inTheWay(remote);
      const [run] = this.pace.runs(awaited);
      if (!run) return true;
      if (!(await this.take(run))) return false;
    }
  }

  /** Stages tasks and shows them to the guard. False if it objects. */
  private async take(tasks: Task[]): Promise<boolean> {
    if (tasks.length === 0) return true;
    const staged = await this.pace.timing(() => this.stage(tasks));
    const entries = new Map(staged.map(({ task, entry }) => [task, entry]));
    const pairs = tasks.flatMap((task) => (task.pair ? [{ pair: task.pair, entry: entries.get(task) }] : []));
    if (pairs.length > 0) await this.watch.inspect(pairs);
    for (const { task, entry } of staged) if (!task.mends) this.ledger.forgive(task.file.path, hashOf(entry));
    if (pairs.length === 0) return true;
    for (const task of tasks) this.unjudged.settle(task);
    if (this.objects()) return false;
    if (this.unjudged.isEmpty) this.pass();
    return true;
  }

  private async stage(tasks: Task[]): Promise<{ task: Task; entry: FileEntry }[]> {
    const { store, remote, prospect, meter } = this.given;
    const fetcher = new Fetcher(store, this.staging, remote, meter);
    const fetch = fetcher.stage.bind(fetcher);
    const outcomes = await (prospect.seed?.stage(tasks, this.staging, fetch) ?? fetch(tasks));
    return tasks.flatMap((task) => {
      const entry = outcomes.get(task);
      if (typeof entry === 'object') {
        this.lander.add(task, entry);
        return [{ task, entry }];
      }
      if (entry === 'vanished') this.given.onVanished();
      if (entry && entry !== 'vanished' && !task.offline) prospect.unread.set(task.file.path, entry);
      return [];
    });
  }

  /** What has been seen has passed. Pins and sums are written before the commit, so that a kill cannot skip them. */
  private pass(): void {
    const { mirror, store, prospect, accept } = this.given;
    const { ledger, watch, passed, snapshotBefore: snapshot } = this;
    refuseIfPaused(mirror);
    const keyOf = ({ sign, path }: Mark): string => `${sign} ${path}`;
    const marks = [...filtered(watch.marks, (mark) => !passed.has(keyOf(mark)))];
    for (const mark of marks) passed.add(keyOf(mark));
    const [overruled] = accept && !this.isOverruled ? watch.findings() : [];
    this.isOverruled ||= overruled !== undefined;
    if (overruled)
      store.update({
        pins: withPin(store.state.pins, {
          snapshot,
          reason: overruled.message,
          until: pinExpiry(),
          by: 'hold',
        }),
      });
    else if (!this.isOverruled) pinIfUneasy(store, prospect.plan, marks, snapshot);
    if (accept) ledger.startAfresh();
    else ledger.add(marks);
  }

  private async commit(last: boolean): Promise<void> {
    const { store, accept } = this.given;
    this.pass();
    if (store.state.hold && (last || !accept)) release(store, this.ledger);
    this.ledger.save();
    await this.lander.commit(last);
  }
}
