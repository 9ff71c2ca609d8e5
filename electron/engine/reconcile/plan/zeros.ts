import { createHash } from 'node:crypto';
import { PIECE_BYTES } from '../../disk/source.ts';
import type { Hash } from '../../hash.ts';
import type { Meter } from '../../meter.ts';
import type { Entry } from '../../tree/entry.ts';

const ZEROS = Buffer.alloc(PIECE_BYTES);

export type IsBlank = (entry: Entry | undefined) => boolean;

/** For at most `PIECE_BYTES`. */
export function isZeros(data: Buffer): boolean {
  return data.equals(ZEROS.subarray(0, data.length));
}

/** Tells from the hash alone which of `entries` are empty or all zeros. It costs as much as hashing the largest. */
export async function blankTest(entries: Iterable<Entry>, meter: Meter): Promise<IsBlank> {
  const sizes = new Set<number>();
  for (const entry of entries) if (entry.kind === 'file' && entry.hash !== undefined) sizes.add(entry.size);
  const blanks = new Set<Hash | undefined>();
  const running = createHash('sha256');
  let length = 0;
  for (const size of [...sizes].sort((a, b) => a - b)) {
    while (length < size) {
      const piece = ZEROS.subarray(0, size - length);
      running.update(piece);
      length += piece.length;
      await meter.breathe();
    }
    blanks.add(running.copy().digest('hex'));
  }
  return (entry) => entry?.kind === 'file' && (entry.size === 0 || blanks.has(entry.hash));
}
