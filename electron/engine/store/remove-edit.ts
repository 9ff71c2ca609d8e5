import { disk } from '../disk/disk.ts';
import { unlockFolder } from '../disk/files.ts';
import { type BytePath, join, parentOf } from '../tree/names.ts';
import type { Layout } from './layout.ts';

const unlock = (folder: BytePath): void => unlockFolder(folder, disk.lstat(folder)?.mode ?? 0o700);

/** Deletes one edit, by its path under `set-aside/`, and the folders that this leaves empty. */
export function removeEdit(layout: Layout, key: BytePath): void {
  const place = join(layout.setAside, key);
  unlock(parentOf(place));
  disk.unlink(place);
  for (let above = parentOf(key); above !== ''; above = parentOf(above)) {
    const folder = join(layout.setAside, above);
    if (disk.list(folder).length > 0) break;
    unlock(parentOf(folder));
    disk.rmdir(folder);
  }
}
