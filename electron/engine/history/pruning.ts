// Drops snapshots, and then the versions that only they needed. In that order, a kill leaves only spare files.
import { hasCode } from '#shared/errors.ts';
import { firstWhere, sum } from '../collections.ts';
import { disk } from '../disk/disk.ts';
import { livePins } from '../guard/pins.ts';
import type { Hash } from '../hash.ts';
import type { Meter } from '../meter.ts';
import type { Mirror } from '../mirror/mirror.ts';
import { catchUp, checkAgreement, draftRecord, nextRecordNumber, publishRecord } from '../store/books.ts';
import { baseOf, type StoredVersion, storedVersions } from '../store/history.ts';
import type { Snapshot } from '../store/snapshot.ts';
import type { Store } from '../store/store.ts';
import { excuser, neededVersions } from './needs.ts';
import { retained } from './retention.ts';

const DEFAULT_FLOOR = { share: 0.05, bytes: 5 * 2 ** 30 };

/** How far the free space would be under its floor after `coming` more bytes. */
export function belowFloor({ layout, settings }: Mirror, coming: number): number {
  const { free, total } = disk.space(layout.root);
  return (
    (settings.retention.freeBytes ?? Math.min(DEFAULT_FLOOR.bytes, total * DEFAULT_FLOOR.share)) +
    coming -
    free
  );
}

export class Pruning {
  readonly all: Snapshot[];
  kept: Snapshot[];
  private readonly pinned: Set<number>;
  private readonly stored: (StoredVersion & { base: Hash | null | undefined })[];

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
    const { catalog, state } = this.store;
    const stored = new Set(this.stored.map(({ hash }) => hash));
    const needed = new Set(neededVersions(catalog, snapshots, state.freed, stored).keys());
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

  /**
   * Returns false, having dropped nothing, if a version that is needed has lost its index. Nothing then says which
   * file it is read from, and a fault that passes must not cost that file, so the mirror is marked damaged.
   */
  async apply(meter: Meter): Promise<boolean> {
    const { layout, catalog } = this.store;
    const spare = new Set(this.spare(this.kept));
    const plain = new Set(this.stored.flatMap(({ hash, packed }) => (packed ? [] : hash)));
    const damage = this.stored.filter(
      (version) => version.base === undefined && !spare.has(version) && !plain.has(version.hash),
    ).length;
    if (damage > 0) {
      this.store.update({ damage });
      return false;
    }
    // Packed ones first, so that none is ever left without its base.
    const queue = [...spare].sort((a, b) => Number(a.packed) - Number(b.packed));
    if (this.kept.length < this.all.length) this.recordDrop(queue);
    for (const { path } of queue.reverse()) {
      await meter.breathe();
      disk.unlink(path);
    }
    catchUp(layout, catalog);
    if (this.store.state.lost.length > 0) this.keepLost([]);
    return true;
  }

  /** On a disk too full even to record the drop, versions from the end of `queue` go first, until it fits. */
  private recordDrop(queue: StoredVersion[]): void {
    const { store, all, kept } = this;
    const numbers = new Set(kept.map((snapshot) => snapshot.number));
    const dropped = all.map((snapshot) => snapshot.number).filter((number) => !numbers.has(number));
    for (let batch = 1; ; batch *= 2) {
      try {
        this.keepLost(store.state.lost);
        draftRecord(store.layout, { checkpoint: false, snapshots: kept.slice(-1), dropped }, []);
        return publishRecord(store.layout, nextRecordNumber(store.layout, store.catalog));
      } catch (error) {
        if (!hasCode(error, 'disk-full') || queue.length === 0) throw error;
        for (const { path } of queue.splice(-batch).reverse()) disk.unlink(path);
      }
    }
  }

  /** Lists the missing versions that nothing else will excuse: a dropped snapshot may be all that calls one scratch. */
  private keepLost(also: Hash[]): void {
    const { store, all, kept } = this;
    const [before, after] = [excuser(all, store.state), excuser(kept, { lost: [] })];
    const needs = [...neededVersions(store.catalog, kept, store.state.freed)];
    const lost = new Set(also);
    for (const [hash, need] of needs) if (before(need) && !after(need)) lost.add(hash);
    const known = store.state.lost;
    if (lost.size !== known.length || known.some((hash) => !lost.has(hash)))
      store.update({ lost: [...lost] });
  }
}
