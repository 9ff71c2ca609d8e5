// A copy to work on: the item alone, without the folders above it, writable and its taker's own.
import type { Context } from '../context.ts';
import { disk } from '../disk/disk.ts';
import { diskPath, makeFolderAndParents } from '../disk/files.ts';
import { itemAt } from '../history/listing.ts';
import { reading } from '../history/reader.ts';
import { chooseSnapshot } from '../history/when.ts';
import { Meter } from '../meter.ts';
import { loadMirror } from '../mirror/mirror.ts';
import { type Entry, isFile } from '../tree/entry.ts';
import { type BytePath, display, fromText, join, nameOf, ROOT } from '../tree/names.ts';
import { walk } from '../tree/walk.ts';
import { type Filled, Filler } from './filler.ts';
import { checkTarget } from './restore.ts';
import { Sources } from './sources.ts';

const MISSING =
  'the mirror holds no sound copy of this version; verify the mirror, or choose another version';

/** `plan.txt`, then `plan (2).txt`: what was taken before may hold a day's work. */
function freeName(folder: BytePath, name: BytePath, isFolder: boolean): BytePath {
  const dot = isFolder || name.lastIndexOf('.') < 1 ? name.length : name.lastIndexOf('.');
  let free = name;
  for (let count = 2; disk.lstat(join(folder, free)); count++)
    free = `${name.slice(0, dot)} (${count})${name.slice(dot)}` as BytePath;
  return free;
}

/** Hard links are parted too, so that saving one file never changes another. */
function workable(entry: Entry): Entry {
  const own = { uid: process.getuid?.() ?? 0, gid: process.getgid?.() ?? 0 };
  const mode = (entry.mode & 0o755) | (entry.kind === 'folder' ? 0o700 : 0o600);
  return entry.kind === 'file' ? { ...entry, ...own, mode, linkGroup: 0 } : { ...entry, ...own, mode };
}

export function takeWorkingCopy(
  name: string,
  options: { at: string; path: BytePath; target: string },
  context: Context,
): Promise<Filled & { place: BytePath; incomplete: boolean }> {
  const { layout } = loadMirror(context.home, name);
  const target = diskPath(checkTarget(context.home, options.target));
  return Meter.during(context, (meter) =>
    reading(layout, async (catalog) => {
      const snapshot = chooseSnapshot(name, catalog.snapshots(), options.at);
      const top = itemAt(catalog, snapshot, options.path);
      const { entry } = top;
      meter.begin(
        'restoring',
        entry.kind === 'folder' ? entry.tree : { files: 1, bytes: isFile(top) ? top.entry.size : 0 },
      );
      makeFolderAndParents(target);
      const copy = freeName(target, nameOf(top.path) || fromText(name), entry.kind === 'folder');
      const filler = new Filler(target, new Sources(layout, meter), () => MISSING, false, meter);
      try {
        await filler.fill(itemAt(catalog, snapshot, ROOT));
        for (const item of walk(catalog, { ...top, path: copy }))
          await filler.fill({ ...item, entry: workable(item.entry) });
      } finally {
        await filler.finish();
      }
      const inside = top.path === ROOT ? '' : `${display(top.path)}/`;
      const incomplete = snapshot.partial || snapshot.unread.some((path) => `${path}/`.startsWith(inside));
      return { ...filler.filled, place: join(target, copy), incomplete };
    }),
  );
}
