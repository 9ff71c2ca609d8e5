// What an overwrite or an apply replaced: a folder for each run, of files named by their SHA-256, and a listing.
import { z } from 'zod';
import { LifeboatError } from '#shared/errors.ts';
import type { ReplacedInfo } from '#shared/restore.ts';
import { sum } from '../collections.ts';
import { disk } from '../disk/disk.ts';
import { listIfPresent, removeAll } from '../disk/files.ts';
import { flushFolder } from '../disk/flush.ts';
import { readDocument, writeDocument } from '../store/document.ts';
import type { Layout } from '../store/layout.ts';
import { type BytePath, isPlainName, join, partsOf } from '../tree/names.ts';

export const REPLACED_ID = /^r[1-9]\d*$/;

const names = z.record(z.string(), z.string());
const attributes = {
  /** One character a byte. */
  path: z.custom<BytePath>(
    (path) => typeof path === 'string' && partsOf(path as BytePath).every(isPlainName),
  ),
  mode: z.number(),
  uid: z.number(),
  gid: z.number(),
  mtime: z.string().regex(/^-?\d+$/),
};

const itemSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('folder'), ...attributes }),
  z.object({ kind: z.literal('link'), ...attributes, target: z.custom<BytePath>() }),
  z.object({
    kind: z.literal('file'),
    ...attributes,
    size: z.number(),
    linkGroup: z.number(),
    hash: z.string().regex(/^[\da-f]{64}$/),
    /** Only its mode, date or owner was changed, so its content is not kept here. */
    attributesOnly: z.boolean().optional(),
  }),
]);

export const listingSchema = z.object({
  takenAt: z.string(),
  target: z.string(),
  by: z.enum(['restore', 'reconcile']),
  users: names,
  groups: names,
  /** With every folder above them. */
  items: z.array(itemSchema),
});

export type Item = z.infer<typeof itemSchema>;
export type Listing = z.infer<typeof listingSchema>;

export const folderOf = (layout: Layout, id: string): BytePath => join(layout.replaced, id);
export const listingPath = (layout: Layout, id: string): BytePath =>
  join(folderOf(layout, id), 'listing.json');

/** Newest first. That of a freed run is among them, so that no id is given out twice. */
export function usedIds(layout: Layout): string[] {
  return listIfPresent(layout.replaced)
    .filter((name) => REPLACED_ID.test(name))
    .sort((a, b) => Number(b.slice(1)) - Number(a.slice(1)));
}

/** Newest first. A listing is written before any content, so a folder with only its drafts holds nothing yet. */
export function keptIds(layout: Layout): string[] {
  return usedIds(layout).filter((id) =>
    listIfPresent(folderOf(layout, id)).some((name) => !name.endsWith('.new')),
  );
}

export function readListing(layout: Layout, id: string): Listing | undefined {
  return readDocument(listingPath(layout, id), listingSchema);
}

export function writeListing(layout: Layout, id: string, listing: Listing): void {
  writeDocument(listingPath(layout, id), listing);
}

export function infoOf(id: string, { takenAt, target, by, items }: Listing): ReplacedInfo {
  const saved = items.filter(
    (item) => item.kind === 'link' || (item.kind === 'file' && !item.attributesOnly),
  );
  const bytes = sum(saved, (item) => (item.kind === 'file' ? item.size : 0));
  return { id, takenAt, target, by, files: saved.length, bytes };
}

export function listReplaced(layout: Layout): ReplacedInfo[] {
  return keptIds(layout).flatMap((id) => {
    const listing = readListing(layout, id);
    return listing ? infoOf(id, listing) : [];
  });
}

export function checkKept(name: string, layout: Layout, id: string): void {
  if (keptIds(layout).includes(id)) return;
  throw new LifeboatError(
    'not-found',
    `The mirror ${name} keeps no replaced files as ${id}; "lifeboat history ${name}" lists those it has.`,
  );
}

/** The listing goes last, so that after a kill what is left can still be seen and freed. */
export function freeReplaced(layout: Layout, id: string): void {
  const folder = folderOf(layout, id);
  const isListing = (name: string): number => Number(name.startsWith('listing'));
  for (const name of disk.list(folder).sort((a, b) => isListing(a) - isListing(b)))
    removeAll(join(folder, name));
  flushFolder(folder);
}
