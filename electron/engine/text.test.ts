import { expect, test } from 'vitest';
import { decodeText } from './text.ts';

const TEXT = 'Host café\n\n  Port 22\n';
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a mark', Buffer.from(`\uFEFF${TEXT}`)],
  ['UTF-16, little end first', utf16(`\uFEFF${TEXT}`)],
  ['UTF-16, big end first', utf16(`\uFEFF${TEXT}`).swap16()],
  ['UTF-16 with no mark', utf16(TEXT)],
  ['UTF-16 with a stray last byte', Buffer.concat([utf16(TEXT).swap16(), Buffer.from('\n')])],
  ['Latin-1', Buffer.from(TEXT, 'latin1')],
  ['CRLF', Buffer.from(TEXT.replaceAll('\n', '\r\n'))],
  ['CRLF converted twice', Buffer.from(TEXT.replaceAll('\n', '\r\r\n'))],
  ['CR alone', Buffer.from(TEXT.replaceAll('\n', '\r'))],
])('reads %s', (_, bytes) => expect(decodeText(bytes)).toBe(TEXT));

test('reads the punctuation that Windows-1252 adds to Latin-1', () =>
  expect(decodeText(Buffer.from('Zo\xeb\x92s \x96 \x80', 'latin1'))).toBe('Zoë’s – €'));

test('reads an empty file', () => expect(decodeText(Buffer.alloc(0))).toBe(''));
