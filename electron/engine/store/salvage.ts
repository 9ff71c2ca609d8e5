// Puts together whatever the records and a damaged catalog still hold between them.
import type { Hash } from '../hash.ts';
import { decodeTree, EMPTY_TREE, encodeTree } from '../tree/codec.ts';
import type { Entry, TreeRef } from '../tree/entry.ts';
import { type BytePath, display, join, ROOT } from '../tree/names.ts';
import { catalogFromRecords, ifReadable, storedCatalog } from './books.ts';
import type { Catalog } from './catalog.ts';
import type { Layout } from './layout.ts';
import { liveRecords, snapshotsAfter } from './records.ts';
import type { Snapshot } from './snapshot.ts';
import { EXAMPLES } from './state.ts';

class Salvage {
  private readonly whole = new Set([EMPTY_TREE.id]);

  constructor(
    private readonly merged: Catalog,
    private readonly stored: Catalog | undefined,
  ) {}

  /** A folder whose listing both have lost is emptied and named as unread. Undefined if that folder is the root. */
  snapshot(snapshot: Snapshot): Snapshot | undefined {
    const lost: BytePath[] = [];
    const [root] = this.mend(snapshot.top, ROOT, lost);
    if (root?.kind !== 'folder' || lost.includes(ROOT)) return undefined;
    if (lost.length === 0) return snapshot;
    const unread = [...lost.map(display), ...snapshot.unread].slice(0, EXAMPLES);
    return { ...snapshot, top: this.add([root]).id, files: root.tree.files, bytes: root.tree.bytes, unread };
  }

  private mend(id: Hash, path: BytePath, lost: BytePath[]): Entry[] {
    const recorded = ifReadable(() => this.merged.body(id));
    const body = recorded ?? ifReadable(() => this.stored?.body(id));
    if (!body) lost.push(path);
    else if (!recorded) this.merged.addTree({ id, body });
    const entries = body ? decodeTree(body) : [];
    for (const entry of entries) {
      if (entry.kind !== 'folder' || this.whole.has(entry.tree.id)) continue;
      const lostBefore = lost.length;
      const inside = this.mend(entry.tree.id, join(path, entry.name), lost);
      if (lost.length === lostBefore) this.whole.add(entry.tree.id);
      else entry.tree = this.add(inside);
    }
    return entries;
  }

  private add(entries: Entry[]): TreeRef {
    const { ref, body } = encodeTree(entries);
    this.merged.addTree({ id: ref.id, body });
    return ref;
  }
}

/** `doubtful` says that there may have been a newer one, of which no trace is left. */
function knownSnapshots(
  layout: Layout,
  stored: Catalog | undefined,
): { snapshots: Snapshot[]; doubtful: boolean } {
  const { records, newest, complete } = liveRecords(layout);
  if (complete && newest >= (stored?.applied() ?? 0))
    return { snapshots: snapshotsAfter([], records), doubtful: false };
  const listed = ifReadable(() => stored?.snapshots()) ?? [];
  // A sound catalog also knows which snapshots were dropped in a record that is now lost.
  const trusted = listed.length > 0 && ifReadable(() => stored?.passesOwnCheck());
  const applied = trusted ? (stored?.applied() ?? 0) : 0;
  const later = records.filter(({ number }) => number > applied);
  return {
    snapshots: snapshotsAfter(listed, later),
    doubtful: applied < newest && !records.at(-1)?.header,
  };
}

/** A private catalog in which every snapshot can be read. Nothing in the mirror is written. */
export function salvagedCatalog(layout: Layout): Catalog {
  const merged = catalogFromRecords(layout);
  const stored = storedCatalog(layout);
  try {
    const { snapshots, doubtful } = knownSnapshots(layout, stored);
    const salvage = new Salvage(merged, stored);
    const saved = snapshots.flatMap((snapshot) => salvage.snapshot(snapshot) ?? []);
    for (const { number } of merged.snapshots()) merged.dropSnapshot(number);
    for (const snapshot of saved) merged.addSnapshot(snapshot);
    const head = saved.at(-1);
    // It is no longer what the last sync saw, and must not pass for that.
    if (head && (doubtful || head !== snapshots.at(-1))) merged.addSnapshot({ ...head, partial: true });
    return merged;
  } catch (error) {
    merged.close();
    throw error;
  } finally {
    stored?.close();
  }
}
