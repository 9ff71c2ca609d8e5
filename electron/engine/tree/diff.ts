import { TreeCursor } from './codec.ts';
import { type Entry, type FolderEntry, isFile, type Located, type LocatedFile, sameEntry } from './entry.ts';
import type { BytePath } from './names.ts';
import type { TreeReader } from './trees.ts';
import { atRoot, descend, locate, orderOf } from './walk.ts';

/** Both sides, where there are two, are of one kind: a change of kind is a removal and then an addition. */
export interface Change {
  before?: Located;
  after?: Located;
}

/** A folder that is at another path, with nothing in it changed. */
export interface FolderMove {
  from: Located<FolderEntry>;
  to: Located<FolderEntry>;
}

interface DiffOptions {
  additions?: boolean;
  removals?: boolean;
  /** Each is reported as one folder removed and one added, without what they hold. */
  moved?: FolderMove[] | undefined;
}

function identical(a: Entry, b: Entry): boolean {
  if (!sameEntry(a, b)) return false;
  if (a.kind === 'folder' && b.kind === 'folder') return a.tree.id === b.tree.id;
  return a.kind !== 'file' || b.kind !== 'file' || a.stamp === b.stamp;
}

/** The entries of two versions of a folder, paired by name, leaving out those that are identical. */
function* differing(trees: TreeReader, before: Located, after: Located): Generator<Change, undefined> {
  if (before.entry.kind !== 'folder' || after.entry.kind !== 'folder') return;
  const olds = new TreeCursor(trees.encoded(before.entry.tree));
  const news = new TreeCursor(trees.encoded(after.entry.tree));
  olds.skipFilesSharedWith(news);
  for (let old = olds.next(), now = news.next(); old || now;) {
    const order = orderOf(old, now);
    if (old && order < 0) yield { before: locate(before, old) };
    else if (now && order > 0) yield { after: locate(after, now) };
    else if (old && now && old.kind !== now.kind)
      yield* [{ before: locate(before, old) }, { after: locate(after, now) }];
    else if (old && now && !identical(old, now))
      yield { before: locate(before, old), after: locate(after, now) };
    if (order === 0) olds.skipFilesSharedWith(news);
    if (order <= 0) old = olds.next();
    if (order >= 0) now = news.next();
  }
}

/** Planning asks the same question some ten times, so a short answer is kept. */
const REMEMBERED_CHANGES = 4096;
const outlines = new WeakMap<FolderEntry, { before: FolderEntry; changes: Change[] }>();

/** As `diff`, but of a folder that is added or removed, only the top. Neither root may be changed afterwards. */
export function* outline(trees: TreeReader, before: FolderEntry, after: FolderEntry): Generator<Change> {
  const known = outlines.get(after);
  if (known?.before === before) return yield* known.changes;
  const changes: Change[] = [];
  for (const change of compare(trees, before, after)) {
    if (changes.length <= REMEMBERED_CHANGES) changes.push(change);
    yield change;
  }
  if (changes.length <= REMEMBERED_CHANGES) outlines.set(after, { before, changes });
}

function* compare(trees: TreeReader, before: FolderEntry, after: FolderEntry): Generator<Change> {
  if (identical(before, after)) return;
  // A stack, since with recursion each change would be handed up through every folder above it.
  const open: Iterator<Change, undefined>[] = [[{ before: atRoot(before), after: atRoot(after) }].values()];
  for (let inner = open.at(-1); inner; inner = open.at(-1)) {
    const change = inner.next().value;
    if (change) yield change;
    else open.pop();
    if (change?.before?.entry.kind === 'folder' && change.after)
      open.push(differing(trees, change.before, change.after));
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
  { additions = true, removals = true, moved = [] }: DiffOptions = {},
): Generator<Change> {
  const origins = new Set(moved.map(({ from }) => from.path));
  const destinations = new Set(moved.map(({ to }) => to.path));
  const outside = (folders: Set<BytePath>) => (item: Located) => !folders.has(item.path);
  for (const change of outline(trees, before, after)) {
    const { before: old, after: now } = change;
    if (old && now) yield change;
    else if (old && removals)
      for (const item of descend(trees, old, { enters: outside(origins) })) yield { before: item };
    else if (now && additions)
      for (const item of descend(trees, now, { enters: outside(destinations) })) yield { after: item };
  }
}

/** The files of `before` whose content `after` no longer has at the same path, other than in `moved` folders. */
export function* superseded(
  trees: TreeReader,
  before: FolderEntry,
  after: FolderEntry,
  moved?: FolderMove[],
): Generator<LocatedFile> {
  for (const change of diff(trees, before, after, { additions: false, moved })) {
    if (!isFile(change.before)) continue;
    if (!isFile(change.after) || change.after.entry.hash !== change.before.entry.hash) yield change.before;
  }
}
