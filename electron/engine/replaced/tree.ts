import { LifeboatError } from '#shared/errors.ts';
import { groupBy } from '../collections.ts';
import type { Layout } from '../store/layout.ts';
import { EMPTY_ROOT } from '../tree/codec.ts';
import type { Entry, FolderEntry } from '../tree/entry.ts';
import { byName, display, nameOf, parentOf, ROOT } from '../tree/names.ts';
import { Drafts } from '../tree/trees.ts';
import { checkKept, folderOf, type Item, type Listing, readListing } from './listing.ts';

/** What a run replaced, as a tree that can be restored like a snapshot. */
export function openReplaced(
  name: string,
  layout: Layout,
  id: string,
): Pick<Listing, 'takenAt' | 'users' | 'groups'> & { trees: Drafts; root: FolderEntry } {
  checkKept(name, layout, id);
  const listing = readListing(layout, id);
  if (!listing) {
    const message = `The listing of ${id} is damaged, so nothing was restored; its files are in ${display(folderOf(layout, id))}, without their names.`;
    throw new LifeboatError('store-damaged', message);
  }
  const { items, takenAt, users, groups } = listing;
  const trees = new Drafts();
  const inside = groupBy(
    items.filter(({ path }) => path !== ROOT),
    ({ path }) => parentOf(path),
  );
  function entryOf(item: Item): Entry {
    const common = { name: nameOf(item.path), mtime: BigInt(item.mtime) };
    if (item.kind === 'link') return { ...item, ...common };
    if (item.kind === 'file') return { ...item, ...common, stamp: 0 };
    return { ...item, ...common, tree: trees.write((inside.get(item.path) ?? []).map(entryOf).sort(byName)) };
  }
  const top = items.find(({ path }) => path === ROOT);
  const root = top && entryOf(top);
  return { takenAt, users, groups, trees, root: root?.kind === 'folder' ? root : EMPTY_ROOT };
}
