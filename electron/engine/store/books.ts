// Keeps the catalog and the records in step. Each can be rebuilt from the other.
import { isDeepStrictEqual } from 'node:util';
import { hasCode, LifeboatError } from '#shared/errors.ts';
import { disk, hasErrno } from '../disk/disk.ts';
import { makeFolders, removeAll, withFile } from '../disk/files.ts';
import { flushFolder } from '../disk/flush.ts';
import type { Hash } from '../hash.ts';
import { EMPTY_TREE, subtreesOf } from '../tree/codec.ts';
import { type BytePath, nameOf } from '../tree/names.ts';
import { Catalog } from './catalog.ts';
import type { Layout } from './layout.ts';
import {
  type Blob,
  liveRecords,
  type RecordHeader,
  recordNumbers,
  recordPath,
  snapshotsAfter,
  writeRecord,
} from './records.ts';

/** Every tree beneath `tops`, once. `bodyOf` returns undefined for one that is to be left out, with all it holds. */
export function* treesUnder(tops: Hash[], bodyOf: (id: Hash) => Buffer | undefined): Generator<Blob> {
  const seen = new Set([EMPTY_TREE.id]);
  const stack = [...tops];
  for (let id = stack.pop(); id !== undefined; id = stack.pop()) {
    const body = seen.has(id) ? undefined : bodyOf(id);
    seen.add(id);
    if (!body) continue;
    yield { id, body };
    for (const tree of subtreesOf(body)) stack.push(tree.id);
  }
}

function applyRecords(layout: Layout, catalog: Catalog, numbers: number[]): void {
  catalog.apply(numbers.map((number) => ({ number, path: recordPath(layout, number) })));
}

export function catchUp(layout: Layout, catalog: Catalog): void {
  const applied = catalog.applied();
  const numbers =
    applied === 0 ? liveRecords(layout).records.map(({ number }) => number) : recordNumbers(layout);
  applyRecords(
    layout,
    catalog,
    numbers.filter((number) => number > applied),
  );
}

/**
 * Throws unless the catalog and the records list the same snapshots. SQLite has no checksums, so one bad byte can
 * hide a row, and a sync that missed the newest snapshot would take the whole copy for local edits.
 */
export function checkAgreement(layout: Layout, catalog: Catalog): void {
  const { records, newest, complete } = liveRecords(layout);
  const current = complete && catalog.applied() === newest;
  if (current && isDeepStrictEqual(catalog.snapshots(), snapshotsAfter([], records))) return;
  throw new LifeboatError('store-damaged', 'The catalog and the records disagree; run verify --repair.');
}

/** Closes the catalog again if `prepare` fails. */
function opened(
  layout: Layout,
  how: Parameters<typeof Catalog.open>[1],
  prepare: (catalog: Catalog) => unknown,
): Catalog {
  const catalog = Catalog.open(layout.catalog, how);
  try {
    prepare(catalog);
    catalog.applied();
    return catalog;
  } catch (error) {
    catalog.close();
    throw error;
  }
}

export function catalogFromRecords(layout: Layout): Catalog {
  return opened(layout, 'temporary', (catalog) => catchUp(layout, catalog));
}

/** Undefined where the catalog is damaged. */
export function ifReadable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'store-damaged')) return undefined;
    throw error;
  }
}

/** The catalog on the disk, as it is. Undefined if it cannot be opened. */
export function storedCatalog(layout: Layout): Catalog | undefined {
  return ifReadable(() => disk.lstat(layout.catalog) && opened(layout, 'read', () => undefined));
}

export function catalogForWriting(layout: Layout): Catalog {
  const prepare = (catalog: Catalog): void => {
    catchUp(layout, catalog);
    checkAgreement(layout, catalog);
  };
  try {
    return opened(layout, 'write', prepare);
  } catch (error) {
    // A full disk must still open, or nothing could be pruned to free it.
    if (hasCode(error, 'disk-full')) return opened(layout, 'temporary', prepare);
    throw error;
  }
}

export function removeCatalog(layout: Layout): void {
  for (const suffix of ['-journal', '-wal', '-shm']) removeAll(`${layout.catalog}${suffix}` as BytePath);
  try {
    removeAll(layout.catalog);
  } catch (error) {
    // A reader may have it open, and Windows will not delete it meanwhile.
    // To SQLite an empty file is a new database.
    if (!hasErrno(error, 'EBUSY', 'EPERM')) throw error;
    withFile(layout.catalog, 'replace', () => undefined);
  }
}

export function nextRecordNumber(layout: Layout, catalog: Catalog): number {
  return Math.max(recordNumbers(layout).at(-1) ?? 0, catalog.applied()) + 1;
}

export function draftRecord(layout: Layout, header: RecordHeader, trees: Iterable<Blob>): void {
  makeFolders(layout.private, nameOf(layout.staging));
  writeRecord(layout.draftRecord, header, trees);
}

/** The instant at which a commit becomes part of history. Does nothing if that has already happened. */
export function publishRecord(layout: Layout, number: number): void {
  if (!disk.lstat(layout.draftRecord)) return;
  makeFolders(layout.private, nameOf(layout.records));
  disk.rename(layout.draftRecord, recordPath(layout, number));
  flushFolder(layout.records);
}

/** Replaces all the records with one that holds only what the catalog's snapshots need. */
export function writeCheckpoint(layout: Layout, source: Catalog): void {
  const snapshots = source.snapshots();
  const number = nextRecordNumber(layout, source);
  const trees = treesUnder(
    snapshots.map((snapshot) => snapshot.top),
    (id) => source.body(id),
  );
  draftRecord(layout, { checkpoint: true, snapshots, dropped: [] }, trees);
  publishRecord(layout, number);
  for (const older of recordNumbers(layout)) if (older < number) disk.unlink(recordPath(layout, older));
}
