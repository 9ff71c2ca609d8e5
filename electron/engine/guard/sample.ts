// Fetches the first bytes of a few changed files, where a scrambled tree would be costly to download.
import { spread, sum } from '../collections.ts';
import type { Meter } from '../meter.ts';
import type { Remote } from '../remote/remote.ts';
import type { LocatedFile } from '../tree/entry.ts';
import { type BytePath, join } from '../tree/names.ts';
import { harmToSampled, HEAD_BYTES } from './glimpse.ts';
import { atLeast } from './judge.ts';
import type { Succession } from './signs.ts';

const SAMPLE_FILES = 48;
const SAMPLE_BYTES = HEAD_BYTES / 2;
/** Below this, downloading everything costs about as much as sampling it first. */
const SAMPLE_ABOVE_BYTES = 128 << 10;

export function isWorthSampling(pairs: Succession[]): boolean {
  return sum(pairs, ({ after }) => after.entry.size) >= SAMPLE_ABOVE_BYTES;
}

/** The files that were seen to be mangled, and how many of all the `pairs` must then be. */
export async function sampleHarm(
  pairs: Succession[],
  remote: Remote,
  current: BytePath,
  meter: Meter,
): Promise<{ seen: LocatedFile[]; projected: number }> {
  const wants = spread(pairs, SAMPLE_FILES).map(({ before, after }) => {
    const parts: Buffer[] = [];
    const ranges = [{ start: 0, end: Math.min(SAMPLE_BYTES, after.entry.size) }];
    const write = (data: Buffer): void => void parts.push(Buffer.from(data));
    return { before, parts, file: after, ranges, write, end: () => undefined };
  });
  const { misses } = await remote.read(wants, { prove: false });
  const seen: LocatedFile[] = [];
  for (const { before, file, parts } of wants.filter((want) => !misses.has(want))) {
    const glimpse = { size: file.entry.size, head: Buffer.concat(parts) };
    if (await harmToSampled(join(current, before.place), glimpse, meter)) seen.push(before);
  }
  return { seen, projected: atLeast(seen.length, wants.length, pairs.length) };
}
