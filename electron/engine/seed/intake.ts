// Brings a seed inside the mirror's folder, where it waits for a sync. Any step can be cut short and run again.
import type { Stats } from 'node:fs';
import { LifeboatError } from '#shared/errors.ts';
import type { Context } from '../context.ts';
import { disk } from '../disk/disk.ts';
import { diskPath, draftOf, listIfPresent, makeFolders, removeAll, unlockFolder } from '../disk/files.ts';
import { flushAll, flushFolder } from '../disk/flush.ts';
import { FileContent, pour, tryContent } from '../disk/source.ts';
import { FileWriter } from '../disk/writer.ts';
import { refusePlainDisk } from '../host/requirement.ts';
import { Meter } from '../meter.ts';
import { loadMirror, type Mirror } from '../mirror/mirror.ts';
import { writeDocument } from '../store/document.ts';
import type { Layout } from '../store/layout.ts';
import { EXAMPLES } from '../store/state.ts';
import { Store } from '../store/store.ts';
import { type BytePath, display, join, parentOf, partsOf } from '../tree/names.ts';
import { Patterns } from '../tree/patterns.ts';
import { holdsEveryName, spell } from '../tree/spelling.ts';
import { encodeFolder, type SeedFile } from './listing.ts';
import { type Origin, readOrigin, seedPlaces } from './places.ts';
import { putBackTaken } from './taken.ts';
import { unlessRefused, walkSeed } from './walk.ts';

const FILES_PER_FLUSH = 50_000;

/** What could not be taken in. The server's version is fetched instead. */
export interface Skipped {
  count: number;
  examples: string[];
}

export function recordSeed(layout: Layout, { folder, move }: Origin): void {
  const places = seedPlaces(layout);
  disk.mkdir(places.root);
  writeDocument(places.origin, { folder, move, inode: disk.lstat(diskPath(folder))?.ino });
}

export const hasArrived = (layout: Layout): boolean => disk.lstat(seedPlaces(layout).files) !== undefined;

/** One rename, so the seed is whole in one place or the other. */
export function moveSeedIn(layout: Layout, { folder }: Origin): void {
  const places = seedPlaces(layout);
  if (hasArrived(layout)) return;
  disk.rename(diskPath(folder), places.files);
  flushFolder(places.root);
}

/** False if it cannot be read. A copy that is already there in full is left: the sync checks every one. */
async function copyFile(from: BytePath, to: BytePath, { size }: Stats, meter: Meter): Promise<boolean> {
  const there = disk.lstat(to);
  if (there?.size === size) return true;
  if (there) removeAll(to);
  const copied = await tryContent(
    () => new FileContent(from, meter),
    async (content) => {
      const writer = new FileWriter(to);
      try {
        await pour(content, 0, content.size, (data) => (writer.write(data), meter.add(0, data.length)));
        return writer.finish();
      } finally {
        writer.close();
      }
    },
  );
  if (!copied) removeAll(to);
  return copied !== undefined;
}

/** Lists the seed's files, after copying them from `outside` if that is given. */
async function takeIn(mirror: Mirror, outside: BytePath | undefined, meter: Meter): Promise<Skipped> {
  const places = seedPlaces(mirror.layout);
  const base = outside ?? places.files;
  const skipped: Skipped = { count: 0, examples: [] };
  const onUnreadable = (path: BytePath): void => {
    if (skipped.count++ < EXAMPLES) skipped.examples.push(display(path));
  };
  const onFolder = (path: BytePath, { mode }: Stats): void => {
    if (!outside) unlessRefused(() => unlockFolder(join(base, path), mode));
  };
  const spelled = (name: BytePath): BytePath =>
    outside && !holdsEveryName(mirror.traits) ? spell(name, mirror.traits) : name;
  const excludes = new Patterns(mirror.settings.excludes);
  let unflushed: BytePath[] = [];
  if (!hasArrived(mirror.layout)) disk.mkdir(places.files);
  const listing = disk.open(draftOf(places.listing), 'replace');
  try {
    for (const { path, files } of walkSeed(base, { excludes, onFolder, onUnreadable })) {
      if (files.length === 0) continue;
      const place = partsOf(path).map(spelled).join('/') as BytePath;
      const folder = unlessRefused(() => makeFolders(places.files, place));
      const listed: SeedFile[] = [];
      for (const { name, stats } of files) {
        const from = join(base, join(path, name));
        const to = folder && join(folder, spelled(name));
        const mtime = unlessRefused(() => disk.exactTime(from));
        meter.current = join(path, name);
        if (!to || mtime === undefined || (outside && !(await copyFile(from, to, stats, meter)))) {
          onUnreadable(join(path, name));
          continue;
        }
        listed.push({ name, size: stats.size, mtime, place: spelled(name) });
        if (outside) unflushed.push(to);
        meter.add(1, outside ? 0 : stats.size);
      }
      disk.write(listing, encodeFolder(path, place, listed));
      await meter.breathe();
      if (unflushed.length < FILES_PER_FLUSH) continue;
      await flushAll(places.root, unflushed);
      unflushed = [];
    }
    // A disk that is pulled out half-way looks like a seed with many unreadable files.
    if (outside && skipped.count > 0 && isAway(outside)) throw seedAway(outside);
    await flushAll(places.root, unflushed);
    disk.fsync(listing);
  } finally {
    disk.close(listing);
  }
  disk.rename(draftOf(places.listing), places.listing);
  flushFolder(parentOf(places.listing));
  return skipped;
}

const isAway = (folder: BytePath): boolean => !unlessRefused(() => listIfPresent(folder))?.length;

function seedAway(folder: BytePath): LifeboatError {
  return new LifeboatError(
    'seed-unusable',
    `The seed at ${display(folder)} went away before all of it was taken in; plug its disk in and sync again, or sync with --accept to fetch the rest from the server.`,
  );
}

/** Finishes whatever was cut short, so that the seed, if there is one, is whole and listed. Needs the lock. */
export async function readySeed(
  mirror: Mirror,
  accept: boolean,
  meter: Meter,
  total?: { files: number; bytes: number },
): Promise<Skipped | undefined> {
  const { layout } = mirror;
  const places = seedPlaces(layout);
  removeAll(places.spent);
  if (!disk.lstat(places.root)) return undefined;
  putBackTaken(layout);
  if (disk.lstat(places.listing)) return undefined;
  const origin = readOrigin(places);
  let outside = origin && !(origin.move && hasArrived(layout)) ? diskPath(origin.folder) : undefined;
  if (outside && (isAway(outside) || (origin?.move && disk.lstat(outside)?.ino !== origin.inode))) {
    if (!accept) throw seedAway(outside);
    outside = undefined;
  }
  if (outside && origin?.move) moveSeedIn(layout, origin);
  meter.begin('copying', total);
  return takeIn(mirror, origin?.move ? undefined : outside, meter);
}

/** Takes in the seed of a mirror that has just been added, so that its disk can be unplugged. */
export async function takeSeedIn(
  name: string,
  total: { files: number; bytes: number },
  context: Context,
): Promise<Skipped | undefined> {
  const mirror = loadMirror(context.home, name);
  await refusePlainDisk(context.home, mirror.registration.folder);
  return Meter.during(context, (meter) => Store.write(mirror, () => readySeed(mirror, false, meter, total)));
}
