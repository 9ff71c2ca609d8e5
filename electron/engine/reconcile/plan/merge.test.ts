import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_MERGE_BYTES, mergeText } from './merge.ts';

const bytes = (text: string) => Buffer.from(text, 'latin1');
const merge = (ancestor: string, mirror: string, server: string) =>
  mergeText(bytes(ancestor), bytes(mirror), bytes(server))?.toString('latin1');

test.each([
  ['changes apart', 'a\nb\nc\n', 'A\nb\nc\n', 'a\nb\nC\n', 'A\nb\nC\n'],
  ['a removal and an addition', 'a\nb\nc\n', 'b\nc\n', 'a\nb\nc\nd\n', 'b\nc\nd\n'],
  ['the same change on both sides', 'a\nb\nc\n', 'A\nb\nc\n', 'A\nb\nC\n', 'A\nb\nC\n'],
  ['mixed line ends', 'a\r\nb\nc\r\n', 'A\r\nb\nc\r\n', 'a\r\nb\nC\r\n', 'A\r\nb\nC\r\n'],
  ['old Mac line ends', 'a\rb\rc\r', 'A\rb\rc\r', 'a\rb\rC\r', 'A\rb\rC\r'],
  ['no last newline', 'a\nb\nc', 'A\nb\nc', 'a\nb\nC', 'A\nb\nC'],
  ['a line added after no last newline', 'a\nb\nc', 'A\nb\nc', 'a\nb\nc\nd', 'A\nb\nc\nd'],
  [
    'a byte-order mark',
    '\xef\xbb\xbfa\nb\nc\n',
    '\xef\xbb\xbfA\nb\nc\n',
    '\xef\xbb\xbfa\nb\nC\n',
    '\xef\xbb\xbfA\nb\nC\n',
  ],
  ['Latin-1', '\xe9\nb\nc\n', '\xc9\nb\nc\n', '\xe9\nb\n\x85\xff\n', '\xc9\nb\n\x85\xff\n'],
])('merges %s, byte for byte', (_, ancestor, mirror, server, merged) => {
  expect(merge(ancestor, mirror, server)).toBe(merged);
  expect(merge(ancestor, server, mirror)).toBe(merged);
});

test('merges UTF-16 of either order, where a character may hold the byte of a newline', () => {
  const little = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le');
  for (const wide of [little, (text: string) => little(text).swap16()])
    expect(mergeText(wide('a\n\u010a\nc\n'), wide('A\n\u010a\nc\n'), wide('a\n\u010a\nC\n'))).toEqual(
      wide('A\n\u010a\nC\n'),
    );
});

test.each([
  ['changes to one line', 'a\nb\nc\n', 'a\nX\nc\n', 'a\nY\nc\n'],
  ['changes that touch', 'a\nb\nc\n', 'A\nb\nc\n', 'a\nB\nc\n'],
  ['two additions at one place', 'a\nb\n', 'a\nb\nx\n', 'a\nb\ny\n'],
  ['a change inside a removal', 'a\nb\nc\nd\ne\n', 'a\ne\n', 'a\nb\nC\nd\ne\n'],
  ['binary content', 'a\n\0\nc\n', 'A\n\0\nc\n', 'a\n\0\nC\n'],
  ['an empty ancestor', '', 'a\n', 'b\n'],
  ['a side cut off between lines', 'a\nb\nc\nd\n', 'A\nb\nc\nd\n', 'a\nb\nc\n'],
  ['a side cut off in its last line', 'a\nb\nlast\n', 'A\nb\nlast\n', 'a\nb\nla'],
  ['a side changed and then cut off', 'a\nb\nc\nd\nlong\nf\n', 'A\nb\nc\nd\nlong\nf\n', 'a\nb\nC\nd\nlo'],
  ['an ancestor cut off', 'a\nb\nlo', 'a\nb\nlong\nd\n', 'A\nb\nlo'],
  ['two encodings', 'a\nb\nc\n', '\xe9\nb\nc\n', 'a\nb\n\xc3\xa9\n'],
])('proposes nothing for %s', (_, ancestor, mirror, server) => {
  expect(merge(ancestor, mirror, server)).toBeUndefined();
  expect(merge(ancestor, server, mirror)).toBeUndefined();
});

test('gives up on a text that is too large, or changed in too many lines', () => {
  const around = (middle: string, top = 'a') => `${top}\nb\n${middle}`;
  const long = `${'x'.repeat(MAX_MERGE_BYTES)}\n`;
  expect(merge(around(long), around(long, 'A'), around(`${long}y\n`))).toBeUndefined();
  expect(merge(around('c\n'), around('c\n', 'A'), around('y\n'.repeat(1000)))).toBeDefined();
  expect(merge(around('c\n'), around('c\n', 'A'), around('y\n'.repeat(3000)))).toBeUndefined();
});

test('changes with a line between them are all kept, and nothing else changes', () => {
  const change = fc.record({ by: fc.constantFrom('mirror', 'server', 'both', 'nobody'), lines: fc.nat(3) });
  fc.assert(
    fc.property(fc.array(change, { minLength: 1 }), fc.constantFrom('\n', '\r\n'), (changes, end) => {
      const text = (...authors: string[]) =>
        changes
          .map(
            ({ by, lines }, at) =>
              `${authors.includes(by) ? `new ${at}${end}`.repeat(lines) : `old ${at}${end}`}kept ${at}${end}`,
          )
          .join('');
      expect(merge(text(), text('mirror', 'both'), text('server', 'both'))).toBe(
        text('mirror', 'server', 'both'),
      );
    }),
    { seed: 6 },
  );
});
