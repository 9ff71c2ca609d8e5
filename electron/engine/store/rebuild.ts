import { isDeepStrictEqual } from 'node:util';
import { hasCode, LifeboatError } from '#shared/errors.ts';
import {
  catalogForWriting,
  catalogFromRecords,
  removeCatalog,
  storedCatalog,
  writeCheckpoint,
} from './books.ts';
import type { Catalog } from './catalog.ts';
import type { Layout } from './layout.ts';
import { liveRecords, readHeader, readTrees, recordPath } from './records.ts';
import type { Snapshot } from './snapshot.ts';

/** Undefined where the catalog is damaged. */
export function ifReadable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'store-damaged')) return undefined;
    throw error;
  }
}

/** Whether the records alone hold everything, up to the record numbered `newest`. */
export function areRecordsSound(layout: Layout, newest: number): boolean {
  const { numbers, complete } = liveRecords(layout);
  const intact = numbers.every((number) => readTrees(recordPath(layout, number), () => undefined));
  return complete && intact && (numbers.at(-1) ?? 0) >= newest;
}

/** The snapshots as the records list them. */
function recordedSnapshots(layout: Layout): Snapshot[] {
  const snapshots = new Map<number, Snapshot>();
  for (const number of liveRecords(layout).numbers) {
    const header = readHeader(recordPath(layout, number));
    for (const dropped of header?.dropped ?? []) snapshots.delete(dropped);
    for (const snapshot of header?.snapshots ?? []) snapshots.set(snapshot.number, snapshot);
  }
  return [...snapshots.values()];
}

/** Throws unless the catalog and the records list the same snapshots. Check before deleting on the catalog's word. */
export function checkAgreement(layout: Layout, catalog: Catalog): void {
  if (isDeepStrictEqual(catalog.snapshots(), recordedSnapshots(layout))) return;
  throw new LifeboatError('store-damaged', 'The catalog and the records disagree; run verify --repair.');
}

/** Writes the records and the catalog afresh, from whatever either of them still holds. */
export function rebuildBooks(layout: Layout): void {
  const stored = storedCatalog(layout);
  try {
    if (!areRecordsSound(layout, stored?.applied() ?? 0)) {
      const merged = catalogFromRecords(layout);
      try {
        const behind = (stored?.applied() ?? 0) < merged.applied();
        const known = new Set(merged.snapshots().map((snapshot) => snapshot.number));
        const listed = ifReadable(() => stored?.snapshots());
        for (const snapshot of listed ?? [])
          if (!behind || !known.has(snapshot.number)) merged.addSnapshot(snapshot);
        // A catalog that is up to date also knows which snapshots were dropped in a record that is now lost.
        for (const { number } of listed ?? []) known.delete(number);
        if (listed && !behind) for (const number of known) merged.dropSnapshot(number);
        const bodyOf = (id: string): Buffer | undefined =>
          ifReadable(() => merged.body(id)) ?? ifReadable(() => stored?.body(id));
        writeCheckpoint(layout, merged, bodyOf, stored?.applied());
      } finally {
        merged.close();
      }
    }
  } finally {
    stored?.close();
  }
  removeCatalog(layout);
  catalogForWriting(layout).close();
}
