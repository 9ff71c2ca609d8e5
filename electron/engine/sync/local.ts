import { disk } from '../disk/disk.ts';
import { unlockFolder } from '../disk/files.ts';
import { hashFile } from '../disk/source.ts';
import { accepts } from '../disk/traits.ts';
import type { Meter } from '../meter.ts';
import { isLitter } from '../store/litter.ts';
import type { Store } from '../store/store.ts';
import { type Survey, survey } from '../store/survey.ts';
import { isFile, type LocatedFile } from '../tree/entry.ts';
import { join } from '../tree/names.ts';

const OWNER_READS = 0o400;

/** Surveys `current/` for a sync. A file with the wrong date is read, and is `altered` unless its content is right. */
export async function checkCopy(store: Store, meter: Meter): Promise<Survey> {
  const { current } = store.layout;
  const opened = new Set<string>();
  for (;;) {
    const found = await survey(current, store.catalog, store.root, store.traits, meter);
    const closed = [...found.flaws.values()].filter(
      ({ item, flaw }) => flaw === 'closed' && !opened.has(item.path),
    );
    for (const { item } of closed) {
      opened.add(item.path);
      unlockFolder(join(current, item.place), disk.lstat(join(current, item.place))?.mode ?? 0);
    }
    if (closed.length > 0) continue;
    for (const finding of found.flaws.values()) {
      const { item, flaw } = finding;
      if (!isFile(item) || (flaw !== 'redated' && flaw !== 'remoded')) continue;
      const path = join(current, item.place);
      // One that cannot be read would pass for an edit, and its version would never reach history.
      const mode = disk.lstat(path)?.mode ?? OWNER_READS;
      if (!(mode & OWNER_READS)) accepts(() => disk.chmod(path, (mode & 0o777) | OWNER_READS));
      if (flaw === 'redated' && (await hashFile(path, meter)) !== item.entry.hash) finding.flaw = 'altered';
    }
    return found;
  }
}

/** The files whose recorded content `current/` does not hold. */
export function untrusted({ flaws }: Survey): LocatedFile[] {
  return [...flaws.values()].flatMap(({ item, flaw }) =>
    isFile(item) && (flaw === 'missing' || flaw === 'altered') ? [item] : [],
  );
}

export function countUnmended(found: Survey): number {
  return untrusted(found).filter(({ path }) => !isLitter(path)).length;
}
