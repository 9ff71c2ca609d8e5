// Plans a drill as a list of restores, each from one snapshot.
import { groupBy } from '../collections.ts';
import { excuser, type Need, neededVersions } from '../history/needs.ts';
import { filtered } from '../lazy.ts';
import type { Suspect } from '../status/drill-record.ts';
import type { Catalog } from '../store/catalog.ts';
import { hasVersion } from '../store/history.ts';
import type { Layout } from '../store/layout.ts';
import { rootOf, type Snapshot } from '../store/snapshot.ts';
import { readState } from '../store/state.ts';
import { hashOf, type Located } from '../tree/entry.ts';
import { atRoot, finder, walk } from '../tree/walk.ts';
import {
  amountOf,
  type Bounds,
  bySize,
  fits,
  NEWEST_BOUNDS,
  OLDER_BOUNDS,
  sample,
  sizeOf,
} from './sample.ts';

/** From an older snapshot when no file has an earlier version. */
const TOKEN_BOUNDS: Bounds = { files: 20, bytes: 16 << 20 };

export interface Batch {
  snapshot: Snapshot;
  /** Undefined for all of it. */
  items: Located[] | undefined;
  amount: Bounds;
  /** Only the `newest` are timed. `earlier` ones are versions that have left their paths. */
  role: 'newest' | 'earlier' | 'other';
}

export interface Wishes {
  full: boolean;
  /** All of the newest snapshot, as a command needs. */
  wholeTree: boolean;
  /** What the last drill failed on. */
  suspects: Suspect[];
  random: () => number;
}

/** Its files and links. */
function leavesIn(catalog: Catalog, snapshot: Snapshot): Iterable<Located> {
  return filtered(walk(catalog, atRoot(rootOf(catalog, snapshot))), ({ entry }) => entry.kind !== 'folder');
}

const batchOf = (snapshot: Snapshot, items: Located[], role: Batch['role']): Batch => ({
  ...{ snapshot, items, role },
  amount: amountOf(items),
});

/** What lives only in history comes first. The rest only moved, or is lost, which a drill should also meet. */
function sampleNeeds(layout: Layout, needs: Need[], random: () => number): Need[] {
  const size = ({ file }: Need): number => sizeOf(file);
  const kinds = groupBy(needs, ({ file }) => hasVersion(layout, hashOf(file.entry)));
  const quarter = { files: OLDER_BOUNDS.files / 4, bytes: OLDER_BOUNDS.bytes / 4 };
  const within = (bounds: Bounds, from: Need[] = []): Need[] =>
    sample(from, size, bounds, random).filter((need) => size(need) <= bounds.bytes);
  const others = within(quarter, kinds.get(false));
  const taken = amountOf(others.map(({ file }) => file));
  const left = { files: OLDER_BOUNDS.files - taken.files, bytes: OLDER_BOUNDS.bytes - taken.bytes };
  return [...within(left, kinds.get(true)), ...others];
}

/** `snapshots` are oldest first, and there is at least one. */
export function planBatches(
  layout: Layout,
  catalog: Catalog,
  snapshots: Snapshot[],
  { full, wholeTree, suspects, random }: Wishes,
): { batches: Batch[]; everything: boolean } {
  const newest = snapshots.at(-1) as Snapshot;
  const isWhole = full || wholeTree || fits(newest, NEWEST_BOUNDS);
  const batches: Batch[] = isWhole
    ? [{ snapshot: newest, items: undefined, amount: newest, role: 'newest' }]
    : bySize(sample(leavesIn(catalog, newest), sizeOf, NEWEST_BOUNDS, random)).map((items) =>
        batchOf(newest, items, 'newest'),
      );

  const state = readState(layout);
  const isExcused = excuser(snapshots, state);
  const needs = [...neededVersions(catalog, snapshots, state.freed).values()].filter(
    (need) => !isExcused(need),
  );
  const takesAll = full || fits(amountOf(needs.map(({ file }) => file)), OLDER_BOUNDS);
  const chosen = groupBy(takesAll ? needs : sampleNeeds(layout, needs, random), (need) => need.snapshot);
  for (const snapshot of snapshots.toReversed()) {
    const files = chosen.get(snapshot.number)?.map(({ file }) => file);
    if (files) batches.push(batchOf(snapshot, files, 'earlier'));
  }
  const older = snapshots.slice(0, -1)[Math.floor(random() * (snapshots.length - 1))];
  if (older && chosen.size === 0) {
    const some = sample(leavesIn(catalog, older), sizeOf, TOKEN_BOUNDS, random);
    if (some.length > 0 && fits(amountOf(some), TOKEN_BOUNDS)) batches.push(batchOf(older, some, 'other'));
  }

  for (const [number, own] of groupBy(suspects, (suspect) => suspect.snapshot)) {
    // If its snapshot has been pruned, the content matters only as far as the newest has it.
    const snapshot = snapshots.find((candidate) => candidate.number === number) ?? newest;
    if (snapshot === newest && isWhole) continue;
    const planned = batches.flatMap((batch) => (batch.snapshot === snapshot && batch.items) || []);
    const taken = new Set(planned.map(({ path }) => path));
    const find = finder(catalog, rootOf(catalog, snapshot));
    const items = own.flatMap(({ path }) => (taken.has(path) ? [] : (find(path) ?? [])));
    const leaves = items.filter(({ entry }) => entry.kind !== 'folder');
    if (leaves.length > 0) batches.push(batchOf(snapshot, leaves, 'other'));
  }
  return { batches, everything: isWhole && takesAll };
}
