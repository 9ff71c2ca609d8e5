// Recorded listings on disk: one file each, in the format of a record, holding the folders that the one before lacks.
import { z } from 'zod';
import { sum } from '../collections.ts';
import { disk, diskFull } from '../disk/disk.ts';
import { listIfPresent, makeFolders, removeAll } from '../disk/files.ts';
import { flushFolder } from '../disk/flush.ts';
import type { Hash } from '../hash.ts';
import type { Layout } from '../store/layout.ts';
import { ELBOW_ROOM } from '../store/leftovers.ts';
import { readHeaderAs, readTrees, writeBlobs } from '../store/records.ts';
import { decodeTree, encodeTree, subtreesOf } from '../tree/codec.ts';
import type { FolderEntry } from '../tree/entry.ts';
import { type BytePath, display, join, nameOf } from '../tree/names.ts';
import type { TreeReader } from '../tree/trees.ts';

const names = z.record(z.string(), z.string());

const headerSchema = z.object({
  number: z.number(),
  /** The start of the scan that first found the server like this. */
  takenAt: z.string(),
  /** The hold that recorded it. */
  heldSince: z.string(),
  /** A tree whose one entry is the root folder. */
  top: z.string(),
  clock: z.string().optional(),
  hashed: z.boolean(),
  files: z.number(),
  bytes: z.number(),
  changes: z.object({ added: z.number(), changed: z.number(), removed: z.number() }),
  /** How much of a restore had been seen by then: see `scoreAfter`. */
  score: z.number(),
  users: names,
  groups: names,
  unread: z.array(z.custom<BytePath>((path) => typeof path === 'string')),
});

export type BaseHeader = z.infer<typeof headerSchema>;

export interface Listing {
  header: BaseHeader;
  root: FolderEntry;
  /** All of its folders, encoded. */
  folders: Map<Hash, Buffer>;
}

export const baseId = ({ number }: { number: number }): string => `b${number}`;

const pathOf = (layout: Layout, number: number): BytePath => join(layout.bases, `${baseId({ number })}.base`);

/** Oldest first, with those that cannot be read. */
export function baseNumbers(layout: Layout): number[] {
  const numbers = listIfPresent(layout.bases).flatMap((name) => /^b(\d+)\.base$/.exec(name)?.[1] ?? []);
  return numbers.map(Number).sort((a, b) => a - b);
}

/** Oldest first. */
export function baseHeaders(layout: Layout): BaseHeader[] {
  return baseNumbers(layout).flatMap((number) => readHeaderAs(pathOf(layout, number), headerSchema) ?? []);
}

/** Reads the folders of some listings, and any other from `rest`. */
export function readerOf(listings: (Listing | undefined)[], rest?: TreeReader): TreeReader {
  function encoded(tree: { id: Hash }): Buffer {
    const holder = listings.find((listing) => listing?.folders.has(tree.id));
    const body = holder?.folders.get(tree.id) ?? rest?.encoded(tree);
    if (!body) throw new Error('a folder is in no listing');
    return body;
  }
  return { encoded, read: (tree) => decodeTree(encoded(tree)) };
}

/** Moves the `wanted` folders that `bodyOf` has, and those beneath them, into `folders`. Returns the rest. */
function gather(
  wanted: Hash[],
  bodyOf: (id: Hash) => Buffer | undefined,
  folders: Listing['folders'],
): Hash[] {
  const lacking = new Set<Hash>();
  for (let id = wanted.pop(); id !== undefined; id = wanted.pop()) {
    if (folders.has(id)) continue;
    const body = bodyOf(id);
    if (!body) lacking.add(id);
    else {
      folders.set(id, body);
      for (const inner of subtreesOf(body)) wanted.push(inner.id);
    }
  }
  return [...lacking];
}

export function listingOf(header: Omit<BaseHeader, 'top'>, root: FolderEntry, trees: TreeReader): Listing {
  const { ref, body } = encodeTree([root]);
  const folders = new Map([[ref.id, body]]);
  gather([root.tree.id], (id) => trees.encoded({ id }), folders);
  return { header: { ...header, top: ref.id }, root, folders };
}

/** Undefined unless every folder of it is there and passes its checksum. */
export function loadListing(layout: Layout, header: BaseHeader | undefined): Listing | undefined {
  if (!header) return undefined;
  const folders: Listing['folders'] = new Map();
  let wanted = [header.top];
  for (const number of baseNumbers(layout).reverse()) {
    if (number > header.number || wanted.length === 0) continue;
    const inFile = new Map<Hash, Buffer>();
    readTrees(pathOf(layout, number), ({ id, body }) => inFile.set(id, body));
    wanted = gather(wanted, (id) => inFile.get(id), folders);
  }
  const top = wanted.length === 0 ? folders.get(header.top) : undefined;
  return top && { header, root: decodeTree(top)[0] as FolderEntry, folders };
}

/** Writes or replaces a listing's file, by one rename. It leaves the disk room enough to keep the mirror's state. */
export function saveListing(layout: Layout, { header, folders }: Listing, before: Listing | undefined): void {
  const blobs = [...folders].flatMap(([id, body]) => (before?.folders.has(id) ? [] : { id, body }));
  if (disk.space(layout.root).free < ELBOW_ROOM + sum(blobs, ({ body }) => body.length))
    throw diskFull(display(layout.root));
  const draft = join(makeFolders(layout.private, nameOf(layout.bases)), 'base.new');
  try {
    writeBlobs(draft, header, blobs);
    disk.rename(draft, pathOf(layout, header.number));
  } finally {
    removeAll(draft);
  }
  for (const folder of [layout.bases, layout.private]) flushFolder(folder);
}

/** Only once the next listing has been saved without it. */
export function removeListing(layout: Layout, number: number): void {
  removeAll(pathOf(layout, number));
}
