// What a restore is to bring back: a snapshot, or what an earlier run replaced, or paths of either.
import { LifeboatError } from '#shared/errors.ts';
import type { RestoreOptions } from '#shared/restore.ts';
import { excuser } from '../history/needs.ts';
import { chooseSnapshot } from '../history/when.ts';
import type { Meter } from '../meter.ts';
import type { Mirror } from '../mirror/mirror.ts';
import { folderOf, REPLACED_ID } from '../replaced/listing.ts';
import { openReplaced } from '../replaced/tree.ts';
import type { Catalog } from '../store/catalog.ts';
import { findTyped } from '../store/reader.ts';
import { rootOf, snapshotId } from '../store/snapshot.ts';
import { Sources } from '../store/sources.ts';
import { readState } from '../store/state.ts';
import type { Accounts } from '../target/target.ts';
import type { FolderEntry, LocatedFile } from '../tree/entry.ts';
import { type BytePath, display, ROOT } from '../tree/names.ts';
import { Patterns } from '../tree/patterns.ts';
import type { TreeStore } from '../tree/trees.ts';
import { atRoot, finder } from '../tree/walk.ts';
import { cached } from './cached-trees.ts';

const NO_SOUND_COPY = 'the mirror holds no sound copy of it; run verify --repair';
const NOT_KEPT = 'history does not keep this version: it was scratch, freed, or reported lost';

export interface Choice extends Pick<RestoreOptions, 'at' | 'paths'> {
  /** In place of `paths`: by their bytes, which no name that looks the same can be taken for. */
  exactPaths?: BytePath[] | undefined;
}

interface Origin extends Accounts {
  id: string;
  takenAt: string;
  partial: boolean;
  unread: string[];
  excludes: string[];
  trees: TreeStore;
  root: FolderEntry;
  sources: Sources;
  whyMissing: (file: LocatedFile) => string;
  /** What to do about a typed path that it lacks. */
  adviceOn: (typed: string) => string;
}

export interface Wanted extends Origin {
  /** Each with all that it holds. */
  paths: BytePath[];
}

function fromSnapshot(
  { name, layout }: Mirror,
  catalog: Catalog,
  at: string | undefined,
  meter: Meter,
): Origin {
  const state = readState(layout);
  const snapshots = catalog.snapshots();
  const snapshot = chooseSnapshot(name, snapshots, at ?? state.hold?.snapshot);
  const isExcused = excuser(snapshots, state);
  const freed = new Patterns(state.freed.flatMap(({ patterns }) => patterns));
  return {
    ...snapshot,
    id: snapshotId(snapshot.number),
    trees: cached(catalog),
    root: rootOf(catalog, snapshot),
    sources: new Sources(layout, meter),
    whyMissing: (file) =>
      isExcused({ file, snapshot: snapshot.number }) || freed.covers(file.path) ? NOT_KEPT : NO_SOUND_COPY,
    adviceOn(typed) {
      const last = snapshots.findLast((other) => findTyped(catalog, atRoot(rootOf(catalog, other)), typed));
      return last
        ? `the last one that does is ${snapshotId(last.number)}, so add --at ${snapshotId(last.number)}`
        : 'nor does any other, so check the path from the top of the tree';
    },
  };
}

function fromReplaced({ name, layout }: Mirror, id: string, meter: Meter): Origin {
  return {
    ...openReplaced(name, layout, id),
    ...{ id, partial: false, unread: [], excludes: [] },
    sources: new Sources(layout, meter, folderOf(layout, id)),
    whyMissing: () => 'the mirror holds no sound copy of what was replaced; run verify',
    adviceOn: () => 'it holds only what that run replaced',
  };
}

function findPaths(origin: Origin, { paths = [], exactPaths }: Choice): BytePath[] {
  const { id, trees, root } = origin;
  const lacks = (path: string, advice: string): never => {
    throw new LifeboatError('not-found', `Snapshot ${id} does not have "${path}"; ${advice}.`);
  };
  const find = finder(trees, root);
  if (exactPaths)
    return exactPaths.map((path) => find(path)?.path ?? lacks(display(path), 'choose another snapshot'));
  if (paths.length === 0) return [ROOT];
  return paths.map(
    (typed) => findTyped(trees, atRoot(root), typed)?.path ?? lacks(typed, origin.adviceOn(typed)),
  );
}

const holds = (folder: string, path: string): boolean => folder === '' || `${path}/`.startsWith(`${folder}/`);

/** While a mirror is held, the snapshot that the hold pinned is the good copy, and so the default. */
export function findWanted(mirror: Mirror, catalog: Catalog, choice: Choice, meter: Meter): Wanted {
  const id = choice.at?.trim().toLowerCase() ?? '';
  const origin = REPLACED_ID.test(id)
    ? fromReplaced(mirror, id, meter)
    : fromSnapshot(mirror, catalog, choice.at, meter);
  const paths = [...new Set(findPaths(origin, choice))];
  const asked = paths.map(display);
  const unread = origin.unread.filter((path) => asked.some((top) => holds(top, path) || holds(path, top)));
  return { ...origin, paths, unread };
}
