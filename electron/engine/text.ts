import { isUtf8 } from 'node:buffer';

// Unless it is streaming, some versions of Node take this encoding for Latin-1, and lose its ’, – and €.
const fromWindows1252 = (bytes: Buffer): string =>
  new TextDecoder('windows-1252').decode(bytes, { stream: true });

function decode(bytes: Buffer): string {
  // Without its mark, UTF-16 still shows in the zero half of a first character that is ASCII.
  const [first, second] = bytes;
  const isLittleEndian = (first === 0xff && second === 0xfe) || (first !== 0 && second === 0);
  const isBigEndian = (first === 0xfe && second === 0xff) || (first === 0 && second !== 0);
  if (!isLittleEndian && !isBigEndian) return isUtf8(bytes) ? bytes.toString() : fromWindows1252(bytes);
  const units = Buffer.from(bytes.subarray(0, bytes.length - (bytes.length % 2)));
  return (isBigEndian ? units.swap16() : units).toString('utf16le');
}

/** The text of a file that a person saved (UTF-8, UTF-16 or Windows-1252), with no byte-order mark and `\n` line ends. */
export function decodeText(bytes: Buffer): string {
  return decode(bytes)
    .replace(/^\uFEFF+/, '')
    .replace(/\r+\n?/g, (ends) => (ends.endsWith('\n') ? '\n' : '\n'.repeat(ends.length)));
}
