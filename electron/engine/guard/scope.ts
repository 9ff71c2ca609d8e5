// Which files the guard watches over. Pure.
import type { Settings } from '../mirror/settings.ts';
import { isLitter } from '../store/litter.ts';
import type { FolderEntry, LocatedFile } from '../tree/entry.ts';
import { type BytePath, parentOf, ROOT } from '../tree/names.ts';
import { Patterns } from '../tree/patterns.ts';
import type { TreeReader } from '../tree/trees.ts';
import { atRoot, walkFiles } from '../tree/walk.ts';

export type IsWatched = (path: BytePath, isFolder?: boolean) => boolean;

/** Everything but scratch, what is excluded, and litter. */
export function watching({ scratch, excludes }: Pick<Settings, 'scratch' | 'excludes'>): IsWatched {
  const spared = [scratch, excludes].filter((list) => list.length > 0).map((list) => new Patterns(list));
  const passes: IsWatched = (path, isFolder = false) => !spared.some((list) => list.matches(path, isFolder));
  const folders = new Map<BytePath, boolean>([[ROOT, true]]);
  function watchesFolder(path: BytePath): boolean {
    const watched = folders.get(path) ?? (watchesFolder(parentOf(path)) && passes(path, true));
    folders.set(path, watched);
    return watched;
  }
  return (path, isFolder) =>
    isFolder ? watchesFolder(path) : watchesFolder(parentOf(path)) && passes(path) && !isLitter(path);
}

export function watchedFiles(
  trees: TreeReader,
  root: FolderEntry,
  isWatched: IsWatched,
): Generator<LocatedFile> {
  return walkFiles(trees, atRoot(root), ({ path, entry }) => isWatched(path, entry.kind === 'folder'));
}
