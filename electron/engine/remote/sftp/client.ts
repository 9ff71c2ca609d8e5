import { type Attributes, requireAttributes } from './attributes.ts';
import { OPEN_FOR_READING, PACKET, type Packet, protocolError, SftpError } from './packets.ts';
import { type RawEntry, readFolder } from './readdir.ts';
import { type Requests, tolerate } from './requests.ts';

export type { Attributes };
export { SftpError };

export interface Entry extends RawEntry {
  attributes: Attributes;
}

/** The largest read that the protocol asks every server to allow. */
const READ_BYTES = 32 * 1024;
const MAX_HANDLE_BYTES = 256;
export const NO_ATTRIBUTES = 0;
const SLASH = Buffer.from('/');
const DOT = Buffer.from('.');
const DOT_DOT = Buffer.from('..');

/**
 * The reading half of SFTP version 3, with names as bytes. Any number of calls may be in flight.
 * A refused call rejects with an `SftpError`; any other error means that the session is over.
 */
export class SftpClient {
  private readonly readsInFlight = new WeakMap<Buffer, Promise<void>>();

  constructor(private readonly requests: Requests) {}

  realpath(path: Buffer): Promise<Buffer> {
    return this.requests.send(PACKET.realpath, [path], PACKET.name, readOneName);
  }

  readlink(path: Buffer): Promise<Buffer> {
    return this.requests.send(PACKET.readlink, [path], PACKET.name, readOneName);
  }

  stat(path: Buffer): Promise<Attributes> {
    return this.requests.send(PACKET.stat, [path], PACKET.attributes, requireAttributes);
  }

  lstat(path: Buffer): Promise<Attributes> {
    return this.requests.send(PACKET.lstat, [path], PACKET.attributes, requireAttributes);
  }

  fstat(handle: Buffer): Promise<Attributes> {
    return this.requests.send(PACKET.fstat, [handle], PACKET.attributes, requireAttributes);
  }

  /** In no particular order, without `.` and `..`. No name is empty or holds a slash or a zero byte. */
  async list(path: Buffer): Promise<Entry[]> {
    const handle = await this.requests.send(PACKET.opendir, [path], PACKET.handle, readHandle);
    const listed = await readFolder(this.requests, handle).finally(() => {
      // The answer would cost a round trip and change nothing.
      this.close(handle).catch(() => undefined);
    });
    if (listed.length === 0) await this.confirmSearchable(path);

    const entries = listed.filter(({ name }) => !name.equals(DOT) && !name.equals(DOT_DOT));
    await Promise.all(
      entries
        .filter((entry) => !entry.attributes)
        .map(async (entry) => {
          entry.attributes = await this.lstat(join(path, entry.name)).catch(tolerate('no-such-file'));
        }),
    );
    return entries.filter((entry): entry is Entry => entry.attributes !== undefined);
  }

  open(path: Buffer): Promise<Buffer> {
    return this.requests.send(
      PACKET.open,
      [path, OPEN_FOR_READING, NO_ATTRIBUTES],
      PACKET.handle,
      readHandle,
    );
  }

  /** Exactly `length` bytes, unless the file ends first. */
  async read(handle: Buffer, offset: number, length: number): Promise<Buffer> {
    const buffer = Buffer.allocUnsafe(length);
    let end = length;
    const fills: Promise<void>[] = [];
    for (let start = 0; start < length; start += READ_BYTES) {
      const piece = buffer.subarray(start, start + READ_BYTES);
      fills.push(
        this.fill(handle, offset + start, piece).then((filled) => {
          if (filled < piece.length) end = Math.min(end, start + filled);
        }),
      );
    }
    const allReads = Promise.allSettled([this.readsInFlight.get(handle), ...fills]).then(() => undefined);
    this.readsInFlight.set(handle, allReads);
    await Promise.all(fills);
    return buffer.subarray(0, end);
  }

  /** Waits for the handle's reads: servers reuse handles, so a read that asks again could reach another file. */
  async close(handle: Buffer): Promise<void> {
    await this.readsInFlight.get(handle);
    await this.requests.send(PACKET.close, [handle], PACKET.status, () => undefined);
  }

  private async fill(handle: Buffer, offset: number, piece: Buffer): Promise<number> {
    let filled = 0;
    while (filled < piece.length) {
      const rest = piece.subarray(filled);
      const received = await this.requests
        .send(PACKET.read, [handle, BigInt(offset + filled), rest.length], PACKET.data, (packet) => {
          const data = packet.bytes();
          if (data.length > rest.length) throw protocolError('more data than was asked for');
          return data.copy(rest);
        })
        .catch(tolerate('end-of-file'));
      if (!received) break;
      filled += received;
    }
    return filled;
  }

  /**
   * OpenSSH silently leaves out the names that it cannot `lstat`. A folder that may be read but not searched
   * therefore lists nothing, not even `.`, and must not be taken for one whose files were deleted.
   */
  private async confirmSearchable(path: Buffer): Promise<void> {
    await this.lstat(join(path, DOT)).catch((error: unknown) => {
      if (!(error instanceof SftpError) || error.status === 'permission-denied') throw error;
    });
  }
}

function join(folder: Buffer, name: Buffer): Buffer {
  return Buffer.concat(folder.equals(SLASH) ? [folder, name] : [folder, SLASH, name]);
}

export function readOneName(packet: Packet): Buffer {
  if (packet.uint32() !== 1) throw protocolError('the wrong number of names');
  return Buffer.from(packet.bytes());
}

export function readHandle(packet: Packet): Buffer {
  const handle = packet.bytes();
  if (handle.length > MAX_HANDLE_BYTES) throw protocolError('a handle that is too long');
  return Buffer.from(handle);
}
