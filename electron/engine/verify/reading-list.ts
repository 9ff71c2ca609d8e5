// What a round of the background verify has yet to read. It goes in the order of the content's hash, which no
// rename, move or retirement into history changes, so nothing can slip behind the cursor.
import { EMPTY_HASH } from '../hash.ts';
import { type Need, neededVersions } from '../history/needs.ts';
import { type KeptFile, keptFiles } from '../replaced/inspect.ts';
import { keptIds } from '../replaced/listing.ts';
import { hasVersion } from '../store/history.ts';
import { rootOf } from '../store/snapshot.ts';
import { hashOf, type LocatedFile } from '../tree/entry.ts';
import { atRoot, walkFiles } from '../tree/walk.ts';
import type { Meter } from '../meter.ts';
import type { Subject } from './inspect.ts';

/** Sorts after every path, whose characters are bytes. */
const IN_HISTORY = '\u0100';
/** Opening a file costs about as much as reading this much of one. */
const FILE_WEIGHT = 1 << 16;

/** A file of the copy, a version in history, or what an overwrite saved. */
export type Reading = { key: string; size: number } & (
  { file: LocatedFile } | { need: Need } | { kept: KeptFile; id: string }
);

export interface ReadingList {
  next: Reading[];
  /** The weight of everything in the mirror, and of what is still to read, in `next` or beyond it. */
  whole: number;
  left: number;
}

export const weightOf = ({ size }: Reading): number => size + FILE_WEIGHT;

function* everything({ layout, catalog, state }: Subject): Generator<Reading> {
  const snapshots = catalog.snapshots();
  const needs = neededVersions(catalog, snapshots, state.freed);
  needs.delete(EMPTY_HASH);
  for (const file of walkFiles(catalog, atRoot(rootOf(catalog, snapshots.at(-1))))) {
    const hash = hashOf(file.entry);
    // A file that only moved is still in the copy, and is checked there.
    if (needs.has(hash) && !hasVersion(layout, hash)) needs.delete(hash);
    yield { key: hash + file.path, size: file.entry.size, file };
  }
  for (const [hash, need] of needs) yield { key: hash + IN_HISTORY, size: need.file.entry.size, need };
  for (const id of keptIds(layout)) {
    for (const kept of keptFiles(layout, id))
      yield { key: `${kept.hash}${IN_HISTORY}${id}/${kept.path}`, size: kept.size, kept, id };
  }
}

/** At most `limit` of the things that follow the key `after`, holding no more than twice that in memory. */
export async function readingList(
  subject: Subject,
  after: string,
  limit: number,
  meter: Meter,
): Promise<ReadingList> {
  const list: ReadingList = { next: [], whole: 0, left: 0 };
  const trim = (): unknown => list.next.sort((a, b) => (a.key < b.key ? -1 : 1)).splice(limit);
  for (const reading of everything(subject)) {
    await meter.breathe();
    list.whole += weightOf(reading);
    if (reading.key <= after) continue;
    list.left += weightOf(reading);
    if (list.next.push(reading) >= 2 * limit) trim();
  }
  trim();
  return list;
}
