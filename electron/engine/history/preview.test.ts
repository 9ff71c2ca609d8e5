import fs from 'node:fs';
import { expect, test } from 'vitest';
import { previewOf } from './preview.ts';

const bytes = (text: string) => Buffer.from(text);
const numbered = (count: number, word = 'line') =>
  Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`).join('');
const png = () => fs.readFileSync('build/icons/icon.png');

test.each([
  ['UTF-8', bytes('場面 一')],
  ['UTF-16LE', Buffer.from('\ufeff場面 一', 'utf16le')],
  ['UTF-16BE', Buffer.from('\ufeff場面 一', 'utf16le').swap16()],
])('%s is text', (_, content) => {
  expect(previewOf(content)).toMatchObject({ lines: [{ text: '場面 一' }], cut: false });
});

test('binary content is not, even if it would pass for UTF-16', () => {
  for (const hex of ['7f454c4602010100', '8000a1b2c3d0e5c6'])
    expect(previewOf(Buffer.from(hex, 'hex'))).toEqual({ kind: 'none', cause: 'binary' });
});

test('a picture is known by its bytes, and one too large to draw is refused', () => {
  expect(previewOf(png(), png())).toMatchObject({ kind: 'picture', before: { kind: 'picture' } });
  expect(previewOf(bytes('<svg width="1" height="1"/>')).kind).toBe('text');
  expect(previewOf(png().fill(1, 17, 24))).toEqual({ kind: 'none', cause: 'too-large' });
});

test('a comparison numbers its lines and leaves out the unchanged', () => {
  const preview = previewOf(bytes(numbered(9).replace('line 9', 'end')), bytes(numbered(9)));
  expect(preview.kind === 'text' && preview.lines.map(({ kind, number }) => `${kind} ${number}`)).toEqual([
    'gap null',
    'same 6',
    'same 7',
    'same 8',
    'removed 9',
    'added 9',
  ]);
});

test('what is cut short or cannot be compared says so', () => {
  const rewritten = previewOf(bytes(numbered(5000)), bytes(numbered(5000, 'row')));
  expect(rewritten).toMatchObject({ cut: true, comparison: 'impossible', lines: { length: 2000 } });
  expect(previewOf(bytes('x'.repeat(5000)))).toMatchObject({
    cut: true,
    lines: [{ text: 'x'.repeat(1000) }],
  });
  expect(previewOf(bytes('a'), null)).toMatchObject({ comparison: 'impossible' });
  expect(previewOf(bytes('a'), bytes('a'))).toMatchObject({ comparison: 'equal' });
});
