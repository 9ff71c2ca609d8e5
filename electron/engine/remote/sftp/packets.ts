import { LifeboatError } from '#shared/errors.ts';

/** The wire format of SFTP version 3 (draft-ietf-secsh-filexfer-02), the version that OpenSSH speaks. */
export const SFTP_VERSION = 3;

export const PACKET = {
  init: 1,
  version: 2,
  open: 3,
  close: 4,
  read: 5,
  write: 6,
  lstat: 7,
  fstat: 8,
  setstat: 9,
  fsetstat: 10,
  opendir: 11,
  readdir: 12,
  remove: 13,
  mkdir: 14,
  rmdir: 15,
  realpath: 16,
  stat: 17,
  rename: 18,
  readlink: 19,
  symlink: 20,
  status: 101,
  handle: 102,
  data: 103,
  name: 104,
  attributes: 105,
  extended: 200,
  extendedReply: 201,
} as const;

/** From OpenSSH's PROTOCOL file: the name of each, and the version that Lifeboat speaks. */
export const EXTENSIONS = {
  replace: ['posix-rename@openssh.com', '1'],
  hardLink: ['hardlink@openssh.com', '1'],
  fsync: ['fsync@openssh.com', '1'],
  lsetstat: ['lsetstat@openssh.com', '1'],
  limits: ['limits@openssh.com', '1'],
  expandPath: ['expand-path@openssh.com', '1'],
  statvfs: ['statvfs@openssh.com', '2'],
} as const;

export type Extension = keyof typeof EXTENSIONS;

/** In the order of their codes. */
export const STATUSES = [
  'ok',
  'end-of-file',
  'no-such-file',
  'permission-denied',
  'failure',
  'bad-message',
  'no-connection',
  'connection-lost',
  'unsupported',
] as const;

export type Status = (typeof STATUSES)[number];

export const OPEN_FOR_READING = 1;
export const OPEN_FOR_UPDATING = OPEN_FOR_READING | 0x02;
/** To write, create, and fail if anything is there, a link included. */
export const OPEN_NEW = 0x02 | 0x08 | 0x20;

/** OpenSSH's own limit. */
const MAX_PACKET_BYTES = 256 * 1024;

/** The server refused one request. The session carries on. */
export class SftpError extends Error {
  constructor(
    readonly status: Status,
    message: string = status,
  ) {
    super(message);
  }
}

export function protocolError(what: string): LifeboatError {
  return new LifeboatError('protocol', `The SFTP server sent ${what}; ask its administrator to check it.`);
}

/** A number is sent as 32 bits, a bigint as 64, and bytes behind their length. */
export type Field = number | bigint | Buffer;

function fieldBytes(field: Field): number {
  if (typeof field === 'number') return 4;
  return typeof field === 'bigint' ? 8 : 4 + field.length;
}

export function encodePacket(type: number, fields: Field[]): Buffer {
  const length = fields.reduce<number>((sum, field) => sum + fieldBytes(field), 1);
  const packet = Buffer.allocUnsafe(4 + length);
  let offset = packet.writeUInt8(type, packet.writeUInt32BE(length));
  for (const field of fields) {
    if (typeof field === 'number') packet.writeUInt32BE(field, offset);
    else if (typeof field === 'bigint') packet.writeBigUInt64BE(field, offset);
    else field.copy(packet, packet.writeUInt32BE(field.length, offset));
    offset += fieldBytes(field);
  }
  return packet;
}

/** One packet, read field by field. Reading past its end is a `protocol` error. */
export class Packet {
  readonly type: number;
  private offset = 0;

  constructor(private readonly body: Buffer) {
    this.type = body.readUInt8(this.advance(1));
  }

  get remaining(): number {
    return this.body.length - this.offset;
  }

  uint32(): number {
    return this.body.readUInt32BE(this.advance(4));
  }

  /** For a figure that need not be exact when it is huge. */
  roughUint64(): number {
    return this.uint32() * 2 ** 32 + this.uint32();
  }

  uint64(): number {
    const value = this.roughUint64();
    if (!Number.isSafeInteger(value)) throw protocolError('an impossible size');
    return value;
  }

  /** A view, which keeps the whole packet in memory: copy what is kept for long. */
  bytes(): Buffer {
    const start = this.advance(this.uint32());
    return this.body.subarray(start, this.offset);
  }

  private advance(length: number): number {
    if (length > this.remaining) throw protocolError('a packet that is cut short');
    this.offset += length;
    return this.offset - length;
  }
}

/** Cuts a byte stream into packets, holding back at most one. */
export class PacketSplitter {
  private chunks: Buffer[] = [];
  private held = 0;
  private needed = 4;

  push(chunk: Buffer): Packet[] {
    this.chunks.push(chunk);
    this.held += chunk.length;
    if (this.held < this.needed) return [];

    const packets: Packet[] = [];
    let rest = this.chunks.length === 1 ? chunk : Buffer.concat(this.chunks);
    for (;;) {
      this.needed = 4 + (rest.length < 4 ? 0 : rest.readUInt32BE());
      if (this.needed > 4 + MAX_PACKET_BYTES) throw protocolError('a packet that is too large');
      if (rest.length < this.needed) break;
      packets.push(new Packet(rest.subarray(4, this.needed)));
      rest = rest.subarray(this.needed);
    }
    this.chunks = rest.length > 0 ? [rest] : [];
    this.held = rest.length;
    return packets;
  }
}
