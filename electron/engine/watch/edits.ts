// Tells edits made by hand from Lifeboat's own work, by comparing folders of `current/` with the newest snapshot.
import { hasCode } from '#shared/errors.ts';
import type { Context } from '../context.ts';
import { disk } from '../disk/disk.ts';
import { hashFile } from '../disk/source.ts';
import { Meter } from '../meter.ts';
import { loadMirror, type Mirror } from '../mirror/mirror.ts';
import { pendingJournalPath } from '../store/journal.ts';
import { isLitter } from '../store/litter.ts';
import { reading } from '../store/reader.ts';
import { recordNumbers } from '../store/records.ts';
import { rootOf } from '../store/snapshot.ts';
import { flawOf } from '../store/survey.ts';
import { isFile, type Located } from '../tree/entry.ts';
import { type BytePath, display, join, nameOf, parentOf, ROOT } from '../tree/names.ts';
import { folded } from '../tree/spelling.ts';
import type { TreeReader } from '../tree/trees.ts';
import { atRoot, childrenOf } from '../tree/walk.ts';

const EXAMPLES = 20;
/** A larger file with a new date is taken for edited, unread. */
const MAX_HASHED_BYTES = 64 << 20;

/** The edits directly inside one folder. A whole folder that came or went is one edit. */
export interface FolderEdits {
  folder: BytePath;
  count: number;
  examples: string[];
}

async function isEdited({ layout, traits }: Mirror, item: Located, meter: Meter): Promise<boolean> {
  const path = join(layout.current, item.place);
  const flaw = flawOf(item, path, disk.lstat(path), traits);
  if (flaw !== 'redated' || !isFile(item)) return flaw === 'missing' || flaw === 'altered';
  return item.entry.size > MAX_HASHED_BYTES || (await hashFile(path, meter)) !== item.entry.hash;
}

async function editsIn(
  mirror: Mirror,
  trees: TreeReader,
  folder: Located,
  meter: Meter,
): Promise<BytePath[]> {
  const { layout, traits } = mirror;
  const path = join(layout.current, folder.place);
  const children = childrenOf(trees, folder);
  // Any other folder that has gone is an edit in its parent.
  if (!disk.lstat(path)?.isDirectory())
    return folder.place === ROOT ? children.map(({ place }) => place) : [];
  const expected = new Set(children.map(({ place }) => folded(nameOf(place), traits)));
  const extras = disk.list(path).filter((name) => !expected.has(folded(name, traits)));
  const edits = extras.map((name) => join(folder.place, name));
  for (const child of children) {
    await meter.breathe();
    if (await isEdited(mirror, child, meter)) edits.push(child.place);
  }
  return edits.filter((place) => !isLitter(place));
}

/** Finds folders by their place on the disk. */
function folderFinder(trees: TreeReader, root: Located): (place: BytePath) => Located | undefined {
  const known = new Map<BytePath, Located>([[ROOT, root]]);
  const opened = new Set<BytePath>();
  return function find(place): Located | undefined {
    const parent = parentOf(place);
    if (place !== ROOT && !opened.has(parent)) {
      opened.add(parent);
      for (const child of childrenOf(trees, find(parent)))
        if (child.entry.kind === 'folder') known.set(child.place, child);
    }
    return known.get(place);
  };
}

/** Takes no lock. Null if a commit ran meanwhile, since `current/` and the snapshot differ until it ends. */
export function findEdits(
  { name, folders }: { name: string; folders: BytePath[] },
  context: Context,
): Promise<FolderEdits[] | null> {
  const mirror = loadMirror(context.home, name);
  const { layout } = mirror;
  // In this order, since a commit publishes its record before it removes its journal.
  const version = (): number | null =>
    pendingJournalPath(layout) ? null : (recordNumbers(layout).at(-1) ?? 0);
  const before = version();
  if (before === null) return Promise.resolve(null);
  return Meter.during(context, (meter) =>
    reading(layout, async (catalog) => {
      const find = folderFinder(catalog, atRoot(rootOf(catalog, catalog.head())));
      const found: FolderEdits[] = [];
      for (const folder of folders) {
        const item = find(folder);
        try {
          const edits = item ? await editsIn(mirror, catalog, item, meter) : [];
          found.push({ folder, count: edits.length, examples: edits.slice(0, EXAMPLES).map(display) });
        } catch (error) {
          // What cannot be read is for the next sync to report.
          if (!hasCode(error, 'disk-error')) throw error;
        }
      }
      return version() === before ? found : null;
    }),
  );
}
