// What was fetched is kept for the next attempt, but never at the price of a mirror that cannot be worked on.
import { disk } from '../disk/disk.ts';
import { leavesOf, removeAll, withFile } from '../disk/files.ts';
import { accepts } from '../disk/traits.ts';
import type { LocatedFile } from '../tree/entry.ts';
import { join } from '../tree/names.ts';
import { pendingJournalPath } from './journal.ts';
import type { Layout } from './layout.ts';
import { dropListing } from './saved-listing.ts';

/** Enough to record a failure, change a setting, or prune. */
export const ELBOW_ROOM = 1 << 20;

/** After the disk has filled: cuts the ends off the largest staged files. Their starts are still of use. */
export function giveBackRoom(layout: Layout): void {
  if (pendingJournalPath(layout)) return;
  dropListing(layout);
  for (const draft of [layout.draftRecord, layout.draftVersion]) removeAll(draft);
  const files = [layout.staged, layout.leftovers].flatMap((folder) =>
    [...leavesOf(folder)].map(({ path, size }) => ({ path: join(folder, path), size })),
  );
  for (const { path, size } of files.sort((a, b) => b.size - a.size)) {
    if (disk.space(layout.root).free >= ELBOW_ROOM) return;
    if (size <= ELBOW_ROOM) removeAll(path);
    else {
      accepts(() => disk.chmod(path, 0o600));
      withFile(path, 'update', (file) => disk.truncate(file, size - ELBOW_ROOM));
    }
  }
}

/** Drops the leftovers that no wanted file will take up, if their room may be needed. */
export function dropLeftoversExcept(layout: Layout, wanted: Iterable<LocatedFile>): void {
  const unwanted = new Set([...leavesOf(layout.leftovers)].map(({ path }) => path));
  if (unwanted.size === 0) return;
  let coming = ELBOW_ROOM;
  for (const { place, entry } of wanted) {
    unwanted.delete(place);
    coming += entry.size;
  }
  if (coming <= disk.space(layout.root).free) return;
  for (const place of unwanted) removeAll(join(layout.leftovers, place));
}
