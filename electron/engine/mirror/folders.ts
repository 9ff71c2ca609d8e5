import { dirname, join } from 'node:path';
import { LifeboatError, unlessFaulty } from '#shared/errors.ts';
import { disk } from '../disk/disk.ts';
import { diskPath, typedPath } from '../disk/files.ts';
import { layoutOf } from '../store/layout.ts';
import { display } from '../tree/names.ts';
import { findRegistration, mirrorNames } from './registry.ts';

/** The folder, and then each one above it. */
export function* upwardsFrom(folder: string): Generator<string> {
  yield folder;
  if (dirname(folder) !== folder) yield* upwardsFrom(dirname(folder));
}

/** With links resolved as far as the folder exists. */
export function realFolder(typed: string): string {
  if (typed.trim() === '')
    throw new LifeboatError('usage', 'No folder was given; name the folder for the copy.');
  const folder = typedPath(typed);
  const existing = [...upwardsFrom(folder)].find((path) => disk.lstat(diskPath(path))) ?? folder;
  return join(display(disk.realpath(diskPath(existing))), folder.slice(existing.length));
}

/** The mirror's folder that is, or holds, `folder`: anyone's, or one of this user's whose disk is away. */
export function mirrorAround(home: string, folder: string): string | undefined {
  const registered = new Set(mirrorNames(home).map((name) => findRegistration(home, name)?.folder));
  return [...upwardsFrom(folder)].find((path) => registered.has(path) || disk.lstat(layoutOf(path).identity));
}

/** The mirror that was probably meant: one around `folder`, or straight inside it, as on a carried disk. */
export function mirrorNear(folder: string): string | undefined {
  const names = unlessFaulty(() => disk.list(diskPath(folder))) ?? [];
  return [...upwardsFrom(folder), ...names.sort().map((name) => join(folder, display(name)))].find((path) =>
    unlessFaulty(() => disk.lstat(layoutOf(path).identity)),
  );
}
