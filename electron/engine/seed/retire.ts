// What becomes of the part of a seed that the server lacks, or has differently.
import { formatBytes, plural } from '#shared/format.ts';
import { disk } from '../disk/disk.ts';
import { removeAll } from '../disk/files.ts';
import { flushFolder } from '../disk/flush.ts';
import type { Meter } from '../meter.ts';
import { isLitter } from '../store/litter.ts';
import type { Store } from '../store/store.ts';
import type { Located } from '../tree/entry.ts';
import { type BytePath, display, join, ROOT } from '../tree/names.ts';
import type { Patterns } from '../tree/patterns.ts';
import { readOrigin, seedPlaces } from './places.ts';
import { unlessRefused } from './walk.ts';

/** When the server lacks this share of a seed, the server may be the one that is wrong. */
const ALARMING_SHARE = 0.5;

interface Server {
  find: (path: BytePath) => Located | undefined;
  excludes: Patterns;
}

interface Remainder {
  files: number;
  bytes: number;
  /** Those at whose paths the server has nothing. */
  lacking: number;
}

/** Removes emptied folders, and links that the copy now has. Counts the rest, and says whether there is none. */
async function sweep(
  base: BytePath,
  path: BytePath,
  server: Server,
  left: Remainder,
  meter: Meter,
): Promise<boolean> {
  const at = join(base, path);
  const stats = unlessRefused(() => disk.lstat(at));
  const names = stats?.isDirectory() ? unlessRefused(() => disk.list(at)) : undefined;
  if (names) {
    await meter.breathe();
    let emptied = true;
    for (const name of names) emptied = (await sweep(base, join(path, name), server, left, meter)) && emptied;
    if (emptied) unlessRefused(() => disk.rmdir(at));
    return emptied;
  }
  const entry = server.find(path)?.entry;
  if (stats?.isSymbolicLink() && entry?.kind === 'link' && entry.target === disk.readlink(at)) {
    unlessRefused(() => disk.unlink(at));
    return true;
  }
  left.files++;
  left.bytes += stats?.isFile() ? stats.size : 0;
  if (!entry && !isLitter(path) && !server.excludes.covers(path)) left.lacking++;
  return false;
}

/** What is left of a moved seed has no other copy, and is always kept. */
export async function retireSeed(
  store: Store,
  server: Server,
  seedFiles: number,
  meter: Meter,
): Promise<void> {
  const places = seedPlaces(store.layout);
  const moved = readOrigin(places)?.move ?? true;
  const left = { files: 0, bytes: 0, lacking: 0 };
  removeAll(places.taken);
  if (disk.lstat(places.files)) await sweep(places.files, ROOT, server, left, meter);
  const alarming = left.lacking > seedFiles * ALARMING_SHARE;
  if (left.files > 0 && (moved || alarming)) {
    const warning = alarming ? 'The server lacks most of the seed: check that it has not lost files. ' : '';
    const what = `${plural(left.files, 'file')} (${formatBytes(left.bytes)})`;
    store.notify(
      'seed',
      `${warning}Of the seed, ${what} did not match the mirrored tree. Kept in ${display(places.kept)}, until you delete that folder.`,
    );
    disk.rename(places.files, places.kept);
    flushFolder(places.root);
  }
  // In one step, since a seed with some of its parts gone would be taken in again.
  disk.rename(places.root, places.spent);
  removeAll(places.spent);
}
