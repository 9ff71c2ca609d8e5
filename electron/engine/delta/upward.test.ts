import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { answer } from './answer.ts';
import { lengthOf } from './blocks.ts';
import { UpwardMatcher } from './upward.ts';

const noise = (seed: string, length: number) =>
  createHash('shake128', { outputLength: length }).update(seed).digest();
const sourceOf = (data: Buffer) => ({
  size: data.length,
  read: async (at, length) => data.subarray(at, at + length),
});

/** How many bytes of `fresh` would have to be sent. Each copy is checked against both files. */
async function unmatched(old: Buffer, fresh: Buffer) {
  const matcher = new UpwardMatcher(old.length, fresh.length, false);
  for (let question; (question = matcher.nextQuestion());)
    await matcher.learn(question, await answer(sourceOf(old), question), sourceOf(fresh));
  let covered = 0;
  for (const { start, end, from } of matcher.copies) {
    expect(start).toBeGreaterThanOrEqual(covered);
    expect(fresh.subarray(start, end).equals(old.subarray(from, from + end - start))).toBe(true);
    covered = end;
  }
  return fresh.length - lengthOf(matcher.copies);
}

const [a, b, c] = [noise('a', 1 << 17), noise('b', 100_001), noise('c', 5000)];

test.each([
  ['the same content', [a, b], [a, b], 0],
  ['a start that was cut off', [b], [b, c], c.length],
  ['an insertion', [a, b], [a, c, b], c.length],
  ['parts in another order', [a, b, c], [c, b, a], 1536],
  ['a part that stands in both several times', [a, a, a], [a, a, a], 0],
  ['a part that the new file repeats', [a], [a, c, a, a], c.length],
  ['an old file that holds much more', [a, b, a], [b], 2048],
])('%s leaves little to send', async (_, old, fresh, most) => {
  expect(await unmatched(Buffer.concat(old), Buffer.concat(fresh))).toBeLessThanOrEqual(most);
});

test('unrelated files share nothing', async () => {
  expect(await unmatched(a, b)).toBe(b.length);
});
