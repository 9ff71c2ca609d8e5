import { type Field, type Packet, SftpError } from './packets.ts';

export interface Attributes {
  size: number;
  /** With the type bits. */
  mode: number;
  uid: number;
  gid: number;
  /** Seconds, as the unsigned 32 bits that were sent, unless a listing told more. */
  mtime: number;
}

const HAS = { size: 1, owner: 2, mode: 4, times: 8, extensions: 0x8000_0000 } as const;
const TYPE_BITS = 0o170000;
const REGULAR_FILE = 0o100000;

export const isRegularFile = (mode: number): boolean => (mode & TYPE_BITS) === REGULAR_FILE;

export function encodeAttributes({ size, mode, uid, gid, mtime }: Attributes): Field[] {
  return [HAS.size | HAS.owner | HAS.mode | HAS.times, BigInt(size), uid, gid, mode, mtime, mtime];
}

/** What a client sets. The access time goes with the date, so it is given the same. */
export interface Settable {
  owners?: [uid: number, gid: number] | undefined;
  mode?: number | undefined;
  mtime?: number | undefined;
}

export function encodeSettable({ owners, mode, mtime }: Settable): Field[] {
  const flags =
    (owners ? HAS.owner : 0) | (mode === undefined ? 0 : HAS.mode) | (mtime === undefined ? 0 : HAS.times);
  return [flags, ...(owners ?? []), mode, mtime, mtime].filter((field) => field !== undefined);
}

/** Only what the packet holds. */
export function readSettable(packet: Packet): Settable & { size: number | undefined } {
  const flags = packet.uint32();
  const size = flags & HAS.size ? packet.uint64() : undefined;
  const owners: Settable['owners'] = flags & HAS.owner ? [packet.uint32(), packet.uint32()] : undefined;
  const mode = flags & HAS.mode ? packet.uint32() : undefined;
  const [, mtime] = flags & HAS.times ? [packet.uint32(), packet.uint32()] : [];
  const extensions = flags & HAS.extensions ? packet.uint32() : 0;
  for (let field = 0; field < extensions * 2; field++) packet.bytes();
  return { size, owners, mode, mtime };
}

/**
 * A server may leave out any attribute. A missing owner or date reads as 0. Without the kind, or without a
 * file's size, the result is undefined: a guess would pass a folder off as a file, or a file as emptied.
 */
export function readAttributes(packet: Packet): Attributes | undefined {
  const { size, owners: [uid, gid] = [0, 0], mode = 0, mtime = 0 } = readSettable(packet);
  const type = mode & TYPE_BITS;
  if (type === 0 || (type === REGULAR_FILE && size === undefined)) return undefined;
  return { size: size ?? 0, mode, uid, gid, mtime };
}

export function requireAttributes(packet: Packet): Attributes {
  const attributes = readAttributes(packet);
  if (!attributes) throw new SftpError('unsupported', 'The server does not tell its kind and size');
  return attributes;
}
