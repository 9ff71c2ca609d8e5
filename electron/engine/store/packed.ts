// A packed version: ranges of one plain version in history, and the rest deflated in blocks. Its base is never
// packed itself, so any byte is two reads away and there are no chains to break.
import { deflateSync, inflateSync } from 'node:zlib';
import { z } from 'zod';
import { ByteWriter } from '../bytes.ts';
import { firstWhere } from '../collections.ts';
import { type ByteSource, type Copy, gapsIn } from '../delta/blocks.ts';
import { disk, type OpenFile } from '../disk/disk.ts';
import { withFile } from '../disk/files.ts';
import { type Content, FileContent, pour, unreadable } from '../disk/source.ts';
import type { Hash } from '../hash.ts';
import type { Meter } from '../meter.ts';
import type { BytePath } from '../tree/names.ts';

const BLOCK_BYTES = 1 << 20;
const SAMPLE_BYTES = 1 << 16;
const SHRINKS_TO = 0.9;

const amount = z.number().int().nonnegative();
const indexSchema = z.object({
  size: amount,
  base: z
    .string()
    .regex(/^[\da-f]{64}$/)
    .nullable(),
  copies: z.array(z.object({ start: amount, end: amount, from: amount })),
  /** The stored length of each block. */
  blocks: z.array(amount.max(2 * BLOCK_BYTES)),
});

type Index = z.infer<typeof indexSchema>;

/** Going by a sample from its middle. */
export async function compresses(content: ByteSource): Promise<boolean> {
  const length = Math.min(content.size, SAMPLE_BYTES);
  const sample = await content.read(Math.floor((content.size - length) / 2), length);
  return deflateSync(sample, { level: 1 }).length < length * SHRINKS_TO;
}

export async function writePacked(
  path: BytePath,
  content: ByteSource,
  base: Hash | null,
  copies: Copy[],
): Promise<void> {
  const file = disk.open(path, 'replace');
  try {
    await fill(file, content, base, copies);
    disk.fsync(file);
  } finally {
    disk.close(file);
  }
}

async function fill(file: OpenFile, content: ByteSource, base: Hash | null, copies: Copy[]): Promise<void> {
  const index: Index = { size: content.size, base, copies, blocks: [] };
  const pending = new ByteWriter();
  const emit = (): void => {
    const block = deflateSync(pending.view());
    disk.write(file, block);
    index.blocks.push(block.length);
    pending.length = 0;
  };
  for (const { start, end } of gapsIn({ start: 0, end: content.size }, copies)) {
    await pour(content, start, end - start, (data) => {
      const room = BLOCK_BYTES - pending.length;
      pending.bytes(data.subarray(0, room));
      if (data.length < room) return;
      emit();
      pending.bytes(data.subarray(room));
    });
  }
  if (pending.length > 0) emit();
  const packedIndex = deflateSync(JSON.stringify(index));
  disk.write(file, new ByteWriter().bytes(packedIndex).u32(packedIndex.length).view());
}

export function readIndex(path: BytePath): Index {
  return withFile(path, 'read', (file) => {
    try {
      const end = disk.fstat(file).size - 4;
      const length = Math.min(end, disk.read(file, Buffer.alloc(4), end).readUInt32LE());
      return indexSchema.parse(
        JSON.parse(inflateSync(disk.read(file, Buffer.alloc(length), end - length)).toString()),
      );
    } catch {
      throw unreadable(path, 'its index is damaged');
    }
  });
}

export class PackedContent implements Content {
  readonly size: number;
  /** In order, covering the content. `from` is in the base, or else in the deflated bytes. */
  private readonly pieces: (Copy & { inBase: boolean })[];
  private readonly blockStarts = [0];
  private readonly file: Content;
  private readonly base: Content | undefined;
  private cached: { number: number; data: Buffer } | undefined;

  constructor(
    private readonly path: BytePath,
    openBase: (hash: Hash) => Content,
    meter: Meter,
  ) {
    const { size, base, copies, blocks } = readIndex(path);
    let from = 0;
    const literals = gapsIn({ start: 0, end: size }, copies).map((gap) => {
      from += gap.end - gap.start;
      return { ...gap, from: from - (gap.end - gap.start), inBase: false };
    });
    this.size = size;
    this.pieces = [...literals, ...copies.map((copy) => ({ ...copy, inBase: true }))].sort(
      (a, b) => a.start - b.start,
    );
    for (const length of blocks) this.blockStarts.push((this.blockStarts.at(-1) ?? 0) + length);
    this.file = new FileContent(path, meter);
    try {
      this.base = base === null ? undefined : openBase(base);
    } catch (error) {
      this.file.close();
      throw error;
    }
  }

  async read(offset: number, length: number): Promise<Buffer> {
    const result = Buffer.allocUnsafe(length);
    for (let filled = 0; filled < length;) {
      const at = offset + filled;
      const piece = this.pieces[firstWhere(this.pieces, ({ end }) => end > at)];
      if (!piece) throw unreadable(this.path, 'it ends too soon');
      const from = piece.from + at - piece.start;
      const wanted = Math.min(length - filled, piece.end - at);
      const data = piece.inBase
        ? await this.base?.read(from, wanted)
        : (await this.blockFrom(from)).subarray(0, wanted);
      if (!data?.length) throw unreadable(this.path, 'it ends too soon');
      filled += data.copy(result, filled);
    }
    return result;
  }

  close(): void {
    this.file.close();
    this.base?.close();
  }

  private async blockFrom(offset: number): Promise<Buffer> {
    const number = Math.floor(offset / BLOCK_BYTES);
    if (this.cached?.number !== number) {
      const [start = 0, end = start] = this.blockStarts.slice(number, number + 2);
      const block = await this.file.read(start, end - start);
      try {
        this.cached = { number, data: inflateSync(block, { maxOutputLength: BLOCK_BYTES }) };
      } catch {
        throw unreadable(this.path, 'it is damaged');
      }
    }
    return this.cached.data.subarray(offset % BLOCK_BYTES);
  }
}
