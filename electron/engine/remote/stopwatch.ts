// Times samples of real files, for estimates of how long a copy will take.
import type { Range } from '../delta/blocks.ts';
import type { LocatedFile } from '../tree/entry.ts';
import type { Remote, Want } from './remote.ts';

/** Round trips vary, so taking one off is never allowed to raise the rate more than this. */
const MOST_CORRECTION = 4;

export interface Piece extends Range {
  file: LocatedFile;
}

export class Stopwatch {
  private delay = 0;

  private constructor(private readonly remote: Remote) {}

  /** A long copy pays for its round trips once, so `oneByte` is read to learn what to take off a short sample. */
  static async calibrated(remote: Remote, oneByte: Piece[]): Promise<Stopwatch> {
    const stopwatch = new Stopwatch(remote);
    // The first reading may also wait for a disk to wake.
    const [first, second] = [await stopwatch.time(oneByte), await stopwatch.time(oneByte)];
    stopwatch.delay = Math.min(first.seconds, second.seconds);
    return stopwatch;
  }

  /** Downloads `pieces`, and keeps none. `bytes` are those that could be read. */
  async time(pieces: Piece[]): Promise<{ bytes: number; seconds: number }> {
    let bytes = 0;
    const wants = new Map<LocatedFile, Want>();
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
    await this.remote.read([...wants.values()], { prove: false });
    const seconds = (performance.now() - began) / 1000;
    return { bytes, seconds: Math.max(seconds - this.delay, seconds / MOST_CORRECTION) };
  }
}
