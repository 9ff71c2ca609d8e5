import { LifeboatError } from '#shared/errors.ts';
import { disk, hasErrno } from '../disk/disk.ts';
import { unlockFolder } from '../disk/files.ts';
import type { Meter } from '../meter.ts';
import { type BytePath, display, join } from '../tree/names.ts';

/** Whether it went. Linux answers EBUSY for any mount, even of the same disk, whose device number would not tell. */
function removeIfEmpty(path: BytePath, isOtherDevice: boolean): boolean {
  try {
    disk.rmdir(path);
    return true;
  } catch (error) {
    if (!isOtherDevice && hasErrno(error, 'ENOTEMPTY', 'EEXIST')) return false;
    if (!isOtherDevice && !hasErrno(error, 'EBUSY')) throw error;
    const message = `${display(path)} is in use, or has something mounted on it that is not Lifeboat's to erase; close or unmount it.`;
    throw new LifeboatError('disk-error', message, { errno: 'EBUSY' });
  }
}

/** Removes a tree of `device`. It follows no link, and enters no other mount. */
export async function eraseTree(path: BytePath, device: number, meter: Meter): Promise<void> {
  const stats = disk.lstat(path);
  if (!stats) return;
  if (!stats.isDirectory()) {
    disk.unlink(path);
    meter.add(1, stats.size);
    return meter.breathe();
  }
  if (removeIfEmpty(path, stats.dev !== device)) return;
  unlockFolder(path, stats.mode);
  for (const name of disk.list(path)) await eraseTree(join(path, name), device, meter);
  disk.rmdir(path);
}
