import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { inParallel } from '../collections.ts';
import { type BytePath, display } from '../tree/names.ts';
import { disk, hasErrno } from './disk.ts';
import { ON_WINDOWS } from './system.ts';

/** Past this many, one flush of the whole file system is quicker, though it flushes other programs' writes too. */
const MANY = 400;
const AT_ONCE = 16;

/** Some file systems cannot flush a folder, and Windows documents no way to. */
const cannotFlushFolder = (error: unknown): boolean =>
  hasErrno(error, 'EINVAL', 'EISDIR', 'ENOTSUP', 'ENOSYS');

export function flushFolder(path: BytePath): void {
  if (ON_WINDOWS) return;
  const folder = disk.open(path, 'read');
  try {
    disk.fsync(folder);
  } catch (error) {
    if (!cannotFlushFolder(error)) throw error;
  } finally {
    disk.close(folder);
  }
}

async function flushOne(path: BytePath): Promise<void> {
  const stats = disk.lstat(path);
  if (!stats || !(stats.isFile() || (stats.isDirectory() && !ON_WINDOWS))) return;
  // Windows flushes only what is open for writing.
  const locked = ON_WINDOWS && (stats.mode & 0o200) === 0;
  if (locked) disk.chmod(path, stats.mode | 0o200);
  const file = disk.open(path, ON_WINDOWS ? 'update' : 'read');
  try {
    await disk.fsyncInPool(file);
  } catch (error) {
    if (stats.isFile() || !cannotFlushFolder(error)) throw error;
  } finally {
    disk.close(file);
    if (locked) disk.chmod(path, stats.mode);
  }
}

/** Makes files and folders, all on the file system of `base`, survive a power cut. */
export async function flushAll(base: BytePath, paths: BytePath[]): Promise<void> {
  // macOS's `sync` may return before anything is written.
  if (paths.length > MANY && process.platform === 'linux') {
    try {
      await promisify(execFile)('sync', ['-f', display(base)]);
      return;
    } catch {
      // Flushing each one needs no other program, and names the file if the disk is at fault.
    }
  }
  await inParallel(paths, AT_ONCE, flushOne);
}
