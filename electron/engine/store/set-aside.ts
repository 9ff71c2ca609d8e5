import type { Stats } from 'node:fs';
import { disk } from '../disk/disk.ts';
import { makeFolders, unlockFolder } from '../disk/files.ts';
import { ancestorsOf, type BytePath, join, nameOf, parentOf } from '../tree/names.ts';
import type { Layout } from './layout.ts';
import { isLitter } from './litter.ts';

/** A second edit at one place, or under a link that was set aside, goes into a folder of its own. */
function freePlace(layout: Layout, batch: BytePath, place: BytePath): BytePath {
  const at = (relative: BytePath): Stats | undefined => disk.lstat(join(layout.private, relative));
  for (let attempt = 0; ; attempt++) {
    const kept = join(join(nameOf(layout.setAside), attempt > 0 ? `${batch}-${attempt}` : batch), place);
    const fromTheTop = [...ancestorsOf([kept])].reverse();
    // The first two are `.lifeboat` and `set-aside`, where no other name would help.
    if (fromTheTop.slice(2).every((folder) => at(folder)?.isDirectory() ?? true) && !at(kept)) return kept;
  }
}

/** Moves out of `current/` something that Lifeboat did not put there. Returns where in `.lifeboat` it is kept. */
export function evict(layout: Layout, batch: BytePath, place: BytePath): BytePath | undefined {
  const path = join(layout.current, place);
  const stats = disk.lstat(path);
  if (!stats) return undefined;
  if (stats.isFile() && isLitter(place)) return void disk.unlink(path);
  if (stats.isDirectory()) unlockFolder(path, stats.mode);
  const kept = freePlace(layout, batch, place || nameOf(layout.current));
  makeFolders(layout.private, parentOf(kept));
  disk.rename(path, join(layout.private, kept));
  return kept;
}
