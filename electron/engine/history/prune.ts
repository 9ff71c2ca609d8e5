// Drops snapshots, and then the versions that only they needed. In that order, a kill leaves only spare files.
import { hasCode } from '#shared/errors.ts';
import { plural } from '#shared/format.ts';
import { firstWhere, sum } from '../collections.ts';
import { disk } from '../disk/disk.ts';
import { removeAll } from '../disk/files.ts';
import { livePins } from '../guard/pins.ts';
import type { Hash } from '../hash.ts';
import type { Meter } from '../meter.ts';
import type { Mirror } from '../mirror/mirror.ts';
import { catchUp, draftRecord, nextRecordNumber, publishRecord, writeCheckpoint } from '../store/books.ts';
import { baseOf, type StoredVersion, storedVersions } from '../store/history.ts';
import { checkAgreement } from '../store/rebuild.ts';
import type { Snapshot } from '../store/snapshot.ts';
import type { Store } from '../store/store.ts';
import { DAY_MS, isoTime } from '../time.ts';
import { excuser, neededVersions } from './needs.ts';
import { retained } from './retention.ts';

const DEFAULT_FLOOR = { share: 0.05, bytes: 5 * 2 ** 30 };

export function whyNotPrune({ state }: Store): 'held' | 'damaged' | null {
  return state.hold ? 'held' : state.damage + state.unmended > 0 ? 'damaged' : null;
}

/** How far the free space would be under its floor after `coming` more bytes. */
function belowFloor({ layout, settings }: Mirror, coming: number): number {
  const { free, total } = disk.space(layout.root);
  return (
    (settings.retention.freeBytes ?? Math.min(DEFAULT_FLOOR.bytes, total * DEFAULT_FLOOR.share)) +
    coming -
    free
  );
}

class Pruning {
  readonly all: Snapshot[];
  kept: Snapshot[];
  private readonly pinned: Set<number>;
  private readonly stored: (StoredVersion & { base: Hash | undefined })[];

  constructor(
    private readonly mirror: Mirror,
    private readonly store: Store,
  ) {
    checkAgreement(store.layout, store.catalog);
    this.all = store.catalog.snapshots();
    this.pinned = new Set(livePins(store.state.pins).map((pin) => pin.snapshot));
    this.kept = retained(this.all, this.pinned, mirror.settings.retention, Date.now());
    this.stored = [...storedVersions(store.layout)].map((version) => ({ ...version, base: baseOf(version) }));
  }

  /** The stored versions that `snapshots` can do without. */
  spare(snapshots: Snapshot[]): StoredVersion[] {
    const needed = new Set(neededVersions(this.store.catalog, snapshots, this.store.state.freed).keys());
    for (const { hash, base } of this.stored) if (base && needed.has(hash)) needed.add(base);
    return this.stored.filter(({ hash }) => !needed.has(hash));
  }

  /** The snapshots that are left once the oldest `count` that may go have gone. */
  without(count: number): Snapshot[] {
    const droppable = this.kept.slice(0, -1).filter(({ number }) => !this.pinned.has(number));
    const dropped = new Set(droppable.slice(0, count));
    return this.kept.filter((snapshot) => !dropped.has(snapshot));
  }

  /** What dropping the oldest `count` would free, with what the calendar frees. */
  freedBy(count: number): number {
    return sum(this.spare(this.without(count)), (version) => version.size);
  }

  /** Drops as few more as meet the floor and the cap. If none would do, it drops only those that free something. */
  shorten(coming: number): number {
    const { maxBytes } = this.mirror.settings.retention;
    const overCap = sum(this.stored, (version) => version.size) - (maxBytes ?? Infinity);
    const excess = Math.max(overCap, belowFloor(this.mirror, coming));
    if (excess <= 0) return 0;
    const goal = Math.min(excess, this.freedBy(Infinity));
    const before = this.kept.length;
    this.kept = this.without(firstWhere([...this.kept.keys()], (count) => this.freedBy(count) >= goal));
    return before - this.kept.length;
  }

  async apply(meter: Meter): Promise<void> {
    const { store, all, kept } = this;
    const { layout, catalog } = store;
    const spare = this.spare(kept);
    if (kept.length < all.length) {
      this.rememberScratch();
      const numbers = new Set(kept.map((snapshot) => snapshot.number));
      const dropped = all.map((snapshot) => snapshot.number).filter((number) => !numbers.has(number));
      draftRecord(layout, { checkpoint: false, snapshots: kept.slice(-1), dropped }, []);
      publishRecord(layout, nextRecordNumber(layout, catalog));
    }
    // Packed ones first, so that none is ever left without its base.
    for (const { path } of spare.sort((a, b) => Number(b.packed) - Number(a.packed))) {
      await meter.breathe();
      disk.unlink(path);
    }
    catchUp(layout, catalog);
  }

  /** A dropped snapshot may be the only one that says a missing version was scratch. */
  private rememberScratch(): void {
    const { store, all, kept } = this;
    const [before, after] = [excuser(all, store.state), excuser(kept, { lost: [] })];
    const needs = [...neededVersions(store.catalog, kept, store.state.freed)];
    const lost = needs.filter(([, need]) => before(need) && !after(need)).map(([hash]) => hash);
    if (lost.length + store.state.lost.length > 0) store.update({ lost });
  }
}

function noticeShortening(store: Store, count: number): void {
  if (count === 0) return;
  const notices = store.state.notices.filter((notice) => notice.kind !== 'history-shortened');
  store.update({ notices });
  store.notify(
    'history-shortened',
    `To stay within its space, history lost its oldest ${plural(count, 'snapshot')} early.`,
  );
}

/** Returns the numbers of the snapshots that it dropped. */
export async function prune(mirror: Mirror, store: Store, meter: Meter): Promise<number[]> {
  const pruning = new Pruning(mirror, store);
  const shortened = pruning.shorten(0);
  await pruning.apply(meter);
  noticeShortening(store, shortened);
  const dropped = pruning.all
    .filter((snapshot) => !pruning.kept.includes(snapshot))
    .map(({ number }) => number);
  try {
    if (dropped.length > 0) writeCheckpoint(store.layout, store.catalog);
    catchUp(store.layout, store.catalog);
  } catch (error) {
    // Shrinking the books takes room first. It can wait.
    if (!hasCode(error, 'disk-full')) throw error;
    removeAll(store.layout.draftRecord);
  }
  store.update({ prunedAt: isoTime(), pins: livePins(store.state.pins) });
  return dropped;
}

/** After a sync: once a day, and whenever space is short. It never packs. */
export async function pruneIfDue(
  mirror: Mirror,
  store: Store,
  changed: boolean,
  meter: Meter,
): Promise<void> {
  const since = Date.now() - Date.parse(store.state.prunedAt ?? mirror.identity.createdAt);
  const cramped = changed && (mirror.settings.retention.maxBytes !== null || belowFloor(mirror, 0) > 0);
  if (whyNotPrune(store) || (Math.abs(since) < DAY_MS && !cramped)) return;
  meter.begin('pruning');
  await prune(mirror, store, meter);
}

/** Makes room for `coming` bytes from history, unless even all of it would not do. Returns what is still lacking. */
export async function freeUp(mirror: Mirror, store: Store, coming: number, meter: Meter): Promise<number> {
  const lacking = (): number => Math.max(0, coming - disk.space(mirror.layout.root).free);
  if (belowFloor(mirror, coming) <= 0 || whyNotPrune(store)) return lacking();
  const pruning = new Pruning(mirror, store);
  if (pruning.freedBy(Infinity) < lacking()) return lacking();
  const shortened = pruning.shorten(coming);
  await pruning.apply(meter);
  noticeShortening(store, shortened);
  return lacking();
}
