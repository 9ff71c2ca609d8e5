import { encodeSettable, type Settable } from '../../remote/sftp/attributes.ts';
import { NO_ATTRIBUTES, readHandle } from '../../remote/sftp/client.ts';
import {
  type Extension,
  EXTENSIONS,
  type Field,
  OPEN_FOR_UPDATING,
  OPEN_NEW,
  PACKET,
  type Packet,
  SftpError,
} from '../../remote/sftp/packets.ts';
import type { Requests } from '../../remote/sftp/requests.ts';

/** What every server must accept in one write, and as many handles as a scan keeps open. */
const ASSUMED = { writeBytes: 32 << 10, handles: 64 };
const MOST = { writeBytes: 64 << 10, handles: 500 };
/** Of a write's packet, with the longest handle. */
const WRITE_OVERHEAD = 300;
const LEAST_WRITE_BYTES = 512;
const READ_ONLY_FLAG = 1;

export type Limits = typeof ASSUMED;

export interface Volume {
  isReadOnly: boolean;
  freeBytes: number;
  totalBytes: number;
  hasFreeInodes: boolean;
}

/**
 * The writing half of SFTP version 3, with OpenSSH's extensions. It is kept apart from `SftpClient`, which is all
 * that a sync gets. An extension that the server does not offer is refused as `unsupported`, without being sent.
 */
export class SftpWriter {
  constructor(private readonly requests: Requests) {}

  offers = (extension: Extension): boolean => this.requests.offers(extension);
  remove = (path: Buffer): Promise<void> => this.order(PACKET.remove, path);
  rmdir = (path: Buffer): Promise<void> => this.order(PACKET.rmdir, path);
  mkdir = (path: Buffer, mode: number): Promise<void> =>
    this.order(PACKET.mkdir, path, ...encodeSettable({ mode }));
  /** Refuses a taken name. */
  rename = (from: Buffer, to: Buffer): Promise<void> => this.order(PACKET.rename, from, to);
  replace = (from: Buffer, to: Buffer): Promise<void> => this.extend('replace', from, to);
  /** Servers differ on which of the two is the link. */
  symlink = (first: Buffer, second: Buffer): Promise<void> => this.order(PACKET.symlink, first, second);
  hardLink = (existing: Buffer, path: Buffer): Promise<void> => this.extend('hardLink', existing, path);
  fsync = (handle: Buffer): Promise<void> => this.extend('fsync', handle);

  create(path: Buffer, mode: number): Promise<Buffer> {
    return this.requests.send(
      PACKET.open,
      [path, OPEN_NEW, ...encodeSettable({ mode })],
      PACKET.handle,
      readHandle,
    );
  }

  /** Follows a link. */
  reopen(path: Buffer): Promise<Buffer> {
    return this.requests.send(
      PACKET.open,
      [path, OPEN_FOR_UPDATING, NO_ATTRIBUTES],
      PACKET.handle,
      readHandle,
    );
  }

  /** `data` is copied before this returns. */
  write(handle: Buffer, offset: number, data: Buffer): Promise<void> {
    return this.order(PACKET.write, handle, BigInt(offset), data);
  }

  /** Follows a link. */
  setstat(path: Buffer, wanted: Settable): Promise<void> {
    return this.order(PACKET.setstat, path, ...encodeSettable(wanted));
  }

  lsetstat(path: Buffer, wanted: Settable): Promise<void> {
    return this.extend('lsetstat', path, ...encodeSettable(wanted));
  }

  fsetstat(handle: Buffer, wanted: Settable): Promise<void> {
    return this.order(PACKET.fsetstat, handle, ...encodeSettable(wanted));
  }

  async limits(): Promise<Limits> {
    const read = (packet: Packet): Limits => {
      // 0 means that there is no limit.
      const next = (): number => packet.roughUint64() || Infinity;
      const [packetBytes, , writeBytes, handles] = [next(), next(), next(), next()];
      return {
        writeBytes: Math.max(
          LEAST_WRITE_BYTES,
          Math.min(MOST.writeBytes, writeBytes, packetBytes - WRITE_OVERHEAD),
        ),
        // A server may count its own files too.
        handles: Math.min(MOST.handles, Math.ceil(handles / 2)),
      };
    };
    return (await this.ask('limits', [], read)) ?? ASSUMED;
  }

  /** Undefined if the server does not tell. */
  volume(path: Buffer): Promise<Volume | undefined> {
    return this.ask('statvfs', [path], (packet) => {
      const figures = Array.from({ length: 10 }, () => packet.roughUint64());
      const [, unit = 0, blocks = 0, , freeBlocks = 0, inodes, , freeInodes, , flags = 0] = figures;
      return {
        isReadOnly: Boolean(flags & READ_ONLY_FLAG),
        freeBytes: unit * freeBlocks,
        totalBytes: unit * blocks,
        // A file system that does not count inodes reports none at all.
        hasFreeInodes: inodes === 0 || freeInodes !== 0,
      };
    });
  }

  private order(type: number, ...fields: Field[]): Promise<void> {
    return this.requests.send(type, fields, PACKET.status, () => undefined);
  }

  private extend(extension: Extension, ...fields: Field[]): Promise<void> {
    if (!this.offers(extension)) return Promise.reject(new SftpError('unsupported'));
    return this.order(PACKET.extended, Buffer.from(EXTENSIONS[extension][0]), ...fields);
  }

  private async ask<Answer>(
    extension: Extension,
    fields: Field[],
    decode: (packet: Packet) => Answer,
  ): Promise<Answer | undefined> {
    if (!this.offers(extension)) return undefined;
    const name = Buffer.from(EXTENSIONS[extension][0]);
    return this.requests
      .send(PACKET.extended, [name, ...fields], PACKET.extendedReply, decode)
      .catch(ifRefused);
  }
}

/** For `catch`: turns any refusal into undefined. A lost session is still thrown. */
export function ifRefused(error: unknown): undefined {
  if (error instanceof SftpError) return undefined;
  throw error;
}
