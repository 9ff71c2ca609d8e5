import type { Estimate } from '#shared/api/setup.ts';
import type { Remote, Want } from '../remote/remote.ts';
import type { Piece, Selection } from './selection.ts';

/** Nothing between 1 and 8 MiB: the helper compresses such amounts so hard that it would be what was measured. */
const ROUND_BYTES = [16 << 10, 64 << 10, 256 << 10, 1 << 20, 8 << 20, 32 << 20];
/** SFTP reads two large files at a time: more would queue, and their round trips would pass for a slow link. */
const SPOTS = { helper: 8, sftp: 2 };
const ENOUGH_SECONDS = 1.5;
const LONGEST_ROUND_SECONDS = 6;

async function timeReading(remote: Remote, pieces: Piece[]): Promise<{ bytes: number; seconds: number }> {
  let bytes = 0;
  const wants = new Map<Piece['file'], Want>();
  for (const { file, start, end } of pieces) {
    const want: Want = wants.get(file) ?? {
      file,
      ranges: [],
      write: (data) => void (bytes += data.length),
      end: () => undefined,
    };
    want.ranges.push({ start, end });
    wants.set(file, want);
  }
  const began = performance.now();
  await remote.read([...wants.values()], { prove: false });
  return { bytes, seconds: (performance.now() - began) / 1000 };
}

/** Downloads ever larger samples of the real files, as a sync would, so that compression counts. Keeps none. */
export async function measure(remote: Remote, selection: Selection): Promise<Estimate> {
  const { kept } = selection;
  if (kept.bytes === 0) return { ...kept, bytesPerSecond: null, seconds: 0 };
  // A long copy pays for its round trips once, and a short sample must not be charged them as if by the byte.
  // The first reading may also wait for a disk to wake.
  const timeOneByte = async (): Promise<number> =>
    (await timeReading(remote, selection.sample(1, 1))).seconds;
  const delay = Math.min(await timeOneByte(), await timeOneByte());
  let rate = 0;
  for (const size of ROUND_BYTES) {
    if (rate > 0 && size / rate > LONGEST_ROUND_SECONDS) break;
    const { bytes, seconds } = await timeReading(remote, selection.sample(size, SPOTS[remote.transport]));
    const flowing = Math.max(seconds - delay, seconds / 4);
    rate = bytes / flowing;
    if (flowing >= ENOUGH_SECONDS || size >= kept.bytes) break;
  }
  if (rate === 0) return { ...kept, bytesPerSecond: null, seconds: null };
  return { ...kept, bytesPerSecond: Math.round(rate), seconds: Math.ceil(kept.bytes / rate) };
}
