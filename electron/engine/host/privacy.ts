import { LifeboatError } from '#shared/errors.ts';
import { disk } from '../disk/disk.ts';
import { diskPath } from '../disk/files.ts';
import { upwardsFrom } from '../mirror/folders.ts';

/**
 * Shuts other accounts out of a mirror's folder. It never rejects: a read-only disk, or one with no permissions,
 * stays as it is. Call it after a seed has moved in, since on Windows what is moved keeps its old permissions.
 */
export async function makePrivate(folder: string): Promise<void> {
  if (process.platform === 'win32') {
    const { restrictToUser } = await import('./windows-acl.ts');
    return restrictToUser(folder);
  }
  try {
    const stats = disk.lstat(diskPath(folder));
    if (stats?.isDirectory() && stats.mode & 0o077) disk.chmod(diskPath(folder), stats.mode & 0o700);
  } catch (error) {
    if (!(error instanceof LifeboatError)) throw error;
  }
}

/** By modes alone, so never on Windows. A closed folder higher up keeps people out as well. */
export function isOpenToOthers(folder: string): boolean {
  const own = process.platform === 'win32' ? undefined : disk.lstat(diskPath(folder));
  if (!own?.isDirectory() || (own.mode & 0o011) === 0) return false;
  return [...upwardsFrom(folder)].every((path) => {
    const stats = disk.lstat(diskPath(path));
    return stats && stats.mode & (stats.gid === own.gid ? 0o011 : 0o001);
  });
}
