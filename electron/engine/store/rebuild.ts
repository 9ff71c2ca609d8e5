import { catalogForWriting, removeCatalog, storedCatalog, writeCheckpoint } from './books.ts';
import type { Layout } from './layout.ts';
import { liveRecords, readTrees, recordPath } from './records.ts';
import { salvagedCatalog } from './salvage.ts';

/** Whether the records alone hold everything, up to the record numbered `expected`. */
export function areRecordsSound(layout: Layout, expected: number): boolean {
  const { records, newest, complete } = liveRecords(layout);
  const isIntact = ({ number }: { number: number }): boolean =>
    readTrees(recordPath(layout, number), () => undefined);
  return complete && newest >= expected && records.every(isIntact);
}

/** Writes the records and the catalog afresh, from whatever either of them still holds. */
export function rebuildBooks(layout: Layout): void {
  const stored = storedCatalog(layout);
  const applied = stored?.applied() ?? 0;
  stored?.close();
  if (!areRecordsSound(layout, applied)) {
    const salvaged = salvagedCatalog(layout);
    try {
      writeCheckpoint(layout, salvaged);
    } finally {
      salvaged.close();
    }
  }
  removeCatalog(layout);
  catalogForWriting(layout).close();
}
