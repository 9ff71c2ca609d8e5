import { promisify } from 'node:util';
import { inflate } from 'node:zlib';
import { ByteReader } from '../../bytes.ts';
import { protocolError } from '../remote.ts';

export const FRAME_HEADER_BYTES = 9;
const MAX_FRAME_BYTES = 8 << 20;
const KINDS = ['data', 'end', 'failure', 'miss', 'progress'] as const;
const CODECS = ['raw', 'deflate', 'lzma2', 'zeros'] as const;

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

/** The decoder has no output limit of its own, so this adds up what the stream's chunks declare. */
function lzma2Length(packed: Buffer): number {
  const input = new ByteReader(packed, protocolError);
  const size = (): number => input.bytes(2).readUInt16BE() + 1;
  let length = 0;
  for (let control = input.u8(); control !== 0; control = input.u8()) {
    const compressed = control >= 0x80;
    const chunk = size() + (compressed ? (control & 0x1f) << 16 : 0);
    input.skip(compressed ? size() + Number(control >= 0xc0) : chunk);
    length += chunk;
  }
  return length;
}

async function decode({ codec, length }: FrameHeader, packed: Buffer): Promise<Buffer | undefined> {
  switch (codec) {
    case 'raw':
      return packed;
    case 'zeros':
      return Buffer.alloc(length);
    case 'deflate':
      return promisify(inflate)(packed, { maxOutputLength: length, chunkSize: Math.max(64, length) }).catch(
        () => undefined,
      );
    case 'lzma2': {
      if (lzma2Length(packed) !== length) return undefined;
      const { lzma2 } = await import('@napi-rs/lzma');
      return lzma2.decompress(packed).catch(() => undefined);
    }
  }
}

export async function unpackFrame(header: FrameHeader, packed: Buffer): Promise<Buffer> {
  const data = await decode(header, packed);
  if (data?.length !== header.length) throw protocolError('a frame that is not the size it claims');
  return data;
}
