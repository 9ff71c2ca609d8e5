import { hash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { append } from '../collections.ts';
import { blocksOf, type ByteSource, type Copy, CRC_BYTES, type Question, type Range } from './blocks.ts';
import { RollingCrc } from './rolling.ts';

const WINDOW_BYTES = 4 << 20;
const FILTER_SLOTS_PER_BLOCK = 128;
const MAX_FILTER_BITS = 24;
const MAX_REPEATS = 1 << 17;

/** Looks through a basis for the blocks that one answer describes. */
export class Search {
  readonly found: Copy[] = [];
  /** Further places of blocks that have been found, if `everyPlace` asks for them. */
  readonly repeats: Copy[] = [];
  private readonly blocks: Range[];
  /** The blocks with each CRC that have not been found yet. */
  private readonly byCrc = new Map<number, number[]>();
  /** One that has been, for each CRC. */
  private readonly foundByCrc = new Map<number, number>();
  private readonly filter: Uint8Array;

  constructor(
    private readonly basis: ByteSource,
    private readonly question: Question,
    private readonly hashes: Buffer,
    private readonly cautious = false,
    private readonly everyPlace = false,
  ) {
    this.blocks = blocksOf(question.ranges, question.blockSize);
    const bits = Math.ceil(Math.log2(this.blocks.length * FILTER_SLOTS_PER_BLOCK));
    this.filter = new Uint8Array(2 ** Math.min(MAX_FILTER_BITS, bits));
    this.blocks.forEach(({ start, end }, index) => {
      if (end - start < question.blockSize) return;
      const crc = hashes.readInt32LE(index * question.width);
      append(this.byCrc, crc, index);
      this.filter[crc & (this.filter.length - 1)] = 1;
    });
  }

  /** Tries every offset of `region`, but steps over each block that it finds. */
  async through(region: Range): Promise<void> {
    const { blockSize } = this.question;
    const rolling = new RollingCrc(blockSize);
    for (
      let start = region.start;
      start + blockSize <= region.end && (this.everyPlace || this.found.length < this.blocks.length);
    ) {
      const data = await this.basis.read(start, Math.min(region.end - start, WINDOW_BYTES + blockSize));
      start += this.throughWindow(data, start, rolling);
    }
  }

  /** The file's last block may be short, and is then looked for only at `offsets`. */
  async lastBlockAt(offsets: (block: Range) => number[]): Promise<void> {
    const index = this.blocks.length - 1;
    const block = this.blocks[index];
    if (!block || block.end - block.start === this.question.blockSize) return;
    for (const from of offsets(block)) {
      if (from < 0 || from + block.end - block.start > this.basis.size) continue;
      const data = await this.basis.read(from, block.end - block.start);
      const sameCrc = crc32(data) === this.hashes.readUInt32LE(index * this.question.width);
      if (sameCrc && this.claim([index], data, from).length === 0) return;
    }
  }

  /** Returns how far the next window may start from this one. */
  private throughWindow(data: Buffer, offset: number, rolling: RollingCrc): number {
    const { blockSize } = this.question;
    let at = 0;
    while (at + blockSize <= data.length) {
      rolling.jumpTo(data, at);
      let refused: number | undefined;
      for (; at >= 0; at = rolling.rollOn(data, at, this.filter)) {
        const candidates = this.byCrc.get(rolling.crc);
        // In a run of one byte the CRC stands still, and one SHA-256 of it is enough.
        if (!candidates || rolling.crc === refused) continue;
        if (candidates.length === 0) {
          this.repeat(rolling.crc, data.subarray(at, at + blockSize), offset + at);
          break;
        }
        const left = this.claim(candidates, data.subarray(at, at + blockSize), offset + at);
        this.byCrc.set(rolling.crc, left);
        if (left.length < candidates.length) break;
        refused = rolling.crc;
      }
      if (at < 0) return data.length - blockSize + 1;
      at += blockSize;
    }
    return at;
  }

  /** The longer hash is for a search of many offsets. Where the last match says to look, the CRC is enough. */
  private followsOn([index = 0, ...others]: number[], from: number): boolean {
    const last = this.found.at(-1);
    if (this.cautious || !last || others.length > 0) return false;
    return last.end === this.blocks[index]?.start && last.from + last.end - last.start === from;
  }

  private strongHash(data: Buffer): Buffer | undefined {
    const length = this.question.width - CRC_BYTES;
    return length > 0 ? hash('sha256', data, 'buffer').subarray(0, length) : undefined;
  }

  private fits(index: number, strong: Buffer | undefined): boolean {
    const { width } = this.question;
    return !strong || strong.equals(this.hashes.subarray(index * width + CRC_BYTES, (index + 1) * width));
  }

  private repeat(crc: number, data: Buffer, from: number): void {
    const index = this.foundByCrc.get(crc);
    if (index !== undefined && this.repeats.length < MAX_REPEATS && this.fits(index, this.strongHash(data)))
      this.repeats.push({ ...(this.blocks[index] as Range), from });
  }

  /** Records the candidates whose whole hash is that of `data`, and returns the others. */
  private claim(candidates: number[], data: Buffer, from: number): number[] {
    const strong = this.followsOn(candidates, from) ? undefined : this.strongHash(data);
    return candidates.filter((index) => {
      if (!this.fits(index, strong)) return true;
      if (this.everyPlace) this.foundByCrc.set(this.hashes.readInt32LE(index * this.question.width), index);
      this.found.push({ ...(this.blocks[index] as Range), from });
      return false;
    });
  }
}
