import { type Content, hashContent, tryContent } from '../disk/source.ts';
import type { Meter } from '../meter.ts';
import { fileOpener } from '../store/contents.ts';
import type { FileEntry } from '../tree/entry.ts';
import type { BytePath } from '../tree/names.ts';
import { type Glimpse, type Harm, harmBetween } from './content.ts';

export const HEAD_BYTES = 512;
const TAIL_BYTES = 512;

export async function glimpseOf(content: Content): Promise<Glimpse> {
  const { size } = content;
  const head = Buffer.from(await content.read(0, Math.min(size, HEAD_BYTES)));
  const length = Math.min(TAIL_BYTES, Math.ceil(size / 4));
  return { size, head, tail: Buffer.from(await content.read(size - length, length)) };
}

function withLocal<Result>(
  path: BytePath,
  meter: Meter,
  use: (content: Content) => Promise<Result>,
): Promise<Result | undefined> {
  return tryContent(fileOpener(path, meter), use);
}

/** Judges a staged file against the version at `oldPath`. */
export async function harmToStaged(
  oldPath: BytePath,
  stagedPath: BytePath,
  staged: FileEntry,
  meter: Meter,
): Promise<Harm | undefined> {
  const after = await withLocal(stagedPath, meter, glimpseOf);
  if (!after) return undefined;
  return withLocal(oldPath, meter, async (old) => {
    const before = await glimpseOf(old);
    const startsAlike =
      after.size < before.size && after.head.equals(before.head.subarray(0, after.head.length));
    return harmBetween(before, after, startsAlike && (await hashContent(old, after.size)) === staged.hash);
  });
}

/** Judges a file of which only the start was fetched. */
export function harmToSampled(oldPath: BytePath, after: Glimpse, meter: Meter): Promise<Harm | undefined> {
  return withLocal(oldPath, meter, async (old) => harmBetween(await glimpseOf(old), after, false));
}
