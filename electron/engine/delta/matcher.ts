// Works out which parts of a new file already stand in a basis, by asking the server for hashes of ever smaller
// blocks of whatever has not matched yet.
import { spread } from '../collections.ts';
import type { ByteSource, Copy, Question, Range } from './blocks.ts';
import { blockCount, CRC_BYTES, gapsIn, lengthOf } from './blocks.ts';
import { Search } from './search.ts';

/** Each size costs one round trip, shared by all files. */
const BLOCK_SIZES = [1 << 19, 1 << 15, 1 << 11, 1 << 8];
const FINEST = 1 << 8;
/** A file starts at the largest size that gives it this many blocks. */
const FIRST_BLOCKS = 8;
/** One file in 2^this gets a false match, which the SHA-256 of the whole then catches. */
const SAFETY_BITS = 13;
const CAUTIOUS_WIDTH = 16;
/** A basis this small is searched whole in every round, which also finds repeated text. */
const SEARCH_WHOLE_BYTES = 4 << 20;
const PROBE_BLOCKS = 64;
/** More blocks than this are asked for only after a probe has shown that some will match. */
const PROBE_ABOVE = { unrelated: 256, related: 8192 };
const MAX_BLOCKS = 1 << 19;

/** Below this, hashes and round trips cost more than they could save. */
export const MIN_DELTA_BYTES = FINEST + 1;

export class Matcher {
  /** In order. */
  copies: Copy[] = [];
  /** What must be fetched. */
  gaps: Range[];
  private round: number;
  /** `edges`: the gaps hold new content, so only their ends, beside a match, are worth a closer look. */
  private mode: 'unprobed' | 'probing' | 'everywhere' | 'edges' = 'unprobed';

  /**
   * `wanted` ends where the file does. `cautious` asks for hashes too long to collide, after a mismatch. With
   * `everyPlace`, a block gets a copy for each place where it stands, so that `copies` may overlap.
   */
  constructor(
    private readonly wanted: Range,
    private readonly basisSize: number,
    private readonly cautious = false,
    private readonly everyPlace = false,
  ) {
    this.gaps = gapsIn(wanted, []);
    const smaller = Math.min(wanted.end - wanted.start, basisSize);
    const first = BLOCK_SIZES.findIndex((size) => size * FIRST_BLOCKS <= smaller);
    this.round = first >= 0 ? first : BLOCK_SIZES.length - 1;
  }

  /** Undefined when no further hashes would pay. */
  nextQuestion(): Question | undefined {
    const blockSize = BLOCK_SIZES[this.round];
    if (blockSize === undefined || this.gaps.length === 0) return undefined;
    const count = blockCount(this.gaps, blockSize);
    const probeAbove = this.copies.length > 0 ? PROBE_ABOVE.related : PROBE_ABOVE.unrelated;
    if (this.mode === 'unprobed' && this.round > 0 && count > probeAbove) {
      this.mode = 'probing';
      return this.question(FINEST, this.probes());
    }
    if (count > MAX_BLOCKS && this.round > 0) this.mode = 'edges';
    const ranges =
      this.round === 0 ? this.opening(blockSize) : this.mode === 'edges' ? this.edges() : this.gaps;
    return ranges.length > 0 ? this.question(blockSize, ranges) : undefined;
  }

  async learn(question: Question, hashes: Buffer, basis: ByteSource): Promise<void> {
    const search = new Search(basis, question, hashes, this.cautious, this.everyPlace);
    for (const region of this.regions(question.blockSize)) await search.through(region);
    if (this.mode === 'probing') {
      this.mode = search.found.length > 1 ? 'everywhere' : 'edges';
      return;
    }
    await search.lastBlockAt(({ start, end }) => {
      const before = [...search.found, ...this.copies].find((copy) => copy.end === start);
      return [basis.size - (end - start), before ? before.from + before.end - before.start : start];
    });
    this.copies = joined([...this.copies, ...search.found, ...search.repeats]);
    this.gaps = gapsIn(this.wanted, this.copies);
    this.round++;
  }

  private question(blockSize: number, ranges: Range[]): Question {
    const offsets = Math.max(1, lengthOf(this.regions(blockSize)));
    const bits = Math.log2(offsets) + Math.log2(blockCount(ranges, blockSize)) + SAFETY_BITS;
    return {
      blockSize,
      ranges,
      width: this.cautious ? CAUTIOUS_WIDTH : Math.max(CRC_BYTES, Math.ceil(bits / 8)),
    };
  }

  /** Where in the basis to look: in a large one, only around what nothing has matched. */
  private regions(blockSize: number): Range[] {
    const whole = { start: 0, end: this.basisSize };
    if (this.basisSize <= SEARCH_WHOLE_BYTES) return [whole];
    const used = this.copies.map(({ start, end, from }) => ({
      start: from + blockSize,
      end: from + end - start - blockSize,
    }));
    return gapsIn(
      whole,
      used.filter(({ start, end }) => start < end),
    );
  }

  /** The size is only the server's word, so the basis is what bounds the first answer. */
  private opening(blockSize: number): Range[] {
    const { start, end } = this.wanted;
    const blocks = Math.max(MAX_BLOCKS, 2 * Math.ceil(this.basisSize / blockSize));
    return [{ start, end: Math.min(end, start + blocks * blockSize) }];
  }

  /** A few of the finest blocks, spread through the gaps. */
  private probes(): Range[] {
    const stride = FINEST * Math.max(1, Math.floor(lengthOf(this.gaps) / FINEST / PROBE_BLOCKS));
    const probes: Range[] = [];
    for (const { start, end } of this.gaps) {
      const first = start + FINEST * Math.floor(Math.min(stride, end - start) / FINEST / 2);
      for (let at = first; at + FINEST <= end; at += stride) probes.push({ start: at, end: at + FINEST });
    }
    return spread(probes, PROBE_BLOCKS);
  }

  private edges(): Range[] {
    const reach = BLOCK_SIZES[this.round - 1] ?? 0;
    if (this.copies.length === 0) return [];
    return this.gaps.flatMap((gap) => {
      const end = gap.start + reach * Math.floor((gap.end - gap.start - 1) / reach);
      return end > gap.start + reach ? gapsIn(gap, [{ start: gap.start + reach, end }]) : [gap];
    });
  }
}

/** In order, with copies that continue each other made one. */
export function joined(copies: Copy[]): Copy[] {
  const result: Copy[] = [];
  for (const copy of copies.sort((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last?.end === copy.start && last.from + last.end - last.start === copy.from) last.end = copy.end;
    else result.push({ ...copy });
  }
  return result;
}
