// Finds things in a snapshot by the bytes of their paths.
import type { FileRow } from '#shared/api/files.ts';
import { LifeboatError } from '#shared/errors.ts';
import { firstRows } from '#shared/pages.ts';
import type { Catalog } from '../store/catalog.ts';
import { rootOf, type Snapshot, snapshotId } from '../store/snapshot.ts';
import type { Entry, Located, TreeRef } from '../tree/entry.ts';
import { type BytePath, display, nameOf, partsOf } from '../tree/names.ts';
import type { TreeReader } from '../tree/trees.ts';
import { atRoot, childrenOf, locate, walk } from '../tree/walk.ts';

const LARGE_FOLDER = 5000;
/** A tree's id is its hash, so this cannot go stale. It spares each step through a huge folder a new decoding. */
let lastLarge: { id: string; entries: Entry[] } | undefined;

function entriesOf(trees: TreeReader, { id }: TreeRef): Entry[] {
  const entries = lastLarge?.id === id ? lastLarge.entries : trees.read({ id });
  if (entries.length >= LARGE_FOLDER) lastLarge = { id, entries };
  return entries;
}

/** Looks up one path in many snapshots, reading each version of each folder on the way only once. */
export function pathFinder(catalog: Catalog, path: BytePath): (snapshot: Snapshot) => Located | undefined {
  const seen = new Map<string, Entry | undefined>();
  return (snapshot) =>
    partsOf(path).reduce<Located | undefined>(
      (folder, name) => {
        if (folder?.entry.kind !== 'folder') return undefined;
        const { tree } = folder.entry;
        const question = `${tree.id}/${name}`;
        if (!seen.has(question))
          seen.set(
            question,
            entriesOf(catalog, tree).find((entry) => entry.name === name),
          );
        const entry = seen.get(question);
        return entry && locate(folder, entry);
      },
      atRoot(rootOf(catalog, snapshot)),
    );
}

export function itemAt(catalog: Catalog, snapshot: Snapshot, path: BytePath): Located {
  const item = pathFinder(catalog, path)(snapshot);
  if (item) return item;
  throw new LifeboatError(
    'not-found',
    `Snapshot ${snapshotId(snapshot.number)} does not have "${display(path)}"; choose another snapshot.`,
  );
}

export function toRow({ path, entry }: Located): FileRow {
  const size = entry.kind === 'folder' ? entry.tree.bytes : entry.kind === 'file' ? entry.size : null;
  return { key: path, path: display(path), kind: entry.kind, size };
}

/** Folders first, and then as a file manager sorts: whatever the case, and 2 before 10. */
export function folderRows(trees: TreeReader, folder: Located): FileRow[] {
  const { compare } = new Intl.Collator('en', { numeric: true });
  return childrenOf(trees, folder)
    .map(toRow)
    .sort((a, b) => Number(b.kind === 'folder') - Number(a.kind === 'folder') || compare(a.path, b.path));
}

/** Every word must be in the path, and one in the name itself, or a folder would bring all that it holds. */
export function searchRows(trees: TreeReader, root: Located, search: string): FileRow[] {
  const plain = (text: string): string => text.normalize().toLowerCase();
  const words = plain(search).match(/[^\s/]+/g) ?? [];
  function* matches(): Generator<FileRow> {
    for (const item of walk(trees, root)) {
      const name = plain(display(nameOf(item.path)));
      if (!words.some((word) => name.includes(word))) continue;
      const path = plain(display(item.path));
      if (words.every((word) => path.includes(word))) yield toRow(item);
    }
  }
  return firstRows(matches());
}
