import { hasCode, LifeboatError } from '#shared/errors.ts';
import { plural } from '#shared/format.ts';
import type { PruneReport } from '#shared/reports.ts';
import { sum } from '../collections.ts';
import type { Context } from '../context.ts';
import { Meter } from '../meter.ts';
import { loadMirror, type Mirror } from '../mirror/mirror.ts';
import { checkKept, freeReplaced } from '../replaced/listing.ts';
import { storedVersions } from '../store/history.ts';
import { reading } from '../store/reader.ts';
import { snapshotId } from '../store/snapshot.ts';
import { Store } from '../store/store.ts';
import { excludedInCopy } from './excluded.ts';
import { pack } from './pack.ts';
import { prune, whyNotPrune } from './prune.ts';

const POLL_MS = 50;

/** Returns whether another job wanted the mirror before packing had finished. */
async function packUntilWanted(store: Store, context: Context): Promise<boolean> {
  const wanted = new AbortController();
  const poll = setInterval(() => store.lock.isWanted() && wanted.abort(), POLL_MS);
  const signal = AbortSignal.any([wanted.signal, ...(context.signal ? [context.signal] : [])]);
  try {
    await Meter.during({ ...context, signal }, (meter) => pack(store, meter));
    return false;
  } catch (error) {
    if (hasCode(error, 'cancelled') && wanted.signal.aborted) return true;
    throw error;
  } finally {
    clearInterval(poll);
  }
}

/**
 * Lets go of every version of the excluded paths, in pinned snapshots too: their owner has asked for it. What the
 * copy still holds is never freed, or taking the pattern back would leave those files with no history.
 */
async function freeExcluded({ name, settings }: Mirror, store: Store, home: string): Promise<void> {
  const { files } = await excludedInCopy(home, name);
  if (files > 0) {
    const message = `The copy still holds ${plural(files, 'excluded file')}, so nothing was freed; sync ${name} first, then run this again.`;
    throw new LifeboatError('usage', message);
  }
  const through = (store.catalog.head()?.number ?? 1) - 1;
  const others = store.state.freed.filter(
    ({ patterns }) => patterns.join('\n') !== settings.excludes.join('\n'),
  );
  store.update({ freed: [...others, { patterns: settings.excludes, through }] });
}

/**
 * Applies the calendar, packs history, and only then drops what the floor and the cap still demand. Any other job
 * that wants the mirror stops the packing.
 */
export async function pruneMirror(
  name: string,
  options: { freeExcluded?: boolean | undefined; freeReplaced?: string[] | undefined },
  context: Context,
): Promise<PruneReport> {
  const mirror = loadMirror(context.home, name);
  const size = (): number => sum(storedVersions(mirror.layout), (version) => version.size);
  const freedReplaced = [...new Set(options.freeReplaced?.map((id) => id.trim().toLowerCase()))];
  for (const id of freedReplaced) checkKept(name, mirror.layout, id);
  return Store.write(mirror, async (store) => {
    // Even in a held or damaged mirror: each was named, and freeing it may be what makes room or clears the damage.
    for (const id of freedReplaced) freeReplaced(mirror.layout, id);
    const ids = (): Promise<string[]> =>
      reading(mirror.layout, (catalog) => catalog.snapshots().map(({ number }) => snapshotId(number)));
    const step = async (calendarOnly: boolean): Promise<void> => {
      if (whyNotPrune(mirror)) return;
      await Meter.during(context, (meter) =>
        store.healing(() => prune(mirror, store, meter, { calendarOnly })),
      );
    };
    const [before, bytesBefore] = [await ids(), size()];
    if (options.freeExcluded && !whyNotPrune(mirror))
      await store.healing(() => freeExcluded(mirror, store, context.home));
    store.lock.offer();
    await step(true);
    const yielded = !whyNotPrune(mirror) && (await store.healing(() => packUntilWanted(store, context)));
    if (!yielded) await step(false);
    const kept = new Set(await ids());
    const dropped = before.filter((id) => !kept.has(id));
    return {
      name,
      refused: whyNotPrune(mirror),
      dropped,
      bytesBefore,
      bytesAfter: size(),
      yielded,
      ...(freedReplaced.length > 0 && { freedReplaced }),
    };
  });
}
