import * as fs from 'node:fs';
import type { Duplex } from 'node:stream';
import { encodeAttributes, readSettable } from '../engine/remote/sftp/attributes.ts';
import {
  encodePacket,
  EXTENSIONS,
  type Field,
  OPEN_FOR_READING,
  OPEN_FOR_UPDATING,
  OPEN_NEW,
  PACKET,
  type Packet,
  PacketSplitter,
  SFTP_VERSION,
  SftpError,
  type Status,
  STATUSES,
} from '../engine/remote/sftp/packets.ts';
import type { Jail } from './jail.ts';
import { changeOpenFile, changeTree, OFFERED } from './sftp-writes.ts';

const NAMES_AT_A_TIME = 100;
const MAX_READ_BYTES = 64 * 1024;
const NOTHING = Buffer.alloc(0);
const SLASH = Buffer.from('/');
const ANNOUNCED = OFFERED.flatMap((extension) => EXTENSIONS[extension].map((text) => Buffer.from(text)));
const STATUS_OF_CODE: Record<string, Status> = {
  ENOENT: 'no-such-file',
  ENOTDIR: 'no-such-file',
  ELOOP: 'no-such-file',
  EACCES: 'permission-denied',
  EPERM: 'permission-denied',
};

type Answer = [type: number, ...fields: Field[]];
type Opened = { descriptor: number } | { folder: Buffer; unsent: Buffer[] };

/** Speaks as much SFTP as a sync and a restore need on a channel. The result stops it, and closes the files that it has open. */
export function serveSftp(channel: Duplex, jail: Jail): () => void {
  const splitter = new PacketSplitter();
  const session = new Session(jail);
  channel
    .on('data', (chunk: Buffer) => {
      try {
        const answers = splitter.push(chunk).map((request) => session.respond(request));
        if (answers.length > 0 && channel.writable && !channel.write(Buffer.concat(answers))) channel.pause();
      } catch {
        // After a packet that cannot be framed, nothing on the channel can be understood.
        channel.destroy();
      }
    })
    .on('drain', () => channel.resume())
    .on('error', () => channel.destroy())
    .on('end', () => channel.end());
  return () => {
    channel.removeAllListeners('data');
    session.closeAll();
  };
}

class Session {
  private readonly opened = new Map<string, Opened>();
  private nextHandle = 0;

  constructor(private readonly jail: Jail) {}

  respond(request: Packet): Buffer {
    if (request.type === PACKET.init) return encodePacket(PACKET.version, [SFTP_VERSION, ...ANNOUNCED]);
    const id = request.uint32();
    let answer: Answer;
    try {
      answer = this.perform(request);
    } catch (error) {
      answer = refusal(error);
    }
    const [type, ...fields] = answer;
    return encodePacket(type, [id, ...fields]);
  }

  closeAll(): void {
    for (const handle of this.opened.keys()) this.close(handle);
  }

  private perform(request: Packet): Answer {
    const subject = request.bytes();
    switch (request.type) {
      case PACKET.realpath:
        return oneName(this.jail.canonical(subject));
      case PACKET.readlink:
        return oneName(fs.readlinkSync(this.jail.locate(subject), 'buffer'));
      case PACKET.stat:
        return [PACKET.attributes, ...describe(fs.statSync(this.jail.follow(subject)))];
      case PACKET.lstat:
        return [PACKET.attributes, ...describe(fs.lstatSync(this.jail.locate(subject)))];
      case PACKET.fstat:
        return [PACKET.attributes, ...describe(fs.fstatSync(this.descriptorOf(subject)))];
      case PACKET.opendir: {
        const folder = this.jail.follow(subject);
        return this.issueHandle({ folder, unsent: fs.readdirSync(folder, 'buffer') });
      }
      case PACKET.readdir:
        return this.nextNames(subject);
      case PACKET.open:
        return this.open(subject, request.uint32(), request);
      case PACKET.read:
        return read(this.descriptorOf(subject), request.uint64(), request.uint32());
      case PACKET.close:
        return status(this.close(subject.toString()) ? 'ok' : 'failure');
      case PACKET.write:
      case PACKET.fsetstat:
        changeOpenFile(this.descriptorOf(subject), request);
        return status('ok');
      default:
        changeTree(this.jail, subject, request);
        return status('ok');
    }
  }

  private open(subject: Buffer, flags: number, request: Packet): Answer {
    if (flags === OPEN_NEW)
      return this.issueHandle({
        descriptor: fs.openSync(this.jail.within(subject), 'wx', readSettable(request).mode),
      });
    if (flags !== OPEN_FOR_READING && flags !== OPEN_FOR_UPDATING) return status('unsupported');
    const path = this.jail.follow(subject);
    // Opening a pipe would block the whole process.
    if (!fs.statSync(path).isFile()) return status('failure', 'Not a regular file');
    return this.issueHandle({ descriptor: fs.openSync(path, flags === OPEN_FOR_READING ? 'r' : 'r+') });
  }

  private issueHandle(opened: Opened): Answer {
    const handle = String(this.nextHandle++);
    this.opened.set(handle, opened);
    return [PACKET.handle, Buffer.from(handle)];
  }

  private descriptorOf(handle: Buffer): number {
    const opened = this.opened.get(handle.toString());
    if (!opened || !('descriptor' in opened)) throw new SftpError('failure', 'Not an open file');
    return opened.descriptor;
  }

  private nextNames(handle: Buffer): Answer {
    const opened = this.opened.get(handle.toString());
    if (!opened || !('folder' in opened)) return status('failure', 'Not an open folder');
    while (opened.unsent.length > 0) {
      const entries = opened.unsent.splice(0, NAMES_AT_A_TIME).flatMap((name) => {
        const stats = fs.lstatSync(Buffer.concat([opened.folder, SLASH, name]), { throwIfNoEntry: false });
        return stats ? [[name, name, ...describe(stats)]] : [];
      });
      if (entries.length > 0) return [PACKET.name, entries.length, ...entries.flat()];
    }
    return status('end-of-file');
  }

  private close(handle: string): boolean {
    const opened = this.opened.get(handle);
    if (opened && 'descriptor' in opened) fs.closeSync(opened.descriptor);
    return this.opened.delete(handle);
  }
}

function read(descriptor: number, offset: number, length: number): Answer {
  const data = Buffer.allocUnsafe(Math.min(length, MAX_READ_BYTES));
  const received = fs.readSync(descriptor, data, 0, data.length, offset);
  return received > 0 ? [PACKET.data, data.subarray(0, received)] : status('end-of-file');
}

function describe({ size, mode, uid, gid, mtimeMs }: fs.Stats): Field[] {
  return encodeAttributes({ size, mode, uid, gid, mtime: Math.floor(mtimeMs / 1000) >>> 0 });
}

function oneName(name: Buffer): Answer {
  return [PACKET.name, 1, name, NOTHING, 0];
}

function status(name: Status, message = ''): Answer {
  return [PACKET.status, STATUSES.indexOf(name), Buffer.from(message), NOTHING];
}

/** The system's own messages name local paths, so only its code is passed on. */
function refusal(error: unknown): Answer {
  if (error instanceof SftpError) return status(error.status, error.message);
  return status(STATUS_OF_CODE[(error as NodeJS.ErrnoException).code ?? ''] ?? 'failure');
}
