import { expect, test } from 'vitest';
import { fuzz } from './supervise.mjs';

test('spoiled input ends in a right value or a named error, and harms nothing', async () => {
  const results = await fuzz({ seed: 'quick', length: 'quick' });
  expect(results.flatMap(({ target, faults }) => faults.map((fault) => ({ target, ...fault })))).toEqual([]);
  // Each target takes its own samples, and refuses some of what is made of them.
  const shallow = results.filter(({ outcomes }) => !outcomes.accepted || Object.keys(outcomes).length < 2);
  expect(shallow).toEqual([]);
});
