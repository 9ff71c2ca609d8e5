import type { ChangeRow } from '#shared/api/activity.ts';
import type { ChangeKind } from '#shared/reports.ts';
import { LifeboatError } from '#shared/errors.ts';
import { firstRows } from '#shared/pages.ts';
import { append } from '../collections.ts';
import type { Layout } from '../store/layout.ts';
import { loggedRuns } from '../store/log.ts';
import { reading } from '../store/reader.ts';
import { rootOf, snapshotId } from '../store/snapshot.ts';
import { diff } from '../tree/diff.ts';
import { type FolderEntry, type Located, sameEntry } from '../tree/entry.ts';
import { display } from '../tree/names.ts';
import type { TreeReader } from '../tree/trees.ts';

interface Difference {
  item: Located;
  change: ChangeKind;
  from?: Located;
}

function* differences(trees: TreeReader, old: FolderEntry, now: FolderEntry): Generator<Difference> {
  for (const { before, after } of diff(trees, old, now)) {
    const item = after ?? before;
    if (!item || item.entry.kind === 'folder') continue;
    if (!before || !after) yield { item, change: before ? 'removed' : 'added' };
    else if (!sameEntry(before.entry, after.entry)) yield { item, change: 'changed' };
  }
}

/** A removal and an addition of the same content are one move. Empty files are all alike, so their dates decide. */
function withMoves(all: Difference[]): Difference[] {
  const identity = ({ item: { entry } }: Difference): string | undefined =>
    entry.kind === 'file' ? `${entry.hash} ${entry.size === 0 ? entry.mtime : ''}` : undefined;
  const departures = new Map<string | undefined, Difference[]>();
  for (const each of all.toReversed())
    if (each.change === 'removed' && identity(each)) append(departures, identity(each), each);
  const paired = new Set<Difference>();
  for (const each of all) {
    const departure = each.change === 'added' && departures.get(identity(each))?.pop();
    if (!departure) continue;
    paired.add(departure);
    each.change = 'moved';
    each.from = departure.item;
  }
  return all.filter((each) => !paired.has(each));
}

/** What the run that ended in snapshot `id` did, with the partial snapshots that it made on the way. */
export function changesOfRun(layout: Layout, id: string): Promise<{ rows: ChangeRow[]; widened: boolean }> {
  const runs = loggedRuns(layout).filter((run) => run.snapshot);
  const index = runs.findLastIndex((run) => run.snapshot === id);
  const [previous, run] = [runs[index - 1], runs[index]];
  return reading(layout, (catalog) => {
    const snapshots = catalog.snapshots();
    const last = snapshots.find(({ number }) => snapshotId(number) === id);
    if (!last || !run) {
      throw new LifeboatError(
        'not-found',
        `History no longer keeps snapshot ${id}, so this run's paths cannot be listed. The copy is not affected.`,
      );
    }
    const base = snapshots.findLast(
      ({ number, takenAt, partial }) => number < last.number && !(partial && takenAt >= run.at),
    );
    const all = firstRows(differences(catalog, rootOf(catalog, base), rootOf(catalog, last)));
    const rows = withMoves(all).map(({ item: { path, entry }, change, from }) => ({
      key: path,
      path: display(path),
      change,
      ...(from && { from: display(from.path) }),
      size: entry.kind === 'file' ? entry.size : null,
      snapshot: change === 'removed' && base ? snapshotId(base.number) : id,
    }));
    return { rows, widened: (base?.number ?? 0) < Number(previous?.snapshot?.slice(1) ?? 0) };
  });
}
