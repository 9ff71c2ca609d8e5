// The write order: data, flush, journal, renames, snapshot. Before the journal nothing has happened; after it,
// everything will, whether this process lives or not.
import type { ChangeCounts } from '#shared/reports.ts';
import { flushAll } from '../disk/flush.ts';
import type { Meter } from '../meter.ts';
import { isoTime } from '../time.ts';
import type { BytePath } from '../tree/names.ts';
import type { Drafts } from '../tree/trees.ts';
import { draftRecord, nextRecordNumber, treesUnder } from './books.ts';
import { writeJournal } from './journal.ts';
import { reportLosses } from './losses.ts';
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
  reportLosses(store, prepared.lost);
  await flushAll(layout.root, prepared.unflushed);
  const journal = { record, setAside: isoTime().replaceAll(':', '-') as BytePath, clearances, touches };
  writeJournal(layout, journal);
  const { setAside, lost, uncarried } = await replay(layout, journal);
  reportLosses(store, lost);
  store.catchUp();
  return {
    added: snapshot?.number === headNumber ? undefined : snapshot?.number,
    changes: counts,
    setAside,
    missing: prepared.uncarried + uncarried,
  };
}
