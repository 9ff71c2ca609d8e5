import type { Problem } from '#shared/reports.ts';
import { disk } from '../disk/disk.ts';
import { draftOf, removeAll } from '../disk/files.ts';
import { flushAll } from '../disk/flush.ts';
import { hashFile } from '../disk/source.ts';
import type { Meter } from '../meter.ts';
import { isDocumentSound } from '../store/document.ts';
import type { Layout } from '../store/layout.ts';
import { Sources } from '../store/sources.ts';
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

export type KeptFile = Item & { kind: 'file' };

export interface ReplacedInspection {
  files: number;
  bytes: number;
  problems: Problem[];
}

async function mend(sources: Sources, item: KeptFile, path: BytePath): Promise<boolean> {
  const entry: FileEntry = { ...item, name: nameOf(item.path), mtime: BigInt(item.mtime), stamp: 0 };
  const draft = draftOf(path);
  removeAll(draft);
  if (!(await sources.copy({ path: item.path, place: item.path, entry }, draft))) return false;
  disk.rename(draft, path);
  await flushAll(path, [path, parentOf(path)]);
  return true;
}

/** The files whose content a run saved. */
export function keptFiles(layout: Layout, id: string): KeptFile[] {
  const items = readListing(layout, id)?.items ?? [];
  return items.filter((item): item is KeptFile => item.kind === 'file' && !item.attributesOnly);
}

export function listingProblem(layout: Layout, id: string): Problem | undefined {
  if (isDocumentSound(listingPath(layout, id), listingSchema)) return undefined;
  return { path: '', kind: 'history-damaged', detail: `the listing of what ${id} replaced` };
}

export async function keptProblem(
  layout: Layout,
  id: string,
  item: KeptFile,
  meter: Meter,
): Promise<Problem | undefined> {
  const path = join(folderOf(layout, id), item.hash);
  if ((await hashFile(path, meter)) === item.hash) return undefined;
  const kind = disk.lstat(path) ? 'history-damaged' : 'history-missing';
  return { path: display(item.path), kind, detail: `the version that was replaced, kept as ${id}` };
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
    const unsound = listingProblem(layout, id);
    const salvaged = unsound && repair ? readListing(layout, id) : undefined;
    if (salvaged) writeListing(layout, id, salvaged);
    else if (unsound) report(unsound);
    for (const item of keptFiles(layout, id)) {
      found.files++;
      found.bytes += item.size;
      const problem = await keptProblem(layout, id, item, meter);
      if (!problem || (repair && (await mend(sources, item, join(folderOf(layout, id), item.hash)))))
        continue;
      report(problem);
    }
  }
  return found;
}
