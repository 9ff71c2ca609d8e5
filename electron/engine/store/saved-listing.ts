// The server's listing as an unfinished sync last saw it: its clock, then folders, each after its length.
// It is only ever a guess, and folders are found by their hashes, so a torn file costs bytes and nothing else.
import { hasCode } from '#shared/errors.ts';
import { chunks } from '../collections.ts';
import { disk } from '../disk/disk.ts';
import { makeFolders, readWhole, removeAll, withFile } from '../disk/files.ts';
import { type Hash, sha256 } from '../hash.ts';
import { decodeTree, encodeTree } from '../tree/codec.ts';
import type { Entry, FolderEntry, TreeRef } from '../tree/entry.ts';
import { type BytePath, join, nameOf } from '../tree/names.ts';
import { subfoldersOf, type TreeReader } from '../tree/trees.ts';
import type { Layout } from './layout.ts';

const LENGTH_BYTES = 4;
const WRITE_BYTES = 1 << 20;

export interface SavedListing {
  root: FolderEntry;
  clock: string | undefined;
  /** Undefined for a folder that was as in the copy, or is lost. */
  read: (tree: TreeRef) => Entry[] | undefined;
}

const pathIn = (layout: Layout): BytePath => join(layout.staging, 'listing');

function* changedFolders(trees: TreeReader, tree: TreeRef, known: TreeRef | undefined): Generator<Buffer> {
  if (tree.stamp === known?.stamp) return;
  yield trees.encoded(tree);
  const old = subfoldersOf(trees, known);
  for (const [name, inner] of subfoldersOf(trees, tree)) yield* changedFolders(trees, inner, old.get(name));
}

export function writeListing(
  layout: Layout,
  { root, clock = '' }: { root: FolderEntry; clock: string | undefined },
  { trees, known }: { trees: TreeReader; known: FolderEntry },
): void {
  function* parts(): Generator<Buffer> {
    const top = encodeTree([root]);
    yield* [Buffer.from(clock), Buffer.from(top.ref.id), top.body];
    yield* changedFolders(trees, root.tree, known.tree);
  }
  function framed(part: Buffer): Buffer[] {
    const length = Buffer.alloc(LENGTH_BYTES);
    length.writeUInt32LE(part.length);
    return [length, part];
  }
  makeFolders(layout.private, nameOf(layout.staging));
  dropListing(layout);
  withFile(pathIn(layout), 'create', (file) => {
    for (const some of chunks(parts(), WRITE_BYTES, (part) => part.length))
      disk.write(file, Buffer.concat(some.flatMap(framed)));
  });
}

function readParts(layout: Layout): Buffer[] {
  const parts: Buffer[] = [];
  try {
    for (let rest = readWhole(pathIn(layout)); rest && rest.length >= LENGTH_BYTES;) {
      const end = LENGTH_BYTES + rest.readUInt32LE();
      parts.push(rest.subarray(LENGTH_BYTES, end));
      rest = rest.subarray(end);
    }
  } catch (error) {
    if (!hasCode(error, 'disk-error')) throw error;
  }
  return parts;
}

export function readListing(layout: Layout): SavedListing | undefined {
  const [clock, top, ...folders] = readParts(layout);
  const bodies = new Map<Hash, Buffer>(folders.map((body) => [sha256(body), body]));
  function read({ id }: { id: Hash }): Entry[] | undefined {
    const body = bodies.get(id);
    return body && decodeTree(body);
  }
  const [root] = read({ id: String(top) }) ?? [];
  if (root?.kind !== 'folder') return undefined;
  return { root, clock: /^\d{1,20}$/.test(String(clock)) ? String(clock) : undefined, read };
}

export function dropListing(layout: Layout): void {
  removeAll(pathIn(layout));
}
