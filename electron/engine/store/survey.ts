// Compares `current/` with a snapshot by `lstat` alone.
import type { Stats } from 'node:fs';
import { hasCode } from '#shared/errors.ts';
import { disk } from '../disk/disk.ts';
import { isLinkTo, mirrorMode, sameDate, type Traits } from '../disk/traits.ts';
import type { Meter } from '../meter.ts';
import type { FolderEntry, Located } from '../tree/entry.ts';
import { type BytePath, join } from '../tree/names.ts';
import { folded } from '../tree/spelling.ts';
import type { TreeReader } from '../tree/trees.ts';
import { atRoot, childrenOf, walk } from '../tree/walk.ts';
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

export async function survey(
  current: BytePath,
  trees: TreeReader,
  root: FolderEntry,
  traits: Traits,
  meter: Meter,
): Promise<Survey> {
  const found: Survey = { flaws: new Map(), extras: [] };
  const folders: Located[] = [];

  function look(item: Located): void {
    const path = join(current, item.place);
    const flaw = flawOf(item, path, disk.lstat(path), traits);
    if (flaw === 'missing' || flaw === 'altered') {
      for (const lost of walk(trees, item)) found.flaws.set(lost.path, { item: lost, flaw: 'missing' });
    } else if (item.entry.kind === 'folder') folders.push(item);
    if (flaw) found.flaws.set(item.path, { item, flaw });
  }

  look(atRoot(root));
  for (let folder = folders.pop(); folder; folder = folders.pop()) {
    const children = childrenOf(trees, folder);
    try {
      const names = disk.list(join(current, folder.place));
      const expected = new Set<string>();
      for (const child of children) {
        await meter.breathe();
        look(child);
        expected.add(folded(child.entry.alias ?? child.entry.name, traits));
      }
      for (const name of names)
        if (!expected.has(folded(name, traits)) && !isLitter(name)) found.extras.push({ folder, name });
    } catch (error) {
      if (!hasCode(error, 'disk-error')) throw error;
      found.flaws.set(folder.path, { item: folder, flaw: 'closed' });
    }
  }
  return found;
}
