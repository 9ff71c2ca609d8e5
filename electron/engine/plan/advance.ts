// Builds the tree of the next snapshot: the copy, moved as far towards the target as what has landed allows. Pure.
import type { Hash } from '../hash.ts';
import type { Entry, FileEntry, FolderEntry, Located, LocatedFile } from '../tree/entry.ts';
import { ancestorsOf, type BytePath } from '../tree/names.ts';
import { folded, holdsEveryName, type NameRules } from '../tree/spelling.ts';
import type { Drafts } from '../tree/trees.ts';
import { atRoot, eachChild, zipByName } from '../tree/walk.ts';

export interface Landing {
  /** The files that are staged or carried, by path, with their hashes, and the folders that are carried whole. */
  files: Map<BytePath, FileEntry | FolderEntry>;
  /** Old paths that go with this batch, because what they held has moved. */
  vacated: Set<BytePath>;
  /** The last batch also takes every change that needs no content, removals included. */
  last: boolean;
  hashOf(file: LocatedFile): Hash | undefined;
}

export function advance(
  trees: Drafts,
  head: FolderEntry,
  target: FolderEntry,
  landing: Landing,
  rules: NameRules,
): FolderEntry {
  const touched = ancestorsOf([...landing.files.keys(), ...landing.vacated]);
  const onDisk = ({ alias, name }: Entry): string => folded(alias ?? name, rules);

  function keep(old: Located | undefined): Entry | undefined {
    if (!old || landing.vacated.has(old.path)) return undefined;
    if (old.entry.kind !== 'folder' || !touched.has(old.path)) return old.entry;
    return { ...old.entry, tree: trees.write(keptIn(old)) };
  }

  function* keptIn(folder: Located): Generator<Entry> {
    for (const child of eachChild(trees, folder)) {
      const entry = keep(child);
      if (entry) yield entry;
    }
  }

  function next(old: Located | undefined, wanted: Located): Entry | undefined {
    const { entry, path } = wanted;
    const landed = landing.files.get(path);
    if (landed) return landed;
    if (entry.kind === 'folder')
      return landing.last || touched.has(path) ? merge(old, { ...wanted, entry }) : keep(old);
    if (!landing.last) return keep(old);
    if (entry.kind === 'link') return entry;
    const hash = landing.hashOf(wanted as LocatedFile);
    // Otherwise its content did not arrive, or arrived in an earlier batch as a newer version.
    if (old?.entry.kind !== 'file' || old.entry.hash !== hash) return keep(old);
    return entry.hash === hash ? entry : { ...entry, hash };
  }

  function merge(old: Located | undefined, wanted: Located<FolderEntry>): FolderEntry {
    const same = old?.entry.kind === 'folder' && old.entry.tree.id === wanted.entry.tree.id;
    if (same && !touched.has(wanted.path)) return wanted.entry;
    const lingering = new Set<Entry>();
    function* merged(): Generator<Entry> {
      for (const [before, after] of zipByName(eachChild(trees, old), eachChild(trees, wanted))) {
        const entry = after ? next(before, after) : landing.last ? undefined : keep(before);
        if (entry && !after) lingering.add(entry);
        if (entry) yield entry;
      }
    }
    // The last batch goes through every folder that an earlier one landed, and finds most as they are.
    const before = old?.entry.kind === 'folder' ? old.entry.tree : undefined;
    if (landing.last || holdsEveryName(rules))
      return { ...wanted.entry, tree: trees.write(merged(), before) };
    const entries = [...merged()];
    // A name that is due to go cannot wait for the last batch if a newcomer needs its place on the disk.
    const needed = new Set(
      lingering.size > 0 ? entries.filter((entry) => !lingering.has(entry)).map(onDisk) : [],
    );
    return {
      ...wanted.entry,
      tree: trees.write(entries.filter((entry) => !lingering.has(entry) || !needed.has(onDisk(entry)))),
    };
  }

  return merge(atRoot(head), atRoot(target));
}
