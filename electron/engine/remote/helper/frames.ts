import { promisify } from 'node:util';
import { constants, inflate } from 'node:zlib';
import { protocolError } from '../remote.ts';

export const FRAME_HEADER_BYTES = 9;
const MAX_FRAME_BYTES = 8 << 20;
const KINDS = ['data', 'end', 'failure', 'miss', 'progress'] as const;
const CODECS = ['raw', 'deflate', 'lzma2', 'zeros', 'lzma2-piece'] as const;

export interface FrameHeader {
  kind: (typeof KINDS)[number];
  codec: (typeof CODECS)[number];
  length: number;
  packedLength: number;
}

export function readFrameHeader(header: Buffer): FrameHeader {
  const kind = KINDS[header.readUInt8(0) >> 4];
  const codec = CODECS[header.readUInt8(0) & 15];
  const length = header.readUInt32LE(1);
  const packedLength = header.readUInt32LE(5);
  if (!kind || !codec) throw protocolError('something that is not an answer');
  if (length > MAX_FRAME_BYTES || packedLength > length) throw protocolError('an oversized frame');
  return { kind, codec, length, packedLength };
}

/** The whole chunks at the start of an LZMA2 stream. The decoder has no output limit, so their lengths are added up. */
function lzma2Chunks(packed: Buffer): { end: number; length: number } {
  let [end, length] = [0, 0];
  for (let control = packed[0]; control; control = packed[end]) {
    const compressed = control >= 0x80;
    const headerBytes = compressed ? 5 + Number(control >= 0xc0) : 3;
    if (end + headerBytes > packed.length) break;
    const chunk = packed.readUInt16BE(end + 1) + 1 + (compressed ? (control & 0x1f) << 16 : 0);
    const next = end + headerBytes + (compressed ? packed.readUInt16BE(end + 3) + 1 : chunk);
    if (next > packed.length) break;
    [end, length] = [next, length + chunk];
  }
  return { end, length };
}

async function decode({ codec, length }: FrameHeader, packed: Buffer): Promise<Buffer | undefined> {
  switch (codec) {
    case 'raw':
      return packed;
    case 'zeros':
      return Buffer.alloc(length);
    case 'deflate':
      return promisify(inflate)(packed, {
        maxOutputLength: length,
        chunkSize: Math.max(64, length),
        finishFlush: constants.Z_SYNC_FLUSH,
      }).catch(() => undefined);
    case 'lzma2':
    case 'lzma2-piece': {
      const whole = lzma2Chunks(packed);
      if (whole.length > length) return undefined;
      const { lzma2 } = await import('@napi-rs/lzma');
      const ended = Buffer.concat([packed.subarray(0, whole.end), Buffer.of(0)]);
      return lzma2.decompress(ended).catch(() => undefined);
    }
  }
}

/** Unless `isWhole`, `packed` is only the start of the payload, and gives as much of the data as it holds. */
export async function unpackFrame(header: FrameHeader, packed: Buffer, isWhole: boolean): Promise<Buffer> {
  const data = await decode(header, packed);
  if (!data || (isWhole && data.length !== header.length))
    throw protocolError('a frame that is not the size it claims');
  return data;
}
