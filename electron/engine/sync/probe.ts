// Measures the link with a little of what a sync would fetch.
import type { Meter } from '../meter.ts';
import type { Remote } from '../remote/remote.ts';
import { type Piece, Stopwatch } from '../remote/stopwatch.ts';
import type { LocatedFile } from '../tree/entry.ts';

const FIRST_BYTES = 16 << 10;
const GROWTH = 4;
/** The whole sample is at most this share of the work, and this many bytes. */
const MOST = { share: 0.02, bytes: 8 << 20 };
const TELLING_SECONDS = 1;

function startOf(files: LocatedFile[], bytes: number): Piece[] {
  const pieces: Piece[] = [];
  for (const file of files) {
    const end = Math.min(bytes, file.entry.size);
    if (end > 0) pieces.push({ file, start: 0, end });
    bytes -= end;
  }
  return pieces;
}

/** Bytes a second on the wire; undefined if none of `files` can be read. */
export async function probeRate(
  remote: Remote,
  files: LocatedFile[],
  workBytes: number,
  meter: Meter,
): Promise<number | undefined> {
  const stopwatch = await Stopwatch.calibrated(remote, startOf(files, 1));
  let allowance = Math.min(MOST.bytes, workBytes * MOST.share);
  for (let size = FIRST_BYTES; ; size *= GROWTH) {
    const before = meter.wireBytes();
    const { bytes, seconds } = await stopwatch.time(startOf(files, size));
    if (bytes === 0) return undefined;
    allowance -= size;
    if (seconds >= TELLING_SECONDS || allowance < size * GROWTH)
      return Math.ceil((meter.wireBytes() - before) / seconds);
  }
}
