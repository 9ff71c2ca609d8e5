import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RollingCrc } from './rolling.ts';

const data = fc.uint8Array({ minLength: 300, maxLength: 500 }).map((bytes) => Buffer.from(bytes));

test('rolling stops at exactly the offsets whose CRC-32 passes the filter', () => {
  const filters = fc.constantFrom([1], [0, 1], [0, 0, 1, 0]).map((slots) => Uint8Array.from(slots));
  const property = fc.property(data, fc.integer({ min: 1, max: 256 }), filters, (bytes, window, filter) => {
    const expected = Array.from({ length: bytes.length - window }, (_, index) => index + 1)
      .map((at) => [at, crc32(bytes.subarray(at, at + window)) | 0])
      .filter(([, crc]) => filter[crc & (filter.length - 1)]);
    const rolling = new RollingCrc(window);
    rolling.jumpTo(bytes, 0);
    const stops = [];
    for (let at = 0; (at = rolling.rollOn(bytes, at, filter)) >= 0;) stops.push([at, rolling.crc]);
    expect(stops).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});
