import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NEIGHBOURS, Shelf } from './shelf.ts';

test('a shelf answers as if it had kept every offer', () => {
  const size = fc.nat(200);
  const sizes = (maxLength: number) => fc.array(size, { minLength: 1, maxLength, size: 'max' });
  const property = fc.property(sizes(3), sizes(600), (expected, offered) => {
    const shelf = new Shelf();
    const items = offered.map((size, order) => ({ size, order }));
    for (const size of expected) shelf.expect(size);
    for (const item of items) shelf.offer(item);
    items.sort((a, b) => a.size - b.size);
    for (const size of expected) {
      const smaller = items.filter((item) => item.size < size).slice(-NEIGHBOURS);
      const others = items.filter((item) => item.size >= size).slice(0, NEIGHBOURS);
      expect(shelf.around(size)).toEqual([...smaller, ...others]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});
