import { type Entry, type FolderEntry, isFile, type Located, type LocatedFile, sameEntry } from './entry.ts';
import type { TreeReader } from './trees.ts';
import { atRoot, childrenOf, walk, zipByName } from './walk.ts';

/** Both sides, where there are two, are of one kind: a change of kind is a removal and then an addition. */
export interface Change {
  before?: Located;
  after?: Located;
}

function identical(a: Entry, b: Entry): boolean {
  if (!sameEntry(a, b)) return false;
  if (a.kind === 'folder' && b.kind === 'folder') return a.tree.id === b.tree.id;
  return a.kind !== 'file' || b.kind !== 'file' || a.stamp === b.stamp;
}

function* compare(trees: TreeReader, before: Located, after: Located, additions: boolean): Generator<Change> {
  yield { before, after };
  for (const [old, now] of zipByName(childrenOf(trees, before), childrenOf(trees, after))) {
    if (old && now && old.entry.kind === now.entry.kind) {
      if (!identical(old.entry, now.entry)) yield* compare(trees, old, now, additions);
      continue;
    }
    if (old) for (const item of walk(trees, old)) yield { before: item };
    if (now && additions) for (const item of walk(trees, now)) yield { after: item };
  }
}

/**
 * Every entry that differs in any way, parents first, lazily. Equal subtrees are never read. A folder is
 * reported when anything beneath it differs, and a file when only its stamp does: ask `sameEntry` about those.
 */
export function* diff(
  trees: TreeReader,
  before: FolderEntry,
  after: FolderEntry,
  { additions = true } = {},
): Generator<Change> {
  if (!identical(before, after)) yield* compare(trees, atRoot(before), atRoot(after), additions);
}

/** The files of `before` whose content `after` no longer has at the same path. */
export function* superseded(
  trees: TreeReader,
  before: FolderEntry,
  after: FolderEntry,
): Generator<LocatedFile> {
  for (const change of diff(trees, before, after, { additions: false })) {
    if (!isFile(change.before)) continue;
    if (!isFile(change.after) || change.after.entry.hash !== change.before.entry.hash) yield change.before;
  }
}
