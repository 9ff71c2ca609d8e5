import { LifeboatError } from '#shared/errors.ts';
import type { PathChange, PathVersion, SnapshotInfo } from '#shared/reports.ts';
import type { ReplacedInfo } from '#shared/restore.ts';
import { sum } from '../collections.ts';
import { livePins } from '../guard/pins.ts';
import { loadMirror } from '../mirror/mirror.ts';
import { listReplaced } from '../replaced/listing.ts';
import type { Catalog } from '../store/catalog.ts';
import { hasVersion } from '../store/history.ts';
import type { Layout } from '../store/layout.ts';
import { findTyped, reading } from '../store/reader.ts';
import { rootOf, type Snapshot, snapshotId } from '../store/snapshot.ts';
import { readState } from '../store/state.ts';
import { diff } from '../tree/diff.ts';
import { type Entry, type Located, sameEntry } from '../tree/entry.ts';
import { type BytePath, display } from '../tree/names.ts';
import { atRoot } from '../tree/walk.ts';
import { pathFinder } from './listing.ts';
import { neededVersions } from './needs.ts';
import { chooseSnapshot } from './when.ts';

const MAX_DATE_MS = 8.64e15;

function bytesOnlyInHistory(layout: Layout, catalog: Catalog, snapshot: Snapshot): number {
  const needs = neededVersions(catalog, [snapshot, catalog.head() ?? snapshot], []);
  return sum(needs, ([hash, { file }]) => (hasVersion(layout, hash) ? file.entry.size : 0));
}

/** Newest first. */
export function listSnapshots(home: string, name: string): Promise<SnapshotInfo[]> {
  const { layout } = loadMirror(home, name);
  const allPins = livePins(readState(layout).pins);
  return reading(layout, (catalog) =>
    catalog
      .snapshots()
      .reverse()
      .map((snapshot) => {
        const { number, takenAt, partial, files, bytes, changes } = snapshot;
        const pins = allPins
          .filter((pin) => pin.snapshot === number)
          .map(({ reason, until }) => ({ reason, until }));
        const pinnedBytes = pins.length > 0 ? bytesOnlyInHistory(layout, catalog, snapshot) : null;
        return { id: snapshotId(number), takenAt, partial, files, bytes, changes, pins, pinnedBytes };
      }),
  );
}

/** What overwrites and applies have replaced, newest first. */
export function listReplacedRuns(home: string, name: string): ReplacedInfo[] {
  return listReplaced(loadMirror(home, name).layout);
}

/** The files and links in which a snapshot differs from the one kept before it. */
export function listChanges(home: string, name: string, at: string): Promise<PathChange[]> {
  return reading(loadMirror(home, name).layout, (catalog) => {
    const snapshots = catalog.snapshots();
    const snapshot = chooseSnapshot(name, snapshots, at);
    const changes: PathChange[] = [];
    for (const { before, after } of diff(
      catalog,
      rootOf(catalog, snapshots[snapshots.indexOf(snapshot) - 1]),
      rootOf(catalog, snapshot),
    )) {
      const item = after ?? before;
      if (!item || item.entry.kind === 'folder' || (before && after && sameEntry(before.entry, after.entry)))
        continue;
      changes.push({ path: display(item.path), change: before ? (after ? 'changed' : 'removed') : 'added' });
    }
    return changes;
  });
}

function describe({ number, takenAt }: Snapshot, entry: Entry | undefined): PathVersion {
  const modified = entry && Number(entry.mtime / 1_000_000n);
  return {
    snapshot: snapshotId(number),
    takenAt,
    kind: entry?.kind ?? 'deleted',
    size: entry?.kind === 'file' ? entry.size : entry?.kind === 'folder' ? entry.tree.bytes : null,
    modifiedAt:
      modified !== undefined && Math.abs(modified) < MAX_DATE_MS ? new Date(modified).toISOString() : null,
    sha256: (entry?.kind === 'file' ? entry.hash : undefined) ?? null,
  };
}

function isSameVersion(a: Entry | undefined, b: Entry | undefined): boolean {
  if (!a || !b) return a === b;
  return sameEntry(a, b) && (a.kind !== 'folder' || b.kind !== 'folder' || a.tree.shape === b.tree.shape);
}

function versionsOf(catalog: Catalog, find: (snapshot: Snapshot) => Located | undefined): PathVersion[] {
  const versions: PathVersion[] = [];
  let previous: Entry | undefined;
  for (const snapshot of catalog.snapshots()) {
    const entry = find(snapshot)?.entry;
    if (!isSameVersion(previous, entry)) versions.push(describe(snapshot, entry));
    previous = entry;
  }
  return versions.reverse();
}

/** Newest first, for a path given by its bytes. */
export function versionsAt(layout: Layout, path: BytePath): Promise<PathVersion[]> {
  return reading(layout, (catalog) => versionsOf(catalog, pathFinder(catalog, path)));
}

/** Newest first. */
export function listVersions(home: string, name: string, path: string): Promise<PathVersion[]> {
  return reading(loadMirror(home, name).layout, (catalog) => {
    const versions = versionsOf(catalog, (snapshot) =>
      findTyped(catalog, atRoot(rootOf(catalog, snapshot)), path),
    );
    if (versions.length > 0) return versions;
    throw new LifeboatError(
      'not-found',
      `No snapshot of ${name} has "${path}"; give the path from the top of the tree.`,
    );
  });
}
