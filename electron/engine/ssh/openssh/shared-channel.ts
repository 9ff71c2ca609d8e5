import type { Channel } from '../connection.ts';
import { lastOfStderr } from '../stderr.ts';
import type { Field } from './control-socket.ts';
import { type Gate, PacedStream } from './gate.ts';

export const FULL_WINDOW = 2 * 2 ** 20;
export const LARGEST_PACKET = 32_768;

/** RFC 4254, section 9. */
export const MESSAGE = {
  open: 90,
  opened: 91,
  notOpened: 92,
  window: 93,
  data: 94,
  stderr: 95,
  eof: 96,
  close: 97,
  request: 98,
  success: 99,
  failure: 100,
} as const;

const stringAt = (body: Buffer, at: number): Buffer => body.subarray(at + 4, at + 4 + body.readUInt32BE(at));

/** One session on a master's connection. */
export class SharedChannel extends PacedStream {
  /** False if the server would open no session. */
  readonly opened: Promise<boolean>;
  readonly finished: Channel['finished'];
  private announceOpened: (isOpen: boolean) => void = () => undefined;
  private announceFinished = (): void => undefined;
  /** Undefined before the channel opens, and once this end has closed it. */
  private server: { id: number; window: number; packet: number } | undefined;
  /** Those who wait for the answers to requests, in order. They get undefined if none will come. */
  private readonly requests: ((isGranted: boolean | undefined) => void)[] = [];
  private code: number | null = null;
  private stderr = Buffer.alloc(0);

  constructor(
    gate: Gate,
    private readonly post: (type: number, fields: Field[]) => void,
    private window: number,
  ) {
    super(gate);
    this.opened = new Promise((resolve) => (this.announceOpened = resolve));
    this.finished = new Promise((resolve) => {
      this.announceFinished = () => resolve({ code: this.code, stderr: String(this.stderr) });
    });
  }

  get isOpen(): boolean {
    return this.server !== undefined;
  }

  request(name: string, ...fields: Field[]): Promise<boolean | undefined> {
    if (!this.isOpen) return Promise.resolve(undefined);
    this.send(MESSAGE.request, name, true, ...fields);
    return new Promise((resolve) => this.requests.push(resolve));
  }

  promised(): number {
    return this.window;
  }

  grant(most: number): void {
    const bytes = Math.min(most, FULL_WINDOW - this.window);
    const isWorthAPacket = bytes >= (most === Infinity ? FULL_WINDOW / 8 : 1);
    if (!this.isWanted || !isWorthAPacket) return;
    this.window += bytes;
    this.send(MESSAGE.window, bytes);
  }

  override _final(done: () => void): void {
    this.send(MESSAGE.eof);
    done();
  }

  close(): void {
    this.send(MESSAGE.close);
    this.server = undefined;
  }

  /** `body` is what follows the channel's number. */
  receive(type: number, body: Buffer): void {
    switch (type) {
      case MESSAGE.opened:
        this.server = {
          id: body.readUInt32BE(0),
          window: body.readUInt32BE(4),
          packet: body.readUInt32BE(8),
        };
        this.gate.streams.add(this);
        return this.announceOpened(true);
      case MESSAGE.window:
        if (this.server) this.server.window += body.readUInt32BE(0);
        return this.gate.nudge(this);
      case MESSAGE.data:
        this.isWanted = this.push(this.charge(stringAt(body, 0)));
        return this.gate.nudge(this);
      case MESSAGE.stderr:
        this.stderr = lastOfStderr(this.stderr, this.charge(stringAt(body, 4)));
        return this.gate.nudge(this);
      case MESSAGE.eof:
        return void this.push(null);
      case MESSAGE.request: {
        const name = stringAt(body, 0);
        if (String(name) === 'exit-status') this.code = body.readUInt32BE(name.length + 5);
        if (body[name.length + 4]) this.send(MESSAGE.failure);
        return;
      }
      case MESSAGE.success:
      case MESSAGE.failure:
        return this.requests.shift()?.(type === MESSAGE.success);
      case MESSAGE.close:
      case MESSAGE.notOpened:
        return this.finish();
    }
  }

  finish(): void {
    this.close();
    this.announceOpened(false);
    for (const answer of this.requests.splice(0)) answer(undefined);
    this.conclude();
    this.announceFinished();
  }

  protected transmit(data: Buffer): number {
    const { server } = this;
    if (!server) return data.length;
    const allowed = Math.min(data.length, server.window);
    const step = Math.max(1, Math.min(server.packet, LARGEST_PACKET));
    for (let at = 0; at < allowed; at += step)
      this.send(MESSAGE.data, data.subarray(at, Math.min(at + step, allowed)));
    server.window -= allowed;
    return allowed;
  }

  private charge(data: Buffer): Buffer {
    this.window -= data.length;
    if (this.window < -FULL_WINDOW) throw new RangeError('The server ignores its window.');
    return data;
  }

  private send(type: number, ...fields: Field[]): void {
    if (this.server) this.post(type, [this.server.id, ...fields]);
  }
}
