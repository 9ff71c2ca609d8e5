// Random trees, for tests.
import fc from 'fast-check';
import { sha256 } from '../hash.ts';
import { EMPTY_ROOT, NO_TREE } from './codec.ts';
import type { Entry, FolderEntry } from './entry.ts';
import { byName, type BytePath, fromBuffer, isPlainName } from './names.ts';
import type { Drafts } from './trees.ts';

export interface Sketch {
  entry: Entry;
  children: Sketch[];
}

export const anyName = fc
  .uint8Array({ minLength: 1, maxLength: 255, size: 'medium' })
  .map((bytes) => fromBuffer(Buffer.from(bytes)))
  .filter(isPlainName);

const upTo = (max: number): fc.Arbitrary<number> => fc.integer({ min: 0, max });

export function anyEntry(name: fc.Arbitrary<BytePath>): fc.Arbitrary<Entry> {
  const common = {
    name,
    mode: upTo(0o7777),
    uid: upTo(2 ** 32 - 1),
    gid: upTo(2 ** 32 - 1),
    mtime: fc.bigInt({ min: -(2n ** 80n), max: 2n ** 80n }),
  };
  const file = {
    size: upTo(2 ** 45),
    linkGroup: upTo(2 ** 48),
    stamp: upTo(2 ** 32 - 1),
    hash: fc.option(fc.string().map(sha256), { nil: undefined }),
  };
  return fc.oneof(
    fc.record({ ...common, kind: fc.constant('file' as const), ...file }),
    fc.record({ ...common, kind: fc.constant('link' as const), target: anyName }),
    fc.record({ ...common, kind: fc.constant('folder' as const), tree: fc.constant(NO_TREE) }),
  );
}

export function anyFolder(entry: fc.Arbitrary<Entry>, depth = 2): fc.Arbitrary<Sketch[]> {
  const children: fc.Arbitrary<Sketch[]> = depth > 0 ? anyFolder(entry, depth - 1) : fc.constant([]);
  return fc.uniqueArray(fc.record({ entry, children }), {
    selector: (item) => item.entry.name,
    maxLength: 6,
  });
}

export function plant(trees: Drafts, folder: Sketch[]): FolderEntry {
  const entries = folder.map(({ entry, children }) =>
    entry.kind === 'folder' ? { ...entry, tree: plant(trees, children).tree } : { ...entry },
  );
  return { ...EMPTY_ROOT, tree: trees.write(entries.sort(byName)) };
}
