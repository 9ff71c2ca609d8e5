// Compares `current/` with a snapshot by `lstat` alone.
import type { Stats } from 'node:fs';
import { hasCode } from '#shared/errors.ts';
import { disk } from '../disk/disk.ts';
import { isLinkTo, mirrorMode, sameDate, type Traits } from '../disk/traits.ts';
import type { Meter } from '../meter.ts';
import { TreeCursor } from '../tree/codec.ts';
import { type FolderEntry, isFolder, type Located } from '../tree/entry.ts';
import { type BytePath, join } from '../tree/names.ts';
import { folded } from '../tree/spelling.ts';
import type { TreeReader } from '../tree/trees.ts';
import { atRoot, eachChild, locate, walk } from '../tree/walk.ts';
import { isLitter } from './litter.ts';

/**
 * `altered`: something else stands there. `redated`: a file of the right size with another date, which only its
 * hash can settle. `remoded`: only the permissions differ. `closed`: a folder that cannot be looked into.
 */
export type Flaw = 'missing' | 'altered' | 'redated' | 'remoded' | 'closed';

export interface Survey {
  flaws: Map<BytePath, { item: Located; flaw: Flaw }>;
  /** What the snapshot does not have: the folder that holds it, and its name on the disk. */
  extras: { folder: Located; name: BytePath }[];
}

export function flawOf(
  { entry }: Located,
  path: BytePath,
  stats: Stats | undefined,
  traits: Traits,
): Flaw | undefined {
  if (!stats) return 'missing';
  if (entry.kind === 'link') return isLinkTo(entry.target, path, stats, traits) ? undefined : 'altered';
  if (entry.kind === 'folder' ? !stats.isDirectory() : !stats.isFile() || stats.size !== entry.size)
    return 'altered';
  if (entry.kind === 'file' && !sameDate(stats, entry, traits)) return 'redated';
  return traits.modes && (stats.mode & 0o777) !== mirrorMode(entry) ? 'remoded' : undefined;
}

const LOOKS_PER_BREATH = 64;

export async function survey(
  current: BytePath,
  trees: TreeReader,
  root: FolderEntry,
  traits: Traits,
  meter: Meter,
): Promise<Survey> {
  const found: Survey = { flaws: new Map(), extras: [] };
  const folders: Located<FolderEntry>[] = [];

  /** Whether anything stands in its place. */
  function look(item: Located): boolean {
    const path = join(current, item.place);
    const stats = disk.lstat(path);
    const flaw = flawOf(item, path, stats, traits);
    if (flaw === 'missing' || flaw === 'altered') {
      for (const lost of walk(trees, item)) found.flaws.set(lost.path, { item: lost, flaw: 'missing' });
    } else if (isFolder(item)) folders.push(item);
    if (flaw) found.flaws.set(item.path, { item, flaw });
    return stats !== undefined;
  }

  /** Returns how many of its entries are there. Making an entry costs as much as its `lstat`, so sound files get none. */
  async function lookInto(folder: Located<FolderEntry>): Promise<number> {
    const base = join(current, folder.place);
    const cursor = new TreeCursor(trees.encoded(folder.entry.tree));
    let present = 0;
    for (;;) {
      await meter.breathe();
      const limit = present + LOOKS_PER_BREATH;
      cursor.skipFilesIf((name, size, mode, mtimeMs) => {
        const stats = present < limit ? disk.lstat(join(base, name)) : undefined;
        const isSound =
          stats?.size === size &&
          stats.isFile() &&
          Math.abs(stats.mtimeMs - mtimeMs) <= traits.dateSlackMs &&
          (!traits.modes || (stats.mode & 0o777) === mirrorMode({ kind: 'file', mode }));
        if (isSound) present++;
        return isSound;
      });
      const entry = cursor.next();
      if (!entry) return present;
      if (look(locate(folder, entry))) present++;
    }
  }

  function noteExtras(folder: Located, names: BytePath[]): void {
    const expected = new Set<string>();
    for (const { entry } of eachChild(trees, folder)) expected.add(folded(entry.alias ?? entry.name, traits));
    for (const name of names)
      if (!expected.has(folded(name, traits)) && !isLitter(name)) found.extras.push({ folder, name });
  }

  look(atRoot(root));
  for (let folder = folders.pop(); folder; folder = folders.pop()) {
    try {
      const names = disk.list(join(current, folder.place));
      const present = await lookInto(folder);
      // A disk that folds names may show one file under two of them, so there a count proves nothing.
      if (present !== names.length || traits.foldsNames) noteExtras(folder, names);
    } catch (error) {
      if (!hasCode(error, 'disk-error')) throw error;
      found.flaws.set(folder.path, { item: folder, flaw: 'closed' });
    }
  }
  return found;
}
