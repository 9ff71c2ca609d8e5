import { sum } from '../collections.ts';

export interface Range {
  start: number;
  end: number;
}

/** Asks for a hash of each block of some ranges of a file. Blocks are counted from the start of each range. */
export interface Question {
  /** A power of two. */
  blockSize: number;
  /** Bytes a hash: the block's CRC-32, then as much of its SHA-256 as fits. */
  width: number;
  ranges: Range[];
}

/** Says that `start` to `end` of the new file stands in the basis, at `from`. */
export interface Copy extends Range {
  from: number;
}

export interface ByteSource {
  readonly size: number;
  /** Exactly `length` bytes. A later read may overwrite them. */
  read(offset: number, length: number): Promise<Buffer>;
}

export const CRC_BYTES = 4;

export function lengthOf(ranges: Range[]): number {
  return sum(ranges, ({ start, end }) => end - start);
}

export function blockCount(ranges: Range[], blockSize: number): number {
  return sum(ranges, ({ start, end }) => Math.ceil((end - start) / blockSize));
}

export function answerLength({ ranges, blockSize, width }: Question): number {
  return blockCount(ranges, blockSize) * width;
}

export function blocksOf(ranges: Range[], blockSize: number): Range[] {
  const blocks: Range[] = [];
  for (const { start, end } of ranges) {
    for (let at = start; at < end; at += blockSize)
      blocks.push({ start: at, end: Math.min(end, at + blockSize) });
  }
  return blocks;
}

/** What is left of `whole` outside `taken`, which may overlap and come in any order. */
export function gapsIn(whole: Range, taken: Range[]): Range[] {
  const gaps: Range[] = [];
  let at = whole.start;
  for (const { start, end } of taken.toSorted((a, b) => a.start - b.start)) {
    if (start > at) gaps.push({ start: at, end: start });
    at = Math.max(at, end);
  }
  if (at < whole.end) gaps.push({ start: at, end: whole.end });
  return gaps;
}
