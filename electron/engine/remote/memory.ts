import { getHeapStatistics } from 'node:v8';
import { LifeboatError } from '#shared/errors.ts';

const ENTRIES_PER_LOOK = 1024;
/** The rest is for garbage, and for the work that follows a scan. */
const USABLE_SHARE = 0.6;

let sinceLook = 0;

/**
 * Call for every entry that a server makes this process hold. No count alone bounds their cost, which depends on
 * the shape of the tree, and a process that runs out of memory dies without a word.
 */
export function mindMemory(entries = 1): void {
  sinceLook += entries;
  if (sinceLook < ENTRIES_PER_LOOK) return;
  sinceLook = 0;
  const { used_heap_size: heap, external_memory: buffers, heap_size_limit: limit } = getHeapStatistics();
  if (heap < USABLE_SHARE * limit && buffers < limit) return;
  throw new LifeboatError(
    'protocol',
    "The server listed more than fits in this computer's memory, so Lifeboat stopped with the copy intact; exclude part of the tree, or mirror it in parts.",
  );
}
