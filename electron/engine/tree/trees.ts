import type { Hash } from '../hash.ts';
import { decodeTree, EMPTY_TREE, encodeTree } from './codec.ts';
import type { Entry, TreeRef } from './entry.ts';

export interface TreeReader {
  /** A folder's entries in name order. The caller may change them. */
  read(tree: { id: Hash }): Entry[];
}

export interface TreeStore extends TreeReader {
  /** Any stored folder with this digest. */
  find(digest: 'shape' | 'stamp', value: string): Hash | undefined;
}

/** Folders not yet committed, on top of the stored ones. They are kept encoded: about 60 bytes a file. */
export class Drafts implements TreeStore {
  private readonly bodies = new Map<Hash, Buffer>();

  constructor(private readonly stored?: TreeStore) {}

  read(tree: { id: Hash }): Entry[] {
    const body = this.bodies.get(tree.id);
    if (body) return decodeTree(body);
    if (tree.id === EMPTY_TREE.id) return [];
    if (!this.stored) throw new Error('a folder was never written');
    return this.stored.read(tree);
  }

  find(digest: 'shape' | 'stamp', value: string): Hash | undefined {
    return this.stored?.find(digest, value);
  }

  /** Undefined for a folder that is no draft. */
  body(id: Hash): Buffer | undefined {
    return this.bodies.get(id) ?? (this.stored instanceof Drafts ? this.stored.body(id) : undefined);
  }

  write(entries: Entry[]): TreeRef {
    const { ref, body } = encodeTree(entries);
    this.bodies.set(ref.id, body);
    return ref;
  }
}
