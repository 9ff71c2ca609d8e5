import { expect, test } from 'vitest';
import { sha256 } from '../hash.ts';
import { checksumOf, jsonPieces } from './json-pieces.ts';

test.for([0, 1000, 1001, 3000])('a list of %i items gives the JSON and checksum of the whole', (length) => {
  const affected = Array.from({ length }, (_, index) => `caf\xe9/"${index}"\n`);
  const object = { marks: [{ size: 1 }], unset: undefined, affected, disksChanged: false };
  expect(checksumOf(object)).toBe(sha256(JSON.stringify(object)));
  expect(JSON.parse([...jsonPieces(object, 'indented')].join(''))).toEqual(object);
});
