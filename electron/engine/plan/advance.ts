// Builds the tree of the next snapshot: the copy, moved as far towards the target as what has landed allows. Pure.
import type { Hash } from '../hash.ts';
import type { Entry, FileEntry, FolderEntry, Located, LocatedFile } from '../tree/entry.ts';
import { ancestorsOf, type BytePath } from '../tree/names.ts';
import { folded, holdsEveryName, type NameRules } from '../tree/spelling.ts';
import type { Drafts } from '../tree/trees.ts';
import { atRoot, childrenOf, zipByName } from '../tree/walk.ts';

export interface Landing {
  /** The files that are staged or carried, by path, with their hashes. */
  files: Map<BytePath, FileEntry>;
  /** Old paths that go with this batch, because their files have moved. */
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
    return { ...old.entry, tree: trees.write(childrenOf(trees, old).flatMap((child) => keep(child) ?? [])) };
  }

  function next(old: Located | undefined, wanted: Located): Entry | undefined {
    const { entry, path } = wanted;
    if (entry.kind === 'folder')
      return landing.last || touched.has(path) ? merge(old, { ...wanted, entry }) : keep(old);
    const landed = landing.files.get(path);
    if (landed || !landing.last) return landed ?? keep(old);
    if (entry.kind === 'link') return entry;
    const hash = landing.hashOf({ ...wanted, entry });
    // Otherwise its content did not arrive, or arrived in an earlier batch as a newer version.
    return old?.entry.kind === 'file' && old.entry.hash === hash ? { ...entry, hash } : keep(old);
  }

  function merge(old: Located | undefined, wanted: Located<FolderEntry>): FolderEntry {
    const same = old?.entry.kind === 'folder' && old.entry.tree.id === wanted.entry.tree.id;
    if (same && !touched.has(wanted.path)) return wanted.entry;
    const entries: Entry[] = [];
    const lingering = new Set<Entry>();
    for (const [before, after] of zipByName(childrenOf(trees, old), childrenOf(trees, wanted))) {
      const entry = after ? next(before, after) : landing.last ? undefined : keep(before);
      if (entry) entries.push(entry);
      if (entry && !after) lingering.add(entry);
    }
    if (lingering.size === 0 || holdsEveryName(rules)) return { ...wanted.entry, tree: trees.write(entries) };
    // A name that is due to go cannot wait for the last batch if a newcomer needs its place on the disk.
    const needed = new Set(entries.filter((entry) => !lingering.has(entry)).map(onDisk));
    return {
      ...wanted.entry,
      tree: trees.write(entries.filter((entry) => !lingering.has(entry) || !needed.has(onDisk(entry)))),
    };
  }

  return merge(atRoot(head), atRoot(target));
}
