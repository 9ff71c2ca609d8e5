// How much room the next sync will want. No content is read, so the answer is a range.
import { sum } from '../collections.ts';
import { leavesOf } from '../disk/files.ts';
import type { Meter } from '../meter.ts';
import type { Mirror } from '../mirror/mirror.ts';
import { scanSource, type Sighting } from '../prospect/prospect.ts';
import type { Remote } from '../remote/remote.ts';
import { reading } from '../store/reader.ts';
import { rootOf } from '../store/snapshot.ts';
import { readState } from '../store/state.ts';
import { diff } from '../tree/diff.ts';
import { type FileEntry, isFile, wholeSeconds } from '../tree/entry.ts';

export interface Need {
  /** By how much the source has outgrown the copy. */
  least: number;
  /** Every file that looks new or changed. What it replaces stays, in history. */
  most: number;
}

/** A file that moved keeps its size and date, and takes no more room. */
function arrivingBytes({ trees, head, scan }: Sighting): number {
  const gained = new Map<string, number>();
  const tally = ({ size, mtime }: FileEntry, sign: number): void => {
    const look = `${size} ${wholeSeconds(mtime)}`;
    gained.set(look, (gained.get(look) ?? 0) + sign * size);
  };
  for (const { before, after } of diff(trees, head, scan.root)) {
    if (isFile(before)) tally(before.entry, -1);
    if (isFile(after)) tally(after.entry, 1);
  }
  return sum(gained.values(), (bytes) => Math.max(0, bytes));
}

/** Undefined while a seed waits, since only a sync finds out how much of that is of use. */
export function measureNeed(mirror: Mirror, remote: Remote, meter: Meter): Promise<Need | undefined> {
  const { layout } = mirror;
  return reading(layout, async (catalog) => {
    const books = { catalog, state: readState(layout), root: rootOf(catalog, catalog.head()) };
    const sighting = await scanSource(mirror, books, remote, meter);
    const { head, scan, seeded } = sighting;
    if (seeded) return undefined;
    const spared = (scan.holes ?? 0) + sum(leavesOf(layout.leftovers), ({ size }) => size);
    return {
      least: Math.max(0, scan.root.tree.bytes - head.tree.bytes - spared),
      most: Math.max(0, arrivingBytes(sighting) - spared),
    };
  });
}
