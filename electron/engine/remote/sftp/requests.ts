import type { Duplex } from 'node:stream';
import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import {
  encodePacket,
  type Extension,
  EXTENSIONS,
  type Field,
  PACKET,
  type Packet,
  PacketSplitter,
  protocolError,
  SFTP_VERSION,
  SftpError,
  STATUSES,
} from './packets.ts';

const INIT = encodePacket(PACKET.init, [SFTP_VERSION]);
const MAX_GREETING_BYTES = 64 * 1024;
const MAX_MESSAGE_BYTES = 200;
/** A VERSION packet in hexadecimal: a length under 64 KiB, its type, a small version. Text holds no zero bytes. */
const VERSION_START = /^((?:..)*?)0000....02000000../;

interface Waiter {
  expected: number;
  accept: (packet: Packet) => void;
  reject: (error: Error) => void;
}

/** Matches an SFTP server's answers to any number of open requests. One bad packet ends them all. */
export class Requests {
  /** Settles when the server has agreed on the version. */
  readonly ready: Promise<void>;
  private readonly splitter = new PacketSplitter();
  private readonly waiters = new Map<number, Waiter>();
  private readonly announced = new Set<string>();
  private handshake: { resolve: () => void; reject: (error: Error) => void } | undefined;
  private greeting: Buffer | undefined = Buffer.alloc(0);
  private outgoing: Buffer[] = [];
  private nextId = 0;
  private failure: Error | undefined;

  /** Once the stream ends, pending and later requests reject with `whyClosed()`. */
  constructor(
    private readonly stream: Duplex,
    whyClosed: () => Error,
  ) {
    this.ready = new Promise((resolve, reject) => (this.handshake = { resolve, reject }));
    const onClosed = (): void => this.fail(this.failure ?? whyClosed());
    stream.on('end', onClosed).on('close', onClosed).on('error', onClosed);
    stream.on('data', (chunk: Buffer) => this.receive(chunk));
    if (stream.readable) stream.write(INIT);
    else onClosed();
  }

  /** For a server that has not answered: a start-up file that reads a line has then taken the first packet. */
  beginAgain(): void {
    if (this.stream.writable) this.stream.write(Buffer.concat([Buffer.from('\n'), INIT]));
  }

  offers(extension: Extension): boolean {
    return this.announced.has(EXTENSIONS[extension].join(' '));
  }

  /** Whatever `decode` throws, other than an `SftpError`, ends the session. */
  send<T>(type: number, fields: Field[], expected: number, decode: (packet: Packet) => T): Promise<T> {
    if (this.failure) return Promise.reject(this.failure);
    return new Promise((resolve, reject) => {
      const id = this.nextId;
      this.nextId = (id + 1) >>> 0;
      // Each write is an SSH packet with its own padding and checksum, so a turn's requests leave together.
      if (this.outgoing.push(encodePacket(type, [id, ...fields])) === 1) setImmediate(() => this.flush());
      this.waiters.set(id, { expected, accept: (packet) => resolve(decode(packet)), reject });
    });
  }

  private flush(): void {
    const packets = this.outgoing;
    this.outgoing = [];
    if (!this.failure && this.stream.writable) this.stream.write(Buffer.concat(packets));
  }

  private receive(chunk: Buffer): void {
    if (this.failure) return;
    try {
      for (const packet of this.splitter.push(this.skipGreeting(chunk))) {
        if (this.handshake) this.agreeOnVersion(packet);
        else this.answer(packet);
      }
    } catch (error) {
      this.fail(error as Error);
      this.stream.destroy();
    }
  }

  /** The server is started through the account's login shell, whose start-up files may print anything. */
  private skipGreeting(chunk: Buffer): Buffer {
    if (!this.greeting) return chunk;
    const received = Buffer.concat([this.greeting, chunk]);
    const skipped = VERSION_START.exec(received.toString('hex', 0, MAX_GREETING_BYTES))?.[1];
    if (skipped !== undefined) {
      this.greeting = undefined;
      return received.subarray(skipped.length / 2);
    }
    if (received.length >= MAX_GREETING_BYTES) throw protocolError('a long text instead of its version');
    this.greeting = received;
    return Buffer.alloc(0);
  }

  private agreeOnVersion(packet: Packet): void {
    const version = packet.uint32();
    if (version !== SFTP_VERSION) {
      throw new LifeboatError(
        'sftp-unavailable',
        `The server speaks SFTP version ${version}; ask its administrator to allow version ${SFTP_VERSION}.`,
      );
    }
    try {
      while (packet.remaining > 0)
        this.announced.add(`${packet.bytes().toString()} ${packet.bytes().toString()}`);
    } catch {
      // Extensions are a bonus, so a garbled list of them is no reason to give up on the server.
    }
    this.handshake?.resolve();
    this.handshake = undefined;
  }

  private answer(packet: Packet): void {
    const id = packet.uint32();
    const waiter = this.waiters.get(id);
    if (!waiter) throw protocolError('an answer to nothing that was asked');
    try {
      if (packet.type === PACKET.status) throwUnlessOk(packet);
      if (packet.type !== waiter.expected) throw protocolError('the wrong kind of answer');
      waiter.accept(packet);
    } catch (error) {
      if (!(error instanceof SftpError)) throw error;
      waiter.reject(error);
    }
    this.waiters.delete(id);
  }

  private fail(error: Error): void {
    this.failure = error;
    this.handshake?.reject(error);
    for (const waiter of this.waiters.values()) waiter.reject(error);
    this.waiters.clear();
  }
}

function throwUnlessOk(packet: Packet): void {
  const status = STATUSES[packet.uint32()] ?? 'failure';
  if (status === 'ok') return;
  // Some servers send the code alone.
  const message = packet.remaining > 0 ? packet.bytes().toString('utf8', 0, MAX_MESSAGE_BYTES) : '';
  throw new SftpError(status, printable(message) || status);
}

/** For `catch`: turns one expected refusal into undefined. */
export function tolerate(status: SftpError['status']): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof SftpError && error.status === status) return undefined;
    throw error;
  };
}
