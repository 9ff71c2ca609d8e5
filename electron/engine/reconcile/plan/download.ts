import type { Range } from '../../delta/blocks.ts';
import type { Remote, Want } from '../../remote/remote.ts';
import type { LocatedFile } from '../../tree/entry.ts';

/** Into memory, so for small files or ranges. Undefined for each that is no longer as scanned, or cannot be read. */
export async function download(
  remote: Remote,
  files: LocatedFile[],
  rangeOf: (size: number) => Range = (end) => ({ start: 0, end }),
): Promise<(Buffer | undefined)[]> {
  if (files.length === 0) return [];
  const wants = files.map((file): Want & { pieces: Buffer[] } => {
    const pieces: Buffer[] = [];
    const write = (data: Buffer): void => void pieces.push(Buffer.from(data));
    return { file, pieces, ranges: [rangeOf(file.entry.size)], write, end: () => undefined };
  });
  const { misses } = await remote.read(wants, { prove: false });
  return wants.map((want) => (misses.has(want) ? undefined : Buffer.concat(want.pieces)));
}
