// A copy to work on: the item alone, without the folders above it, writable and its taker's own.
import type { RestoreReport } from '#shared/restore.ts';
import type { Context } from '../context.ts';
import { disk } from '../disk/disk.ts';
import { diskPath, makeFolderAndParents } from '../disk/files.ts';
import { itemAt } from '../history/listing.ts';
import { chooseSnapshot } from '../history/when.ts';
import { Meter } from '../meter.ts';
import { loadMirror } from '../mirror/mirror.ts';
import { reading } from '../store/reader.ts';
import { Sources } from '../store/sources.ts';
import { withTarget } from '../target/open.ts';
import type { Change, Outcome } from '../target/target.ts';
import { type Entry, isFile } from '../tree/entry.ts';
import { type BytePath, display, fromText, join, nameOf, ROOT } from '../tree/names.ts';
import { walk } from '../tree/walk.ts';
import { placing } from './changes.ts';
import { checkFolder } from './destination.ts';

export type Filled = Pick<RestoreReport, 'restored' | 'bytes' | 'present' | 'differing' | 'failed'>;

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

function count(filled: Filled, change: Change, outcome: Outcome): void {
  if (!outcome.done) {
    const detail = outcome.cause === 'no-copy' ? MISSING : outcome.detail;
    filled.failed.push({ path: display(change.path), detail });
  } else if (change.action !== 'make-folder') {
    filled.restored++;
    if (change.action === 'write-file') filled.bytes += change.entry.size;
  }
}

export function takeWorkingCopy(
  name: string,
  options: { at: string; path: BytePath; target: string },
  context: Context,
): Promise<Filled & { place: BytePath; incomplete: boolean }> {
  const { layout } = loadMirror(context.home, name);
  const folder = checkFolder(context.home, options.target);
  const target = diskPath(folder);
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
      const sources = new Sources(layout, meter);
      function* changes(): Generator<Change> {
        for (const item of walk(catalog, { ...top, path: copy }))
          yield placing({ ...item, entry: workable(item.entry) }, sources);
      }
      const filled: Filled = { restored: 0, bytes: 0, present: 0, differing: [], failed: [] };
      await withTarget({ folder }, context, meter, (reached) =>
        reached.apply(changes(), (change, outcome) => count(filled, change, outcome)),
      );
      const inside = top.path === ROOT ? '' : `${display(top.path)}/`;
      const incomplete = snapshot.partial || snapshot.unread.some((path) => `${path}/`.startsWith(inside));
      return { ...filled, place: join(target, copy), incomplete };
    }),
  );
}
