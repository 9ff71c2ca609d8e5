import { isUtf8 } from 'node:buffer';

function decode(bytes: Buffer): string {
  // Without its mark, UTF-16 still shows in the zero half of a first character that is ASCII.
  const [first, second] = bytes;
  const isLittleEndian = (first === 0xff && second === 0xfe) || (first !== 0 && second === 0);
  const isBigEndian = (first === 0xfe && second === 0xff) || (first === 0 && second !== 0);
  if (!isLittleEndian && !isBigEndian) return bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1');
  const units = Buffer.from(bytes.subarray(0, bytes.length - (bytes.length % 2)));
  return (isBigEndian ? units.swap16() : units).toString('utf16le');
}

/** The text of a file that a person saved (UTF-8, UTF-16 or Latin-1), with no byte-order mark and `\n` line ends. */
export function decodeText(bytes: Buffer): string {
  return decode(bytes)
    .replace(/^\uFEFF+/, '')
    .replace(/\r+\n?/g, (ends) => (ends.endsWith('\n') ? '\n' : '\n'.repeat(ends.length)));
}
