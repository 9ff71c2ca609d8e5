import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { harmBetween } from './content.ts';

const noise = (size: number, seed = 'noise') =>
  createHash('shake256', { outputLength: size }).update(seed).digest();
const both = (a: Buffer, b: Buffer) => Buffer.concat([a, b]);
const png = (seed: string) => both(Buffer.from('\x89PNG', 'latin1'), noise(3996, seed));
const TEXT = Buffer.from('key frame 1001 value 0.5\n'.repeat(160));

function harm(before: Buffer, after: Buffer) {
  const glimpse = (data: Buffer) => ({
    size: data.length,
    head: data.subarray(0, 512),
    tail: data.subarray(-512),
  });
  const isPrefix = after.length < before.length && before.subarray(0, after.length).equals(after);
  return harmBetween(glimpse(before), glimpse(after), isPrefix);
}

test.for([
  ['text that is emptied', TEXT, Buffer.alloc(0), 'emptied'],
  ['text that is all zeros', TEXT, Buffer.alloc(4000), 'zero-filled'],
  ['an image whose second half is zeros', png('a'), png('a').fill(0, 2000), 'zero-filled'],
  ['text that stops in mid-line', TEXT, TEXT.subarray(0, 3990), 'cut off'],
  ['text that lost a quarter of its lines', TEXT, TEXT.subarray(0, 3000), 'cut off'],
  ['an image that lost its last byte', png('a'), png('a').subarray(0, -1), 'cut off'],
  ['an encrypted image', png('a'), noise(4000), 'lost its signature'],
  ['encrypted text', TEXT, noise(4016), 'turned to noise'],
  [
    'text encrypted after its first kilobyte',
    TEXT,
    both(TEXT.subarray(0, 1024), noise(3000)),
    'turned to noise',
  ],
] as const)('%s is harm', ([, before, after, expected]) => {
  expect(harm(before, after)).toBe(expected);
});

test.for([
  ['an empty file that is filled', Buffer.alloc(0), noise(100)],
  ['text that lost its last lines', TEXT, TEXT.subarray(0, 3025)],
  ['text that lost its final newline', TEXT, TEXT.subarray(0, -1)],
  ['text saved as UTF-16', TEXT, Buffer.from(TEXT.toString(), 'utf16le')],
  ['text saved as Latin-1', TEXT, Buffer.from('déjà vu\n'.repeat(200), 'latin1')],
  ['text translated into Japanese', TEXT, Buffer.from('これは場面です。\n'.repeat(200))],
  ['a log that gained colours', TEXT, Buffer.from('\x1b[31mfailed\x1b[0m\n'.repeat(200))],
  ['text saved compressed', TEXT, gzipSync(noise(2000))],
  ['a re-rendered image', png('a'), png('b')],
  ['a rewritten cache of no known format', noise(4000, 'a'), noise(3000, 'b')],
  [
    'a disk image that still starts with zeros',
    both(Buffer.alloc(999), noise(999, 'a')),
    both(Buffer.alloc(999), noise(999, 'b')),
  ],
] as const)('%s is no harm', ([, before, after]) => {
  expect(harm(before, after)).toBeUndefined();
});

test('short random keys that are made anew are not taken for text turned to noise', () => {
  const harmed = Array.from({ length: 1000 }, (_, index) =>
    harm(noise(16, `a${index}`), noise(16, `b${index}`)),
  );
  expect(harmed.filter(Boolean)).toEqual([]);
});
