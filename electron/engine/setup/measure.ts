import type { Estimate } from '#shared/api/setup.ts';
import type { ServerRemote } from '../remote/remote.ts';
import { Stopwatch } from '../remote/stopwatch.ts';
import type { Selection } from './selection.ts';

/** Nothing between 1 and 8 MiB: the helper compresses a few megabytes so hard that it would be what was measured. */
const ROUND_BYTES = [16 << 10, 64 << 10, 256 << 10, 1 << 20, 8 << 20, 32 << 20];
/** SFTP reads two large files at a time: more would queue, and their round trips would pass for a slow link. */
const SPOTS = { helper: 8, sftp: 2 };
const ENOUGH_SECONDS = 1.5;
const LONGEST_ROUND_SECONDS = 6;

/** Downloads ever larger samples of the real files, as a sync would, so that compression counts. Keeps none. */
export async function measure(
  remote: ServerRemote,
  selection: Selection,
  largestRound = Infinity,
): Promise<Estimate> {
  const { kept } = selection;
  if (kept.bytes === 0) return { ...kept, bytesPerSecond: null, seconds: 0 };
  const stopwatch = await Stopwatch.calibrated(remote, selection.sample(1, 1));
  let rate = 0;
  for (const size of ROUND_BYTES) {
    if (size > largestRound || (rate > 0 && size / rate > LONGEST_ROUND_SECONDS)) break;
    const { bytes, seconds } = await stopwatch.time(selection.sample(size, SPOTS[remote.transport]));
    rate = bytes / seconds;
    if (seconds >= ENOUGH_SECONDS || size >= kept.bytes) break;
  }
  if (rate === 0) return { ...kept, bytesPerSecond: null, seconds: null };
  return { ...kept, bytesPerSecond: Math.round(rate), seconds: Math.ceil(kept.bytes / rate) };
}
