// Tells a wrecked file from an edited one, by a glimpse of each version. Pure.
import { isUtf8 } from 'node:buffer';

export interface Glimpse {
  size: number;
  head: Buffer;
  /** Absent where only the start was fetched. */
  tail?: Buffer;
}

export type Harm = 'emptied' | 'zero-filled' | 'cut off' | 'lost its signature' | 'turned to noise';

/** How the common formats begin, as Latin-1. */
/* eslint-disable no-control-regex */
const SIGNATURES = [
  /^(\x89PNG|\xff\xd8\xff|GIF8[79]a|II[*+]\0|MM\0[*+]|v\/1\x01|8BPS|SDPX|XPDS|DDS |\xabKTX|#\?R(ADIANCE|GBE)|gimp xcf)/,
  /^(RIFF|FORM|FOR[48]|OggS|fLaC|ID3|\x1aE\xdf\xa3|\x06\x0e\x2b\x34|....(ftyp|moov|mdat|wide))/s,
  /^(BLENDER|Ogawa|Kaydara FBX|PXR-USDC|glTF| BDV|\x89HDF|Ptex|\x7fNSJb|AC10\d\d|\xc1\x83\x2a\x9e|UnityFS)/,
  /^(PK[\x03\x05][\x04\x06]|\x1f\x8b\x08|BZh\d|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!|!<arch>)/,
  /^(%PDF|SQLite format 3|\xd0\xcf\x11\xe0|\x93NUMPY|PAR1|bplist|wOF[F2]|OTTO)/,
  /^(\x7fELF|MZ\x90\0|\xcf\xfa\xed\xfe|\xca\xfe\xba\xbe|\0asm)/,
];
const CONTROLS = /[\x00-\x08\x0e-\x1a\x1c-\x1f\x7f]/g;
const WIDE_TEXT = /^(\xff\xfe|\xfe\xff|([\t\n\r -~]\0){4}|(\0[\t\n\r -~]){4})/;
/* eslint-enable no-control-regex */

/** A tenth of random bytes are control characters, and next to none of any text. */
const CONTROL_SHARE = { text: 0.01, noise: 0.03 };
/** Text that loses less than this, in whole lines from its end, was probably edited. */
const TRIMMED_SHARE = 0.25;
const LINE_END_BYTES = 2;
/** Fewer random bytes than this often hold no control character. */
const TELLING_BYTES = 96;

const latin1 = (bytes: Buffer): string => bytes.toString('latin1');
const hasSignature = (head: Buffer): boolean => SIGNATURES.some((signature) => signature.test(latin1(head)));
const isZeros = (bytes: Buffer | undefined): boolean =>
  Boolean(bytes?.length && bytes.every((byte) => byte === 0));
const controlShare = (head: Buffer): number => (latin1(head).match(CONTROLS)?.length ?? 0) / head.length;
const isText = (head: Buffer): boolean =>
  WIDE_TEXT.test(latin1(head)) ||
  (controlShare(head) <= CONTROL_SHARE.text && (head.length >= TELLING_BYTES || isUtf8(head)));

function isNoise(head: Buffer): boolean {
  // The glimpse may end in the middle of a character.
  const valid = [0, 1, 2, 3].some((cut) => cut < head.length && isUtf8(head.subarray(0, head.length - cut)));
  return !valid && !isText(head) && !hasSignature(head) && controlShare(head) >= CONTROL_SHARE.noise;
}

function wasTrimmed(before: Glimpse, after: Glimpse): boolean {
  const lost = before.size - after.size;
  const endsALine = after.tail?.at(-1) === 0x0a;
  return isText(before.head) && (lost <= LINE_END_BYTES || (endsALine && lost < before.size * TRIMMED_SHARE));
}

/** `isPrefix`: the new content is exactly the start of the old. */
export function harmBetween(before: Glimpse, after: Glimpse, isPrefix: boolean): Harm | undefined {
  if (before.size === 0) return undefined;
  if (after.size === 0) return 'emptied';
  if (isZeros(after.head) && !isZeros(before.head.subarray(0, after.head.length))) return 'zero-filled';
  if (after.size === before.size && isZeros(after.tail) && !isZeros(before.tail)) return 'zero-filled';
  if (isPrefix) return wasTrimmed(before, after) ? undefined : 'cut off';
  if (hasSignature(before.head)) return hasSignature(after.head) ? undefined : 'lost its signature';
  if (!isText(before.head)) return undefined;
  // Some ransomware spares the start of a file.
  const endsInNoise = before.tail && after.tail && isText(before.tail) && isNoise(after.tail);
  return isNoise(after.head) || (endsInNoise && isText(after.head)) ? 'turned to noise' : undefined;
}
