import { hash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { ByteWriter } from '../bytes.ts';
import { blocksOf, type ByteSource, type Copy, CRC_BYTES, type Question } from './blocks.ts';
import { Matcher } from './matcher.ts';

/** What the helper would answer, for content that is at hand. */
export async function answer(content: ByteSource, { ranges, blockSize, width }: Question): Promise<Buffer> {
  const hashes = new ByteWriter();
  for (const { start, end } of blocksOf(ranges, blockSize)) {
    const block = await content.read(start, end - start);
    hashes.u32(crc32(block));
    if (width > CRC_BYTES) hashes.bytes(hash('sha256', block, 'buffer').subarray(0, width - CRC_BYTES));
  }
  return hashes.view();
}

/** The parts of `content` that stand in `basis`, where both are on this machine. */
export async function matchLocally(content: ByteSource, basis: ByteSource): Promise<Copy[]> {
  const matcher = new Matcher({ start: 0, end: content.size }, basis.size, true);
  for (let question = matcher.nextQuestion(); question; question = matcher.nextQuestion()) {
    await matcher.learn(question, await answer(content, question), basis);
  }
  return matcher.copies;
}
