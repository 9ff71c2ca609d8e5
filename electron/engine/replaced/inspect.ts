import type { Problem } from '#shared/reports.ts';
import { disk } from '../disk/disk.ts';
import { draftOf, removeAll } from '../disk/files.ts';
import { flushAll } from '../disk/flush.ts';
import { hashFile } from '../disk/source.ts';
import type { Meter } from '../meter.ts';
import { Sources } from '../restore/sources.ts';
import { isDocumentSound } from '../store/document.ts';
import type { Layout } from '../store/layout.ts';
import type { FileEntry } from '../tree/entry.ts';
import { type BytePath, display, join, nameOf, parentOf } from '../tree/names.ts';
import {
  folderOf,
  type Item,
  keptIds,
  listingPath,
  listingSchema,
  readListing,
  writeListing,
} from './listing.ts';

export interface ReplacedInspection {
  files: number;
  bytes: number;
  problems: Problem[];
}

async function mend(sources: Sources, item: Item & { kind: 'file' }, path: BytePath): Promise<boolean> {
  const entry: FileEntry = { ...item, name: nameOf(item.path), mtime: BigInt(item.mtime), stamp: 0 };
  const draft = draftOf(path);
  removeAll(draft);
  if (!(await sources.copy({ path: item.path, place: item.path, entry }, draft))) return false;
  disk.rename(draft, path);
  await flushAll(path, [path, parentOf(path)]);
  return true;
}

/** Reads back all that runs have replaced. With `repair`, it first mends what the mirror has another copy of. */
export async function inspectReplaced(
  layout: Layout,
  meter: Meter,
  { repair = false } = {},
): Promise<ReplacedInspection> {
  const found: ReplacedInspection = { files: 0, bytes: 0, problems: [] };
  const sources = new Sources(layout, meter);
  for (const id of keptIds(layout)) {
    const unrepaired = `the mirror has no other copy; to give up all of ${id}, prune with --free-replaced ${id}`;
    const report = (problem: Problem): void =>
      void found.problems.push(repair ? { ...problem, unrepaired } : problem);
    const listing = readListing(layout, id);
    if (!isDocumentSound(listingPath(layout, id), listingSchema)) {
      if (repair && listing) writeListing(layout, id, listing);
      else report({ path: '', kind: 'history-damaged', detail: `the listing of what ${id} replaced` });
    }
    for (const item of listing?.items ?? []) {
      if (item.kind !== 'file' || item.attributesOnly) continue;
      const path = join(folderOf(layout, id), item.hash);
      found.files++;
      found.bytes += item.size;
      if ((await hashFile(path, meter)) === item.hash) continue;
      if (repair && (await mend(sources, item, path))) continue;
      const kind = disk.lstat(path) ? 'history-damaged' : 'history-missing';
      report({ path: display(item.path), kind, detail: `the version that was replaced, kept as ${id}` });
    }
  }
  return found;
}
