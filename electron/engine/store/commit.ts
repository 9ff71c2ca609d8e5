// The write order: data, flush, journal, renames, snapshot. Before the journal nothing has happened; after it,
// everything will, whether this process lives or not.
import { plural } from '#shared/format.ts';
import type { ChangeCounts } from '#shared/reports.ts';
import { flushAll } from '../disk/flush.ts';
import type { Meter } from '../meter.ts';
import { isoTime } from '../time.ts';
import { hashOf } from '../tree/entry.ts';
import { type BytePath, display } from '../tree/names.ts';
import type { Drafts } from '../tree/trees.ts';
import { catchUp, draftRecord, nextRecordNumber, treesUnder } from './books.ts';
import { writeJournal } from './journal.ts';
import { isLitter } from './litter.ts';
import { Preparation, type Step } from './prepare.ts';
import { replay } from './replay.ts';
import type { Snapshot } from './snapshot.ts';
import type { Staging } from './staging.ts';
import type { Store } from './store.ts';

export type SnapshotDetails = Omit<Snapshot, 'number' | 'top' | 'files' | 'bytes' | 'changes'>;

export interface Committed {
  /** The number of the snapshot that was added. */
  added: number | undefined;
  changes: ChangeCounts;
  setAside: BytePath[];
  /** Files that the snapshot has and `current/` does not. */
  missing: number;
}

/** A change of stamps alone, or a partial snapshot found whole, amends the newest snapshot rather than adding one. */
function snapshotFor(
  store: Store,
  step: Step & { trees: Drafts },
  prepared: Preparation,
  details: SnapshotDetails,
): Snapshot | undefined {
  const head = store.catalog.head();
  const top = step.trees.write([step.after]).id;
  if (head && !prepared.changed) {
    const partial = head.partial && details.partial;
    return top === head.top && partial === head.partial ? undefined : { ...head, top, partial };
  }
  const { files, bytes } = step.after.tree;
  return { ...details, number: (head?.number ?? 0) + 1, top, files, bytes, changes: prepared.counts };
}

function reportLosses(store: Store, { lost }: Preparation): void {
  const change = { lost: [...new Set([...store.state.lost, ...lost.map(({ entry }) => hashOf(entry))])] };
  const named = lost.filter(({ path }) => !isLitter(path));
  if (named[0]) {
    const files = `${plural(named.length, 'file')}, such as ${display(named[0].path)}`;
    const message = `History lacks the last version of ${files}: it was edited or removed in current/ before the server's change arrived.`;
    store.notify('version-lost', message, change);
  } else if (lost.length > 0) store.update(change);
}

/** `details` is undefined for a repair, which leaves the snapshots as they are. */
export async function commit(
  store: Store,
  staging: Staging,
  step: Step & { trees: Drafts },
  details: SnapshotDetails | undefined,
  meter: Meter,
): Promise<Committed> {
  const { layout, catalog } = store;
  const headNumber = catalog.head()?.number;
  const prepared = new Preparation(layout, store.traits, staging, step, meter);
  await prepared.run();
  const { clearances, touches, counts } = prepared;
  const snapshot = details && snapshotFor(store, step, prepared, details);
  if (!snapshot && touches.length === 0)
    return { added: undefined, changes: counts, setAside: [], missing: 0 };

  const record = snapshot ? nextRecordNumber(layout, catalog) : null;
  if (snapshot) {
    const trees = treesUnder([snapshot.top], (id) =>
      catalog.has(id) ? undefined : (step.trees.body(id) ?? catalog.body(id)),
    );
    draftRecord(layout, { checkpoint: record === 1, snapshots: [snapshot], dropped: [] }, trees);
  }
  reportLosses(store, prepared);
  await flushAll(layout.root, prepared.unflushed);
  const journal = { record, setAside: isoTime().replaceAll(':', '-') as BytePath, clearances, touches };
  writeJournal(layout, journal);
  const setAside = await replay(layout, journal);
  catchUp(layout, catalog);
  return {
    added: snapshot?.number === headNumber ? undefined : snapshot?.number,
    changes: counts,
    setAside,
    missing: prepared.uncarried,
  };
}
