import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withSameCrc } from '../../../e2e/trees/collision.ts';
import { dice, scatterEdits } from '../../../e2e/rig/trees.ts';
import { answer } from './answer.ts';
import { answerLength, lengthOf } from './blocks.ts';
import { Matcher } from './matcher.ts';

const sourceOf = (data: Buffer) => ({
  size: data.length,
  async read(offset: number, length: number) {
    if (offset < 0 || offset + length > data.length) throw new Error('a read past the end');
    return data.subarray(offset, offset + length);
  },
});

/** Rebuilds `wanted`, of which the first `kept` bytes are there already, and counts what would cross the wire. */
async function transfer(basis: Buffer, wanted: Buffer, { kept = 0, cautious = false } = {}) {
  const matcher = new Matcher({ start: kept, end: wanted.length }, basis.length, cautious);
  let [cost, rounds] = [0, 0];
  for (let question; (question = matcher.nextQuestion()); rounds++) {
    await matcher.learn(question, await answer(sourceOf(wanted), question), sourceOf(basis));
    cost += answerLength(question);
  }
  const parts = [
    ...matcher.copies.map(({ start, end, from }) => ({
      start,
      data: basis.subarray(from, from + end - start),
    })),
    ...matcher.gaps.map(({ start, end }) => ({ start, data: wanted.subarray(start, end) })),
  ].sort((a, b) => a.start - b.start);
  const rebuilt = Buffer.concat([wanted.subarray(0, kept), ...parts.map(({ data }) => data)]);
  return { exact: rebuilt.equals(wanted), cost: cost + lengthOf(matcher.gaps), rounds };
}

test('any file cut together from old pieces, new bytes and runs of zeros is rebuilt exactly', async () => {
  const piece = fc.record({
    kind: fc.constantFrom('old', 'old', 'new', 'zeros'),
    at: fc.nat(),
    length: fc.nat(90_000),
  });
  const pieces = fc.array(piece, { maxLength: 8 });
  const property = fc.asyncProperty(pieces, pieces, fc.option(fc.nat()), async (first, second, kept) => {
    const roll = dice(1);
    const cut = (from: Buffer, list) =>
      Buffer.concat(
        list.map(({ kind, at, length }) => {
          if (kind === 'old') return from.subarray(at % (from.length + 1)).subarray(0, length);
          return kind === 'new' ? roll.bytes(length) : Buffer.alloc(length);
        }),
      );
    const basis = cut(roll.bytes(100_000), first);
    const wanted = cut(basis, second);
    const { exact, rounds } = await transfer(basis, wanted, { kept: (kept ?? 0) % (wanted.length + 1) });
    expect(exact).toBe(true);
    expect(rounds).toBeLessThanOrEqual(5);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test.each([1, 2, 3])(
  'scattered edits of a large file cost little more than their own size (seed %i)',
  async (seed) => {
    const roll = dice(seed);
    const basis = roll.bytes(9 << 20);
    const { exact, cost } = await transfer(basis, scatterEdits(basis, roll, 9));
    expect(exact).toBe(true);
    expect(cost).toBeLessThan(6 * 4096 + 10_000);
  },
);

test('an unrelated basis wastes under one part in a thousand', async () => {
  const roll = dice(1);
  const { exact, cost } = await transfer(roll.bytes(5 << 20), roll.bytes(5 << 20));
  expect(exact).toBe(true);
  expect(cost).toBeLessThan(1.001 * (5 << 20));
});

test('a forged block fools the short hashes, and not the cautious ones', async () => {
  const basis = dice(1).bytes(4096);
  const wanted = withSameCrc(basis, 1030);
  expect((await transfer(basis, wanted)).exact).toBe(false);
  expect((await transfer(basis, wanted, { cautious: true })).exact).toBe(true);
});

test('a false size cannot make the first answer large', () => {
  const question = new Matcher({ start: 0, end: 2 ** 50 }, 8 << 20).nextQuestion();
  expect(answerLength(question)).toBeLessThan(8 << 20);
});
