import { hasCode } from '#shared/errors.ts';
import type { PruneReport } from '#shared/reports.ts';
import { sum } from '../collections.ts';
import type { Context } from '../context.ts';
import { Meter } from '../meter.ts';
import { loadMirror, type Mirror } from '../mirror/mirror.ts';
import { storedVersions } from '../store/history.ts';
import { snapshotId } from '../store/snapshot.ts';
import { Store } from '../store/store.ts';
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

/** Lets go of every version of the excluded paths, in pinned snapshots too: their owner has asked for it. */
function freeExcluded({ settings }: Mirror, store: Store): void {
  const through = store.catalog.head()?.number ?? 0;
  const others = store.state.freed.filter(
    ({ patterns }) => patterns.join('\n') !== settings.excludes.join('\n'),
  );
  store.update({ freed: [...others, { patterns: settings.excludes, through }] });
}

/** Applies retention, then packs history. Any other job that wants the mirror stops the packing. */
export async function pruneMirror(
  name: string,
  options: { freeExcluded?: boolean | undefined },
  context: Context,
): Promise<PruneReport> {
  const mirror = loadMirror(context.home, name);
  const size = (): number => sum(storedVersions(mirror.layout), (version) => version.size);
  return Store.write(mirror, async (store) => {
    const bytesBefore = size();
    const report = {
      name,
      refused: whyNotPrune(store),
      dropped: [],
      bytesBefore,
      bytesAfter: bytesBefore,
      yielded: false,
    };
    if (report.refused) return report;
    store.lock.offer();
    const dropped = await Meter.during(context, (meter) =>
      store.healing(() => {
        meter.begin('pruning');
        if (options.freeExcluded) freeExcluded(mirror, store);
        return prune(mirror, store, meter);
      }),
    );
    const yielded = await packUntilWanted(store, context);
    return { ...report, dropped: dropped.map(snapshotId), yielded, bytesAfter: size() };
  });
}
