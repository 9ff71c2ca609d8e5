// The guard tells a wrecked file by its two ends, so fetching those clears a file of any size.
import { tryContent } from '../disk/source.ts';
import type { Meter } from '../meter.ts';
import type { Remote } from '../remote/remote.ts';
import { fileOpener } from '../store/contents.ts';
import { type BytePath, join } from '../tree/names.ts';
import { type Glimpse, harmBetween } from './content.ts';
import { glimpseOf, HEAD_BYTES as END_BYTES } from './glimpse.ts';
import type { Succession } from './signs.ts';

/** With no hash of the whole, a shorter file that has the old bytes at both ends may have been cut off. */
function isUnharmed(oldPath: BytePath, after: Required<Glimpse>, meter: Meter): Promise<boolean | undefined> {
  return tryContent(fileOpener(oldPath, meter), async (old) => {
    const before = await glimpseOf(old);
    const mayBePrefix =
      after.size < before.size &&
      after.head.equals(before.head) &&
      after.tail.equals(await old.read(after.size - END_BYTES, END_BYTES));
    return !harmBetween(before, after, false) && !harmBetween(before, after, mayBePrefix);
  });
}

/** Those of `pairs`, each of several kilobytes at least, that the guard would not find mangled once fetched. */
export async function provenUnharmed<Pair extends Succession>(
  pairs: Pair[],
  remote: Remote,
  current: BytePath,
  meter: Meter,
): Promise<Pair[]> {
  const wants = pairs.map((pair) => {
    const { size } = pair.after.entry;
    const parts: Buffer[] = [];
    const ranges = [0, size - END_BYTES].map((start) => ({ start, end: start + END_BYTES }));
    const write = (data: Buffer): void => void parts.push(Buffer.from(data));
    return { pair, parts, file: pair.after, ranges, write, end: () => undefined };
  });
  const { misses } = await remote.read(wants, { prove: false });
  const unharmed: Pair[] = [];
  for (const { pair, file, parts } of wants.filter((want) => !misses.has(want))) {
    const ends = Buffer.concat(parts);
    const after = {
      size: file.entry.size,
      head: ends.subarray(0, END_BYTES),
      tail: ends.subarray(END_BYTES),
    };
    if (await isUnharmed(join(current, pair.before.place), after, meter)) unharmed.push(pair);
  }
  return unharmed;
}
