import type { Entry, FolderEntry, Located, LocatedFile } from './entry.ts';
import { type BytePath, join, nameOf, parentOf, ROOT } from './names.ts';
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

/** `top` and everything beneath it, parents first. What `wanted` refuses is left out, with all that it holds. */
export function* walk(
  trees: TreeReader,
  top: Located,
  wanted?: (item: Located) => boolean,
): Generator<Located> {
  const stack = [top];
  for (let item = stack.pop(); item; item = stack.pop()) {
    if (wanted && !wanted(item)) continue;
    yield item;
    for (const child of childrenOf(trees, item).reverse()) stack.push(child);
  }
}

export function* walkFiles(
  trees: TreeReader,
  top: Located,
  wanted?: (item: Located) => boolean,
): Generator<LocatedFile> {
  for (const item of walk(trees, top, wanted)) if (item.entry.kind === 'file') yield item as LocatedFile;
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
  left: Located[],
  right: Located[],
): Generator<[left: Located | undefined, right: Located | undefined]> {
  for (let l = 0, r = 0; l < left.length || r < right.length;) {
    const a = left[l]?.entry.name;
    const b = right[r]?.entry.name;
    if (a === b) yield [left[l++], right[r++]];
    else if (b === undefined || (a !== undefined && a < b)) yield [left[l++], undefined];
    else yield [undefined, right[r++]];
  }
}
