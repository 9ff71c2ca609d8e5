// Keeps the recorded listings few, and lets them go with the snapshot that their hold pinned.
import { removeAll } from '../disk/files.ts';
import type { Layout } from '../store/layout.ts';
import type { State } from '../store/state.ts';
import { isoTime } from '../time.ts';
import { baseHeaders, loadListing, readerOf, removeListing, saveListing } from './chain.ts';
import { changesBetween } from './changes.ts';
import { leastNeeded, MAX_BASES } from './choice.ts';

/** The next listing takes over what it needs of the one that goes, first, so that a kill between loses neither. */
export function thinBases(layout: Layout): void {
  for (let all = baseHeaders(layout); all.length > MAX_BASES; all = baseHeaders(layout)) {
    const index = leastNeeded(all);
    const [before, after] = [all[index - 1], all[index + 1]].map((header) => loadListing(layout, header));
    if (after) {
      const { changes } =
        before?.header.heldSince === after.header.heldSince
          ? changesBetween(readerOf([before, after]), before.root, after.root)
          : after.header;
      saveListing(layout, { ...after, header: { ...after.header, changes } }, before);
    }
    removeListing(layout, all[index]?.number ?? 0);
  }
}

export function dropExpiredBases(layout: Layout, { hold, basesUntil }: State): void {
  if (!hold && basesUntil !== undefined && basesUntil < isoTime()) removeAll(layout.bases);
}
