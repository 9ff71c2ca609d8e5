// Reads the mirror's own files: the catalog says what they should hold, and only their bytes say what they do.
import { createHash } from 'node:crypto';
import { sum } from '../../collections.ts';
import type { Range } from '../../delta/blocks.ts';
import { type Content, pour } from '../../disk/source.ts';
import { sha256 } from '../../hash.ts';
import type { Meter } from '../../meter.ts';
import type { Sources } from '../../store/sources.ts';
import { type FileEntry, isFile, type LocatedFile } from '../../tree/entry.ts';
import type { Case, Copy } from './case.ts';
import { isZeros } from './zeros.ts';

export const EDGE_BYTES = 4096;

/** The last bytes of a file of this size. */
export function edgeOf(size: number): Range {
  return { start: Math.max(0, size - EDGE_BYTES), end: size };
}

/** Undefined unless `content` is that of `entry`. One reading also hashes its first `cut` bytes. */
async function inspect(
  content: Content,
  entry: FileEntry,
  cut: number,
  meter: Meter,
): Promise<Copy | undefined> {
  if (content.size !== entry.size) return undefined;
  const hash = createHash('sha256');
  const copy: Copy = { isBlank: true, start: undefined, edge: undefined };
  const take = (data: Buffer): void => {
    hash.update(data);
    copy.isBlank &&= isZeros(data);
    meter.add(0, data.length);
  };
  if (cut > 0) {
    await pour(content, 0, cut, take);
    const { start, end } = edgeOf(cut);
    copy.start = hash.copy().digest('hex');
    copy.edge = sha256(await content.read(start, end - start));
  }
  await pour(content, cut, entry.size - cut, take);
  return hash.digest('hex') === entry.hash ? copy : undefined;
}

export async function readCopies(sources: Sources, cases: Case[], meter: Meter): Promise<void> {
  const held = cases.filter((item): item is Case & { mirror: LocatedFile } => isFile(item.mirror));
  meter.begin('verifying', { files: held.length, bytes: sum(held, ({ mirror }) => mirror.entry.size) });
  for (const item of held) {
    const { mirror, server } = item;
    const cut = isFile(server) && server.entry.size < mirror.entry.size ? server.entry.size : 0;
    meter.current = item.path;
    await sources.supply(mirror)(async (content) => {
      item.copy = await inspect(content, mirror.entry, cut, meter);
      return item.copy !== undefined;
    });
    meter.add(1, 0);
  }
}
