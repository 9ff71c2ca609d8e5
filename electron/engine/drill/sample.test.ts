import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sum } from '../collections.ts';
import { estimateRecovery } from './estimate.ts';
import { LARGE_BYTES, sample } from './sample.ts';

const seeded = (seed: number) => () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
const draw = (sizes: number[], bounds, random) =>
  sample(sizes.keys(), (index) => sizes[index], bounds, random);

test('a sample keeps to its bounds, repeats nothing, and is everything where that fits', () => {
  const bounds = { files: 12, bytes: 8 * LARGE_BYTES };
  const sizes = fc.array(fc.oneof(fc.nat(1000), fc.nat(3 * LARGE_BYTES)), { maxLength: 30 });
  const holds = fc.property(sizes, fc.integer({ min: 1, max: 1e9 }), (all, seed) => {
    const chosen = draw(all, bounds, seeded(seed));
    expect(new Set(chosen).size).toBe(chosen.length);
    expect(chosen.length).toBeLessThanOrEqual(bounds.files);
    expect(sum(chosen, (index) => all[index])).toBeLessThanOrEqual(bounds.bytes);
    if (all.length <= bounds.files && sum(all, (size) => size) <= bounds.bytes)
      expect(chosen).toHaveLength(all.length);
  });
  fc.assert(holds, { seed: 1 });
});

test('every file is as likely as any other, and a rare large one is always among them', () => {
  const sizes = [...Array(50).fill(10), LARGE_BYTES];
  const counts = sizes.map(() => 0);
  const random = seeded(7);
  for (let round = 0; round < 2000; round++)
    for (const index of draw(sizes, { files: 6, bytes: 1e6 }, random)) counts[index]++;
  expect(counts.pop()).toBe(2000);
  expect(Math.min(...counts)).toBeGreaterThan(150);
  expect(Math.max(...counts)).toBeLessThan(250);
});

test('where every file is past the bound, the smallest is taken', () => {
  expect(draw([900, 700, 800], { files: 5, bytes: 100 }, seeded(1))).toEqual([1]);
});

test('the cost of a file and of a byte are told apart', () => {
  const timed = (files: number, bytes: number) => ({ files, bytes, seconds: files * 1e-3 + bytes * 1e-8 });
  const tree = timed(1e6, 1e12);
  expect(estimateRecovery([timed(100, 4e8), timed(900, 9e6)], tree, false).seconds).toBeCloseTo(tree.seconds);
  const bound = estimateRecovery([timed(1000, 1e6)], tree, false);
  expect(bound.basis).toBe('bound');
  expect(bound.seconds).toBeGreaterThan(tree.seconds);
});
