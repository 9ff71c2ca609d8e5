// A master's control socket has a proxy mode (PROTOCOL.mux in OpenSSH, since 7.4) that passes the channel messages
// of RFC 4254 to and from the server. So a channel needs no process, and its window is Lifeboat's to deal out.
import net from 'node:net';

const HELLO = 1;
const VERSION = 4;
const ASK_PROXY = 0x1000000f;
const IS_PROXY = 0x8000000f;

/** A number is a uint32, a boolean one byte, and text or bytes go after their length. */
export type Field = number | boolean | string | Buffer;

function encode(field: Field): Buffer[] {
  if (typeof field === 'boolean') return [Buffer.of(Number(field))];
  if (typeof field === 'string') return encode(Buffer.from(field));
  if (typeof field !== 'number') return [...encode(field.length), field];
  const bytes = Buffer.allocUnsafe(4);
  bytes.writeUInt32BE(field);
  return [bytes];
}

export class ControlSocket {
  /** False if there is no master, or it has no proxy mode. */
  readonly opened: Promise<boolean>;
  readonly closed: Promise<void>;
  /** A message that makes it throw ends the connection. */
  onMessage: (type: number, body: Buffer) => void = () => undefined;
  private readonly socket: net.Socket;
  private unread: Buffer = Buffer.alloc(0);
  private onFrame: (frame: Buffer) => void = () => undefined;

  constructor(path: string) {
    this.socket = net.connect(path).on('error', () => undefined);
    this.socket.on('data', (data) => this.receive(data));
    this.closed = new Promise((resolve) => this.socket.once('close', () => resolve()));
    this.opened = new Promise((resolve) => {
      void this.closed.then(() => resolve(false));
      this.onFrame = (frame) => {
        if (frame.readUInt32BE() === HELLO) return;
        if (frame.readUInt32BE() !== IS_PROXY) return this.close();
        this.onFrame = (packet) => this.onMessage(packet.readUInt8(1), packet.subarray(2));
        resolve(true);
      };
    });
    this.write([HELLO, VERSION].flatMap(encode));
    this.write([ASK_PROXY, 0].flatMap(encode));
  }

  get bytesRead(): number {
    return this.socket.bytesRead;
  }

  /** Returns the size of the message, as the server will get it. */
  send(type: number, fields: Field[]): number {
    const padding = 0;
    return this.write([Buffer.of(padding, type), ...fields.flatMap(encode)]) - 1;
  }

  close(): void {
    this.socket.destroy();
  }

  private write(parts: Buffer[]): number {
    const length = parts.reduce((sum, part) => sum + part.length, 0);
    if (this.socket.writable) this.socket.write(Buffer.concat([...encode(length), ...parts]));
    return length;
  }

  private receive(data: Buffer): void {
    let unread = this.unread.length > 0 ? Buffer.concat([this.unread, data]) : data;
    try {
      while (unread.length >= 4 && unread.length >= 4 + unread.readUInt32BE()) {
        const end = 4 + unread.readUInt32BE();
        this.onFrame(unread.subarray(4, end));
        unread = unread.subarray(end);
      }
    } catch {
      this.close();
    }
    this.unread = unread;
  }
}
