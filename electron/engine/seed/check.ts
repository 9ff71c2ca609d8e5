// Everything that can be said against a seed before anything has been made or moved.
import { dirname, join as joinText } from 'node:path';
import type { SeedFacts } from '#shared/api/setup.ts';
import { LifeboatError } from '#shared/errors.ts';
import { formatBytes } from '#shared/format.ts';
import { disk } from '../disk/disk.ts';
import { diskPath, typedPath } from '../disk/files.ts';
import { sha256 } from '../hash.ts';
import type { Meter } from '../meter.ts';
import { mirrorAround, realFolder, upwardsFrom } from '../mirror/folders.ts';
import { findRegistration, mirrorNames } from '../mirror/registry.ts';
import type { Remote, Scan } from '../remote/remote.ts';
import { layoutOf } from '../store/layout.ts';
import { EMPTY_ROOT } from '../tree/codec.ts';
import { type BytePath, display, join } from '../tree/names.ts';
import { Patterns } from '../tree/patterns.ts';
import { Drafts } from '../tree/trees.ts';
import { loosely } from './names.ts';
import type { Origin } from './places.ts';
import { unlessRefused, walkSeed } from './walk.ts';

const TOP_FOLDERS_ONLY = ['*', '!/*/'];
const COPY_INSTEAD = 'leave out --move-seed, and it is copied instead';

const refusal = (message: string): LifeboatError => new LifeboatError('seed-unusable', message);
const liesIn = (inner: string, outer: string): boolean => [...upwardsFrom(inner)].includes(outer);
const statsOf = (folder: string): ReturnType<typeof disk.lstat> => disk.lstat(diskPath(folder));
const nearestExisting = (folder: string): string => [...upwardsFrom(folder)].find(statsOf) ?? folder;

function checkMovable(home: string, seed: string, folder: string): void {
  const mirror =
    mirrorAround(home, seed) ??
    mirrorNames(home)
      .map((name) => findRegistration(home, name)?.folder)
      .find((other) => other && liesIn(other, seed));
  if (mirror) throw refusal(`Moving ${seed} would break the mirror at ${mirror}; ${COPY_INSTEAD}.`);
  if (liesIn(realFolder(home), seed))
    throw refusal(`Moving ${seed} would take along Lifeboat's own settings in ${home}; ${COPY_INSTEAD}.`);
  const device = statsOf(nearestExisting(folder))?.dev;
  if (statsOf(seed)?.dev !== device)
    throw refusal(`${seed} is on another disk than ${folder}, so it cannot be moved there; ${COPY_INSTEAD}.`);
  for (const path of [seed, dirname(seed)]) {
    if (!unlessRefused(() => (disk.checkWritable(diskPath(path)), true)))
      throw refusal(`Lifeboat cannot write in ${path}, so it cannot move the seed; ${COPY_INSTEAD}.`);
  }
}

/** The seed's real folder. A mirror's folder stands for its `current/`. */
export function locateSeed(home: string, wanted: Origin, folder: string): Origin {
  if (wanted.folder.trim() === '') throw refusal('No seed was given; name the folder that holds the copy.');
  const typed = typedPath(wanted.folder);
  const real = unlessRefused(() => display(disk.realpath(diskPath(typed))));
  if (!real) throw refusal(`There is no folder ${typed}; check the path, and that its disk is plugged in.`);
  if (!statsOf(real)?.isDirectory())
    throw refusal(`${typed} is a file; name the folder that holds the copy, unpacked.`);
  const seed = unlessRefused(() => disk.lstat(layoutOf(real).identity)) ? joinText(real, 'current') : real;
  if (liesIn(seed, folder) || liesIn(folder, seed))
    throw refusal(`The seed ${seed} and the mirror's folder ${folder} overlap; put the mirror beside it.`);
  if (!unlessRefused(() => disk.list(diskPath(seed))))
    throw refusal(`Lifeboat cannot read ${seed}; check its permissions.`);
  if (wanted.move) checkMovable(home, seed, folder);
  return { folder: seed, move: wanted.move };
}

/** Counts the seed, and throws unless a copy of it would fit. */
export async function sizeSeed(
  seed: Origin,
  folder: string,
  excludes: Patterns,
  meter: Meter,
): Promise<SeedFacts> {
  const size = { files: 0, bytes: 0 };
  let needed = 0;
  meter.begin('scanning');
  for (const { files } of walkSeed(diskPath(seed.folder), { excludes })) {
    for (const { stats } of files) {
      size.bytes += stats.size;
      needed += Math.min(stats.size, stats.blocks * 512);
    }
    size.files += files.length;
    meter.add(files.length, 0);
    await meter.breathe();
  }
  const short = needed - disk.space(diskPath(nearestExisting(folder))).free;
  if (!seed.move && short > 0) {
    throw refusal(
      `A copy of the seed needs ${formatBytes(short)} more than is free for ${folder}; free some space, or if both are on one disk, move it in with --move-seed.`,
    );
  }
  return { ...seed, ...size };
}

function foldersIn(path: BytePath): BytePath[] {
  const names = unlessRefused(() => disk.list(path)) ?? [];
  return names.filter((name) => unlessRefused(() => disk.lstat(join(path, name)))?.isDirectory());
}

/** On the server itself, or through a mount of it. With no mount inside, `volumes` is a digest of the root's inode. */
function isTheSource(folder: string, { volumes, root }: Scan): boolean {
  const isSameInode = volumes === sha256(`\0${statsOf(folder)?.ino}\0`).slice(0, 16);
  return isSameInode && disk.exactTime(diskPath(folder)) === root.mtime;
}

/** Throws if the tree is plainly one level down, or would itself be moved. Returns whether the two tops have anything in common. */
export async function checkLevel(seed: Origin, remote: Remote): Promise<boolean> {
  const trees = new Drafts();
  const excludes = new Patterns(TOP_FOLDERS_ONLY);
  const scan = await remote.scan({
    trees,
    known: EMPTY_ROOT,
    since: undefined,
    excludes,
    maxPathBytes: 1023,
  });
  if (seed.move && isTheSource(seed.folder, scan))
    throw refusal(`${seed.folder} looks like the server's own folder, which must stay; ${COPY_INSTEAD}.`);
  const onServer = new Set(trees.read(scan.root.tree).map(({ name }) => loosely(name)));
  const shared = (path: BytePath): number =>
    foldersIn(path).filter((name) => onServer.has(loosely(name))).length;
  const top = diskPath(seed.folder);
  if (onServer.size === 0 || shared(top) > 0) return true;
  const below = foldersIn(top).find((name) => shared(join(top, name)) > onServer.size / 2);
  if (!below) return false;
  throw refusal(
    `The server's folders are one level below ${seed.folder}; name ${display(join(top, below))} as the seed.`,
  );
}
