import { homedir } from 'node:os';
import { resolve, sep } from 'node:path';
import { type BytePath, fromText, join, parentOf, partsOf } from '../tree/names.ts';
import { disk, hasErrno, type OpenFile } from './disk.ts';
import { flushFolder } from './flush.ts';
import { ON_WINDOWS } from './system.ts';

/** A path as a person typed it, made absolute. */
export function typedPath(text: string): string {
  return resolve(text.replace(/^~(?=$|[\\/])/, () => homedir()));
}

export function diskPath(absolute: string): BytePath {
  return fromText(absolute.split(sep).join('/'));
}

export function withFile<Result>(
  path: BytePath,
  how: Parameters<typeof disk.open>[1],
  use: (file: OpenFile) => Result,
): Result {
  const file = disk.open(path, how);
  try {
    return use(file);
  } finally {
    disk.close(file);
  }
}

/**
 * Throws unless `file` could be made or changed. Windows calls every folder writable, so there it is opened, and
 * made if need be. Elsewhere it must not be: closing it would drop a lock that another thread holds on it.
 */
export function checkCanWrite(file: BytePath): void {
  if (ON_WINDOWS) withFile(file, 'append', () => undefined);
  else disk.checkWritable(parentOf(file));
}

/** For the mirror's own small files. Undefined if there is none. */
export function readWhole(path: BytePath): Buffer | undefined {
  try {
    return withFile(path, 'read', (file) => disk.read(file, Buffer.allocUnsafe(disk.fstat(file).size), 0));
  } catch (error) {
    if (hasErrno(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

export const draftOf = (path: BytePath): BytePath => `${path}.new` as BytePath;

export function writeFlushed(path: BytePath, data: Buffer | string): void {
  withFile(path, 'replace', (file) => {
    disk.write(file, Buffer.from(data));
    disk.fsync(file);
  });
}

/** After a power cut, the file is the old one or the new one. */
export function writeAtomically(path: BytePath, data: Buffer | string, draft = draftOf(path)): void {
  writeFlushed(draft, data);
  disk.rename(draft, path);
  flushFolder(parentOf(path));
}

export function listIfPresent(folder: BytePath): BytePath[] {
  return disk.lstat(folder)?.isDirectory() ? disk.list(folder) : [];
}

/** Never makes `base` itself: if its disk is unplugged, nothing may appear on the disk beneath. */
export function makeFolders(base: BytePath, relative: BytePath): BytePath {
  let path = base;
  for (const name of partsOf(relative)) {
    path = join(path, name);
    if (!disk.lstat(path)) disk.mkdir(path);
  }
  return path;
}

/** For a folder that a person has just named. */
export function makeFolderAndParents(path: BytePath, mode = 0o700): void {
  if (disk.lstat(path)) return;
  if (parentOf(path) !== '') makeFolderAndParents(parentOf(path), 0o777);
  disk.mkdir(path, mode);
}

/** Lets the owner change a folder's entries, or move it. */
export function unlockFolder(path: BytePath, mode: number): void {
  if ((mode & 0o700) !== 0o700) disk.chmod(path, (mode & 0o777) | 0o700);
}

export function removeAll(path: BytePath): void {
  const stats = disk.lstat(path);
  if (!stats) return;
  if (!stats.isDirectory()) return disk.unlink(path);
  unlockFolder(path, stats.mode);
  for (const name of disk.list(path)) removeAll(join(path, name));
  disk.rmdir(path);
}

/** Everything beneath a folder that is not itself a folder, by its path from there. */
export function* leavesOf(
  base: BytePath,
  folder = '' as BytePath,
): Generator<{ path: BytePath; size: number }> {
  for (const name of listIfPresent(join(base, folder))) {
    const path = join(folder, name);
    const stats = disk.lstat(join(base, path));
    if (stats?.isDirectory()) yield* leavesOf(base, path);
    else if (stats) yield { path, size: stats.size };
  }
}
