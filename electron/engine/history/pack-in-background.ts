import type { Context } from '../context.ts';
import { loadMirror } from '../mirror/mirror.ts';
import { writeInBackground } from '../store/background.ts';
import { isoTime } from '../time.ts';
import { pack } from './pack.ts';
import { whyNotPrune } from './prune.ts';

/** It drops nothing. Each version that it packs stays packed, so giving way loses little. */
export function packInBackground(name: string, context: Context): Promise<void> {
  const mirror = loadMirror(context.home, name);
  return writeInBackground(mirror, context, async (store, meter) => {
    if (whyNotPrune(mirror)) return;
    await store.healing(() => pack(store, meter));
    store.update({ packedAt: isoTime() });
  });
}
