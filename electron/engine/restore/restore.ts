import { LifeboatError } from '#shared/errors.ts';
import type { RestoreReport } from '#shared/reports.ts';
import type { Context } from '../context.ts';
import { disk } from '../disk/disk.ts';
import { diskPath, makeFolderAndParents } from '../disk/files.ts';
import { itemAt } from '../history/listing.ts';
import { excuser } from '../history/needs.ts';
import { findTyped, reading } from '../history/reader.ts';
import { chooseSnapshot } from '../history/when.ts';
import { Meter } from '../meter.ts';
import { mirrorAround, realFolder } from '../mirror/folders.ts';
import { loadMirror } from '../mirror/mirror.ts';
import type { Catalog } from '../store/catalog.ts';
import { rootOf, type Snapshot, snapshotId } from '../store/snapshot.ts';
import { readState } from '../store/state.ts';
import type { Located, LocatedFile } from '../tree/entry.ts';
import { ancestorsOf, type BytePath, display } from '../tree/names.ts';
import { Patterns } from '../tree/patterns.ts';
import { atRoot, finder, walk, walkFiles } from '../tree/walk.ts';
import { Filler } from './filler.ts';
import { Sources } from './sources.ts';

/** As for scp: a colon before any slash names a server, unless it follows a drive letter. */
const REMOTE = /^(?![A-Za-z]:[\\/])[^/\\]+:/;

export interface RestoreOptions {
  target: string;
  at?: string | undefined;
  paths?: string[] | undefined;
  /** In place of `paths`: one path by its bytes, which no name that looks the same can be taken for. */
  exactPath?: BytePath;
  dryRun?: boolean | undefined;
}

export function checkTarget(home: string, typed: string): string {
  if (REMOTE.test(typed)) {
    throw new LifeboatError(
      'usage',
      `"${typed}" names a server, and restore writes to a local folder; restore here, then copy that folder up.`,
    );
  }
  const target = realFolder(typed);
  const outer = mirrorAround(home, target);
  if (outer)
    throw new LifeboatError(
      'folder-nested',
      `${target} lies inside the mirror at ${outer}; restore to a folder outside it.`,
    );
  if (disk.lstat(diskPath(target))?.isDirectory() === false) {
    throw new LifeboatError('folder-unusable', `${target} is a file; restore to a folder.`);
  }
  return target;
}

const holds = (folder: string, path: string): boolean => folder === '' || `${path}/`.startsWith(`${folder}/`);

/** Without any that another of them holds. */
function findPaths(catalog: Catalog, snapshot: Snapshot, paths: string[]): Located[] {
  const findIn = (where: Snapshot, path: string): Located | undefined =>
    findTyped(catalog, atRoot(rootOf(catalog, where)), path);
  const found = paths.map((path) => {
    const item = findIn(snapshot, path);
    if (item) return item;
    const last = catalog.snapshots().findLast((other) => findIn(other, path));
    const advice = last
      ? `the last one that does is ${snapshotId(last.number)}, so add --at ${snapshotId(last.number)}`
      : 'nor does any other, so check the path from the top of the tree';
    throw new LifeboatError(
      'not-found',
      `Snapshot ${snapshotId(snapshot.number)} does not have "${path}"; ${advice}.`,
    );
  });
  const chosen = new Map(found.map((item) => [item.path, item]));
  return [...chosen.values()].filter(
    ({ path }) => path === '' || ![...ancestorsOf([path])].some((above) => chosen.has(above)),
  );
}

/** Brings a snapshot, or paths of it, back into a local folder. Every file is checked against its hash. */
export async function restoreMirror(
  name: string,
  options: RestoreOptions,
  context: Context,
): Promise<RestoreReport> {
  const { layout } = loadMirror(context.home, name);
  const { at, paths = [], dryRun = false } = options;
  const target = checkTarget(context.home, options.target);
  const fresh = !disk.lstat(diskPath(target));
  const state = readState(layout);

  const restore = async (catalog: Catalog, meter: Meter): Promise<RestoreReport> => {
    const snapshots = catalog.snapshots();
    const snapshot = chooseSnapshot(name, snapshots, at);
    const tops =
      options.exactPath === undefined
        ? findPaths(catalog, snapshot, paths.length > 0 ? paths : [''])
        : [itemAt(catalog, snapshot, options.exactPath)];
    const isExcused = excuser(snapshots, state);
    const freed = new Patterns(state.freed.flatMap(({ patterns }) => patterns));
    const whyMissing = (file: LocatedFile): string =>
      isExcused({ file, snapshot: snapshot.number }) || freed.covers(file.path)
        ? 'history does not keep this version: it was scratch, freed, or reported lost'
        : 'the mirror holds no sound copy of it; run verify --repair';
    // Reading every folder first means that a damaged catalog shows before anything is written.
    const total = { files: 0, bytes: 0 };
    for (const top of tops) {
      for (const { entry } of walkFiles(catalog, top)) {
        total.files++;
        total.bytes += entry.size;
      }
    }
    meter.begin('restoring', total);
    if (!dryRun) makeFolderAndParents(diskPath(target));
    const filler = new Filler(diskPath(target), new Sources(layout, meter), whyMissing, dryRun, meter);
    const find = finder(catalog, rootOf(catalog, snapshot));
    try {
      for (const top of tops) {
        const above = [...ancestorsOf([top.path])].reverse().flatMap((path) => find(path) ?? []);
        for (const folder of above) await filler.fill(folder, fresh && folder.path === '');
        for (const item of walk(catalog, top)) await filler.fill(item);
      }
    } finally {
      await filler.finish();
    }
    const { number, takenAt, partial } = snapshot;
    const asked = tops.map(({ path }) => display(path));
    const unread = snapshot.unread.filter((path) =>
      asked.some((top) => holds(top, path) || holds(path, top)),
    );
    return { name, snapshot: snapshotId(number), takenAt, target, dryRun, ...filler.filled, partial, unread };
  };
  return Meter.during(context, (meter) => reading(layout, (catalog) => restore(catalog, meter)));
}
