import type { Hash } from '../hash.ts';
import { decodeTree, EMPTY_BODY, EMPTY_TREE, encodeTree, TreeCursor } from './codec.ts';
import type { Entry, TreeRef } from './entry.ts';
import type { BytePath } from './names.ts';

export interface TreeReader {
  /** A folder's entries in name order. The caller may change them. */
  read(tree: { id: Hash }): Entry[];
  /** The same as bytes, which the caller must leave alone. */
  encoded(tree: { id: Hash }): Buffer;
}

export interface TreeStore extends TreeReader {
  /** Any stored folder with this digest. */
  find(digest: 'shape' | 'stamp', value: string): Hash | undefined;
}

/** As `read`, but one at a time, so that a huge folder is never held whole. */
export function* eachEntry(trees: TreeReader, tree: { id: Hash } | undefined): Generator<Entry, undefined> {
  if (!tree) return;
  const cursor = new TreeCursor(trees.encoded(tree));
  for (let entry = cursor.next(); entry; entry = cursor.next()) yield entry;
}

/** By name. The folder's files are passed over unread. */
export function subfoldersOf(trees: TreeReader, tree: { id: Hash } | undefined): Map<BytePath, TreeRef> {
  const subfolders = new Map<BytePath, TreeRef>();
  if (!tree) return subfolders;
  const cursor = new TreeCursor(trees.encoded(tree));
  for (;;) {
    cursor.skipFiles(() => false);
    const entry = cursor.next();
    if (!entry) return subfolders;
    if (entry.kind === 'folder') subfolders.set(entry.name, entry.tree);
  }
}

/** A sync reads the folders that changed first, and then again at each step. So many of them are kept at hand. */
const AT_HAND = { folders: 4096, bytes: 32 << 20 };

/** Folders not yet committed, on top of the stored ones. They are kept encoded: about 60 bytes a file. */
export class Drafts implements TreeStore {
  private readonly bodies = new Map<Hash, Buffer>([[EMPTY_TREE.id, EMPTY_BODY]]);
  private readonly atHand = new Map<Hash, Buffer>();
  private bytesAtHand = 0;

  constructor(private readonly stored?: TreeStore) {}

  read(tree: { id: Hash }): Entry[] {
    return decodeTree(this.encoded(tree));
  }

  encoded(tree: { id: Hash }): Buffer {
    const held = this.held(tree.id);
    if (held) return held;
    const body = this.fetch(tree);
    if (this.atHand.size < AT_HAND.folders && this.bytesAtHand + body.length <= AT_HAND.bytes) {
      this.atHand.set(tree.id, body);
      this.bytesAtHand += body.length;
    }
    return body;
  }

  find(digest: 'shape' | 'stamp', value: string): Hash | undefined {
    return this.stored?.find(digest, value);
  }

  /** Undefined for a folder that is no draft. */
  body(id: Hash): Buffer | undefined {
    return this.bodies.get(id) ?? (this.stored instanceof Drafts ? this.stored.body(id) : undefined);
  }

  /** If the result is `readable`, a folder that this can read already, no second copy is kept. */
  write(entries: Iterable<Entry>, readable?: TreeRef): TreeRef {
    const { ref, body } = encodeTree(entries);
    if (ref.id !== readable?.id) this.bodies.set(ref.id, body);
    return ref;
  }

  private held(id: Hash): Buffer | undefined {
    return this.bodies.get(id) ?? this.atHand.get(id);
  }

  /** Drafts beneath these outlive them, so what is read for these is not kept at hand there. */
  private fetch(tree: { id: Hash }): Buffer {
    const { stored } = this;
    if (!stored) throw new Error('a folder was never written');
    return stored instanceof Drafts ? (stored.held(tree.id) ?? stored.fetch(tree)) : stored.encoded(tree);
  }
}
