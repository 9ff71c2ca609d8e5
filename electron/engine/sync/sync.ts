import { hasCode, toFailure } from '#shared/errors.ts';
import type { Hold } from '#shared/guard.ts';
import type { SyncReport } from '#shared/reports.ts';
import { BaseRecorder } from '../bases/recorder.ts';
import { dropExpiredBases } from '../bases/thinning.ts';
import type { Context } from '../context.ts';
import { sweepScratch } from '../drill/scratch.ts';
import { reportedAfter } from '../fleet/after-run.ts';
import { Consent } from '../guard/consent.ts';
import { noticeQuiet } from '../guard/notices.ts';
import { pruneIfDue } from '../history/prune.ts';
import { refusePlainDisk } from '../host/requirement.ts';
import { Meter } from '../meter.ts';
import { loadMirror, type Mirror } from '../mirror/mirror.ts';
import { writeReadme } from '../mirror/readme.ts';
import { withHeartbeat } from '../notify/heartbeat.ts';
import { refuseOwnLimit } from '../policy/enforce.ts';
import { type Prospect, prospect, scanSource } from '../prospect/prospect.ts';
import { Patience } from '../reach/patience.ts';
import { withSource } from '../reach/reach.ts';
import { readySeed } from '../seed/intake.ts';
import { putBackTaken } from '../seed/taken.ts';
import { writeInBackground } from '../store/background.ts';
import { giveBackRoom } from '../store/leftovers.ts';
import { logRun } from '../store/log.ts';
import { dropListing } from '../store/saved-listing.ts';
import { snapshotId } from '../store/snapshot.ts';
import { EXAMPLES, type State, type Stint } from '../store/state.ts';
import { Store } from '../store/store.ts';
import type { Survey } from '../store/survey.ts';
import { isoTime } from '../time.ts';
import { display } from '../tree/names.ts';
import { fallingBehind, noticeBacklog, withStint } from './backlog.ts';
import { Landed, refuseIfPaused } from './lander.ts';
import { ListingMemory } from './listing-memory.ts';
import { checkCopy, countUnmended } from './local.ts';
import { notesOn } from './notes.ts';
import { dropUnwantedLeftovers, refuseIfEmptied } from './room.ts';
import { Run } from './run.ts';

export interface SyncOptions {
  /** Take whatever the server holds, and start the guard's sums afresh. */
  accept?: boolean | undefined;
  hostKey?: string | undefined;
  /** Nobody asked for it, so it gives way to any other writer, and then rejects with `busy`. */
  background?: boolean | undefined;
  /** How long to go on with no progress. With 0, a dropped link is not connected again. */
  patienceMs?: number | undefined;
}

interface Pass {
  seen: Prospect;
  transport: SyncReport['transport'];
  hold: Hold | null;
}

class Sync {
  /** What has been learned so far. It is recorded however the run ends. */
  private readonly learned: Partial<State> = {};
  private readonly landed = new Landed();
  private readonly consent = new Consent();
  /** The check of `current/`, until a run has used it. */
  private checking: Promise<Survey> | undefined;
  private confined: boolean | undefined;
  private backlog: Pick<Stint, 'at' | 'due'> | undefined;

  constructor(
    private readonly mirror: Mirror,
    private readonly store: Store,
    private readonly options: SyncOptions,
    private readonly context: Context,
    private readonly meter: Meter,
  ) {}

  async recorded(): Promise<SyncReport> {
    const { store, meter } = this;
    const at = isoTime();
    const failedBefore = store.state.lastSync?.failures ?? 0;
    try {
      const { report, mirrored } = await store.healing(() => this.attempt());
      const { outcome, transport, wireBytes, snapshot, changes, changedBytes, files, bytes, seconds } =
        report;
      const lastSync = { at, outcome, transport, wireBytes };
      // The log comes first: a run that cannot write it has failed, and must not make the mirror younger.
      logRun(store.layout, {
        job: 'sync',
        ...lastSync,
        snapshot,
        changes,
        changedBytes,
        files,
        bytes,
        seconds,
      });
      if (outcome !== 'held') {
        const asOf =
          mirrored.mirroredAt ?? `${at}, except for ${report.unread.length} paths that could not be read`;
        writeReadme(this.mirror, asOf);
      }
      store.update({
        ...this.learned,
        ...mirrored,
        lastSync: { ...lastSync, endedAt: isoTime(), confined: this.confined },
      });
      if (outcome !== 'held')
        await store.healing(() => pruneIfDue(this.mirror, store, snapshot !== null, meter));
      return report;
    } catch (error) {
      const lastSync = {
        at,
        outcome: 'failed',
        wireBytes: meter.wireBytes(),
        error: toFailure(error),
      } as const;
      const cancelled = hasCode(error, 'cancelled', 'waiting');
      this.learnStint(false);
      const ending = { endedAt: isoTime(), failures: cancelled ? 0 : failedBefore + 1 };
      // Giving way is no failure, and a run that the service's end cut short is still due when it starts again.
      const counts = !(cancelled && this.options.background);
      for (const record of [
        () => putBackTaken(store.layout),
        () => hasCode(error, 'disk-full') && giveBackRoom(store.layout),
        () => store.update({ ...this.learned, ...(counts && { lastSync: { ...lastSync, ...ending } }) }),
        () => counts && logRun(store.layout, { job: 'sync', ...lastSync }),
      ]) {
        try {
          record();
        } catch {
          // The first failure is the one to report.
        }
      }
      throw error;
    }
  }

  private checkCopy(): Promise<Survey> {
    const checking = checkCopy(this.store, this.meter).then((found) => {
      this.learned.unmended = countUnmended(found);
      return found;
    });
    // It is awaited only once the server has answered.
    checking.catch(() => undefined);
    return checking;
  }

  private noteBacklog(due: number): void {
    if (this.backlog) return;
    this.backlog = { at: Date.now(), due };
    noticeBacklog(this.store, fallingBehind(this.store.state.stints ?? [], this.backlog));
  }

  private learnStint(finished: boolean): void {
    const { backlog, store } = this;
    if (!backlog) return;
    const seconds = (Date.now() - backlog.at) / 1000;
    const stints = withStint(store.state.stints ?? [], { ...backlog, seconds, finished });
    this.learned.stints = stints.length > 0 ? stints : undefined;
  }

  /** Each connection scans and plans afresh, on top of whatever the ones before it landed or staged. */
  private async overLink(listing: ListingMemory, bases: BaseRecorder): Promise<Pass> {
    const { mirror, store, meter, landed } = this;
    const { accept = false, hostKey, patienceMs } = this.options;
    const route = { ...mirror, hostKey, commands: { open: false } };
    /** Held, and then stopped while recording the server: what else fails on the way out must not hide the hold. */
    let cutShort: Pass | undefined;
    const work = new Patience(this.context, meter, patienceMs).carry(async (context, connected) => {
      await meter.excuse(readySeed(mirror, accept, meter));
      const checking = (this.checking ??= this.checkCopy());
      // A command before the sync may freeze the source, and what the scan then reads is as old as that.
      const frozenAt = mirror.registration.beforeSync ? isoTime() : undefined;
      return withSource(route, context, meter, async (remote) => {
        connected();
        this.confined = remote.isConfined;
        const sighting = await scanSource(
          mirror,
          store,
          listing.scanner(remote, frozenAt ?? isoTime()),
          meter,
        );
        const [seen, found] = await Promise.all([
          prospect(store, sighting, remote, accept, meter, bases.recalling(remote)),
          checking,
        ]);
        this.checking = undefined;
        const run = new Run({
          ...{ mirror, store, remote, found, accept, landed, meter },
          prospect: seen,
          unforeseen: accept ? this.consent.unforeseenIn(seen.plan) : new Set(),
          takenAt: listing.takenAt,
          onDue: (bytes) => this.noteBacklog(bytes),
          onVanished: () => listing.fileVanished(),
        });
        if (!accept) refuseIfEmptied(store, seen.plan);
        dropUnwantedLeftovers(store, seen.plan, found);
        const held = await run.go();
        const hold = held ? await bases.record(held, seen, remote, listing.takenAt) : null;
        const pass = { seen, transport: remote.transport, hold };
        if (hold?.baseFault) cutShort = pass;
        return pass;
      });
    });
    try {
      return await work;
    } catch (error) {
      if (cutShort && store.state.hold) return cutShort;
      throw error;
    } finally {
      await this.checking?.catch(() => undefined);
      this.checking = undefined;
    }
  }

  private async attempt(): Promise<{ report: SyncReport; mirrored: Partial<State> }> {
    const { mirror, store, meter, learned, landed } = this;
    await refusePlainDisk(this.context.home, mirror.registration.folder);
    const bases = new BaseRecorder(store, meter);
    const isRemade = Boolean(mirror.registration.beforeSync);
    const listing = new ListingMemory(store.layout, meter, isRemade, bases.lastSeen);
    const { seen, transport, hold } = await this.overLink(listing, bases);
    dropListing(store.layout);
    dropExpiredBases(store.layout, store.state);
    this.learnStint(!hold);

    const unread = hold ? [] : [...seen.unread].map(([path, cause]) => ({ path: display(path), cause }));
    const mirrored: Partial<State> = {};
    if (!hold) {
      const { clock, volumes } = seen.scan;
      const inDoubt = learned.unmended || landed.missing;
      const unmended = inDoubt ? countUnmended(await checkCopy(store, meter)) : 0;
      Object.assign(learned, {
        unmended,
        unreadCount: unread.length,
        unread: unread.slice(0, EXAMPLES),
        rotted: seen.rotted,
        clock,
        volumes,
      });
      if (unread.length + unmended === 0) mirrored.mirroredAt = listing.takenAt;
      noticeQuiet(store, landed.snapshot !== undefined);
    }
    const { files, bytes } = store.root.tree;
    const report: SyncReport = {
      name: mirror.name,
      outcome: hold ? 'held' : mirrored.mirroredAt ? 'synced' : 'incomplete',
      transport,
      snapshot: landed.snapshot === undefined ? null : snapshotId(landed.snapshot),
      changes: landed.changes,
      changedBytes: hold ? 0 : landed.changedBytes,
      wireBytes: meter.wireBytes(),
      files,
      bytes,
      seconds: meter.seconds,
      unread,
      notes: hold ? [] : notesOn(seen),
      setAside: [...store.setAside, ...landed.setAside].map(display),
      notices: store.notices,
      hold,
    };
    return { report, mirrored };
  }
}

export function syncMirror(name: string, options: SyncOptions, context: Context): Promise<SyncReport> {
  return reportedAfter(context, () => syncNamed(name, options, context));
}

async function syncNamed(name: string, options: SyncOptions, context: Context): Promise<SyncReport> {
  const mirror = loadMirror(context.home, name);
  refuseIfPaused(mirror);
  refuseOwnLimit(context.home, name, context.limit);
  await sweepScratch(context.home, mirror);
  return withHeartbeat(await syncLocked(mirror, options, context), mirror.registration.heartbeat, context);
}

function syncLocked(mirror: Mirror, options: SyncOptions, context: Context): Promise<SyncReport> {
  if (options.background) {
    return writeInBackground(mirror, context, (store, meter, yielding) =>
      new Sync(mirror, store, options, yielding, meter).recorded(),
    );
  }
  return Meter.during(context, (meter) =>
    Store.write(mirror, (store) => new Sync(mirror, store, options, context, meter).recorded()),
  );
}
