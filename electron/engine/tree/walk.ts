import { TreeCursor } from './codec.ts';
import type { Entry, FolderEntry, Located, LocatedFile } from './entry.ts';
import { byName, type BytePath, join, nameOf, parentOf, ROOT } from './names.ts';
import type { TreeReader } from './trees.ts';

export function atRoot(entry: FolderEntry): Located<FolderEntry> {
  return { path: ROOT, place: ROOT, entry };
}

export function locate<Kind extends Entry>(folder: Located, entry: Kind): Located<Kind> {
  const path = join(folder.path, entry.name);
  const spelled = entry.alias !== undefined || folder.place !== folder.path;
  return { path, place: spelled ? join(folder.place, entry.alias ?? entry.name) : path, entry };
}

/** Nothing, unless `item` is a folder. */
export function childrenOf(trees: TreeReader, item: Located | undefined): Located[] {
  return item?.entry.kind === 'folder' ? trees.read(item.entry.tree).map((entry) => locate(item, entry)) : [];
}

/** As `childrenOf`, but one at a time, so that a huge folder is never held whole. */
export function* eachChild(trees: TreeReader, item: Located | undefined): Generator<Located, undefined> {
  if (item?.entry.kind !== 'folder') return;
  const cursor = new TreeCursor(trees.encoded(item.entry.tree));
  for (let entry = cursor.next(); entry; entry = cursor.next()) yield locate(item, entry);
}

interface Route {
  /** What it refuses is left out, with all that it holds. */
  wanted?: ((item: Located) => boolean) | undefined;
  /** A folder that it refuses is given without what it holds. */
  enters?: (folder: Located) => boolean;
  /** A file whose size it refuses may be left out, at next to no cost. */
  wantsSize?: (size: number) => boolean;
}

/** `top` and what lies beneath it, parents first. */
export function* descend(
  trees: TreeReader,
  top: Located,
  { wanted, enters, wantsSize }: Route,
): Generator<Located> {
  const open: { folder: Located; cursor: TreeCursor }[] = [];
  function next(): Located | undefined {
    for (let inner = open.at(-1); inner; inner = open.at(-1)) {
      if (wantsSize) inner.cursor.skipFiles(wantsSize);
      const entry = inner.cursor.next();
      if (entry) return locate(inner.folder, entry);
      open.pop();
    }
    return undefined;
  }
  for (let item: Located | undefined = top; item; item = next()) {
    if (wanted && !wanted(item)) continue;
    yield item;
    if (item.entry.kind === 'folder' && (!enters || enters(item)))
      open.push({ folder: item, cursor: new TreeCursor(trees.encoded(item.entry.tree)) });
  }
}

/** `top` and everything beneath it, parents first. What `wanted` refuses is left out, with all that it holds. */
export function walk(trees: TreeReader, top: Located, wanted?: Route['wanted']): Generator<Located> {
  return descend(trees, top, { wanted });
}

export function* walkFiles(
  trees: TreeReader,
  top: Located,
  wanted?: (item: Located) => boolean,
): Generator<LocatedFile> {
  for (const item of walk(trees, top, wanted)) if (item.entry.kind === 'file') yield item as LocatedFile;
}

/** Far faster than filtering `walkFiles`, where few sizes are wanted. */
export function* filesOfSize(
  trees: TreeReader,
  top: Located,
  wantsSize: (size: number) => boolean,
): Generator<LocatedFile> {
  for (const item of descend(trees, top, { wantsSize }))
    if (item.entry.kind === 'file' && wantsSize(item.entry.size)) yield item as LocatedFile;
}

const FINDER_FOLDERS = 256;

/** Looks up paths in one tree, remembering recent folders, so that neighbours cost one read between them. */
export function finder(trees: TreeReader, root: FolderEntry): (path: BytePath) => Located | undefined {
  const folders = new Map<BytePath, Map<BytePath, Located>>();
  return function find(path): Located | undefined {
    if (path === ROOT) return atRoot(root);
    const parent = parentOf(path);
    let children = folders.get(parent);
    if (!children) {
      children = new Map(childrenOf(trees, find(parent)).map((child) => [child.entry.name, child]));
      if (folders.size >= FINDER_FOLDERS) folders.clear();
      folders.set(parent, children);
    }
    return children.get(nameOf(path));
  };
}

/** Pairs up two listings that are in name order. */
export function* zipByName(
  left: Iterable<Located>,
  right: Iterable<Located>,
): Generator<[left: Located | undefined, right: Located | undefined]> {
  const [lefts, rights] = [left[Symbol.iterator](), right[Symbol.iterator]()];
  const take = (from: Iterator<Located, undefined>): Located | undefined => from.next().value;
  for (let a = take(lefts), b = take(rights); a || b;) {
    const order = orderOf(a?.entry, b?.entry);
    yield [order <= 0 ? a : undefined, order >= 0 ? b : undefined];
    if (order <= 0) a = take(lefts);
    if (order >= 0) b = take(rights);
  }
}

/** Compares the next entries of two listings by name. One that has ended comes last. */
export function orderOf(a: Entry | undefined, b: Entry | undefined): number {
  return a && b ? byName(a, b) : a ? -1 : 1;
}
