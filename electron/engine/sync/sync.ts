import { hasCode, toFailure } from '#shared/errors.ts';
import type { SyncReport } from '#shared/reports.ts';
import type { Context } from '../context.ts';
import { noticeQuiet } from '../guard/notices.ts';
import { pruneIfDue } from '../history/prune.ts';
import { Meter } from '../meter.ts';
import { loadMirror, type Mirror } from '../mirror/mirror.ts';
import { withSource } from '../mirror/reach.ts';
import { writeReadme } from '../mirror/readme.ts';
import { writeInBackground } from '../store/background.ts';
import { withHeartbeat } from '../notify/heartbeat.ts';
import { giveBackRoom } from '../store/leftovers.ts';
import { logRun } from '../store/log.ts';
import { snapshotId } from '../store/snapshot.ts';
import { EXAMPLES, type State } from '../store/state.ts';
import { Store } from '../store/store.ts';
import { isoTime } from '../time.ts';
import { display } from '../tree/names.ts';
import { refuseIfPaused } from './lander.ts';
import { checkCopy, countUnmended } from './local.ts';
import { notesOn } from './notes.ts';
import { prospect, scanSource } from './prospect.ts';
import { dropUnwantedLeftovers } from './room.ts';
import { Run } from './run.ts';

export interface SyncOptions {
  /** Take whatever the server holds, and start the guard's sums afresh. */
  accept?: boolean | undefined;
  hostKey?: string | undefined;
  /** Nobody asked for it, so it gives way to any other writer, and then rejects with `busy`. */
  background?: boolean | undefined;
}

class Sync {
  /** What has been learned so far. It is recorded however the run ends. */
  private readonly learned: Partial<State> = {};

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
      store.update({ ...this.learned, ...mirrored, lastSync: { ...lastSync, endedAt: isoTime() } });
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
      const cancelled = hasCode(error, 'cancelled');
      const ending = { endedAt: isoTime(), failures: cancelled ? 0 : failedBefore + 1 };
      // Giving way is no failure, and a run that the service's end cut short is still due when it starts again.
      const counts = !(cancelled && this.options.background);
      for (const record of [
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

  private async attempt(): Promise<{ report: SyncReport; mirrored: Partial<State> }> {
    const { mirror, store, meter, learned } = this;
    const { accept = false, hostKey } = this.options;
    const checking = checkCopy(store, meter).then((found) => {
      learned.unmended = countUnmended(found);
      return found;
    });
    // Awaited below, and again at the end in case the connection failed first.
    const settled = checking.catch(() => undefined);
    // A command before the sync may freeze the source, and what the scan then reads is as old as that.
    const frozenAt = mirror.registration.beforeSync ? isoTime() : undefined;
    const work = withSource({ ...mirror, hostKey }, this.context, meter, async (remote) => {
      const takenAt = frozenAt ?? isoTime();
      const sighting = await scanSource(mirror, store, remote, meter);
      const [seen, found] = await Promise.all([prospect(store, sighting, remote, accept, meter), checking]);
      const run = new Run({ mirror, store, remote, prospect: seen, found, takenAt, accept, meter });
      dropUnwantedLeftovers(store, seen.plan, found);
      return { run, seen, takenAt, transport: remote.transport, hold: (await run.go()) ?? null };
    });
    const { run, seen, takenAt, transport, hold } = await work.finally(() => settled);

    const { lander } = run;
    const unread = hold ? [] : [...seen.unread].map(([path, cause]) => ({ path: display(path), cause }));
    const mirrored: Partial<State> = {};
    if (!hold) {
      const { clock, volumes } = seen.scan;
      const inDoubt = learned.unmended || lander.missing;
      const unmended = inDoubt ? countUnmended(await checkCopy(store, meter)) : 0;
      Object.assign(learned, {
        unmended,
        unreadCount: unread.length,
        unread: unread.slice(0, EXAMPLES),
        rotted: seen.rotted,
        clock,
        volumes,
      });
      if (unread.length + unmended === 0) mirrored.mirroredAt = takenAt;
      noticeQuiet(store, lander.snapshot !== undefined);
    }
    const { files, bytes } = store.root.tree;
    const report: SyncReport = {
      name: mirror.name,
      outcome: hold ? 'held' : mirrored.mirroredAt ? 'synced' : 'incomplete',
      transport,
      snapshot: lander.snapshot === undefined ? null : snapshotId(lander.snapshot),
      changes: lander.changes,
      changedBytes: hold ? 0 : run.changedBytes,
      wireBytes: meter.wireBytes(),
      files,
      bytes,
      seconds: meter.seconds,
      unread,
      notes: hold ? [] : notesOn(seen),
      setAside: [...store.setAside, ...lander.setAside].map(display),
      notices: store.notices,
      hold,
    };
    return { report, mirrored };
  }
}

export async function syncMirror(name: string, options: SyncOptions, context: Context): Promise<SyncReport> {
  const mirror = loadMirror(context.home, name);
  refuseIfPaused(mirror);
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
