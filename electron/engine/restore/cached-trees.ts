import type { Hash } from '../hash.ts';
import { decodeTree } from '../tree/codec.ts';
import type { TreeStore } from '../tree/trees.ts';

/** About half a million files. */
const KEPT_BYTES = 48 << 20;

/** A restore walks its snapshot four times, and each read from the catalog is a query and a hash. */
export function cached(trees: TreeStore): TreeStore {
  const kept = new Map<Hash, Buffer>();
  let room = KEPT_BYTES;
  function encoded(tree: { id: Hash }): Buffer {
    const known = kept.get(tree.id);
    if (known) return known;
    const body = trees.encoded(tree);
    if ((room -= body.length) >= 0) kept.set(tree.id, body);
    return body;
  }
  return {
    encoded,
    read: (tree) => decodeTree(encoded(tree)),
    find: (digest, value) => trees.find(digest, value),
  };
}
