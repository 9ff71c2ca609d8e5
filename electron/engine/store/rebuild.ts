import { hasCode } from '#shared/errors.ts';
import { catalogForWriting, catchUp, removeCatalog, storedCatalog, writeCheckpoint } from './books.ts';
import type { Catalog } from './catalog.ts';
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

/**
 * Some damage shows only on a write. By then the commit has happened, so running the job again would report that
 * nothing had changed. Returns whether it had to rebuild.
 */
export function catchUpOrRebuild(layout: Layout, catalog: Catalog): boolean {
  try {
    catchUp(layout, catalog);
    return false;
  } catch (error) {
    if (!hasCode(error, 'store-damaged')) throw error;
  }
  catalog.reopen(() => {
    rebuildBooks(layout);
    return catalogForWriting(layout);
  });
  return true;
}
