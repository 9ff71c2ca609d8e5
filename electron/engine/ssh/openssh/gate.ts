import { Duplex } from 'node:stream';
import { type Pace, type PacedLink, Pacer, TICK_MS, type Valve } from '../pace/pacer.ts';

/** The byte stream of one channel, whose two directions open as far as a pacer says. */
export abstract class PacedStream extends Duplex implements Valve {
  /** The reader has room for more. */
  protected isWanted = true;
  private waiting: { data: Buffer; done: () => void } | undefined;
  private isOver = false;

  constructor(protected readonly gate: Gate) {
    super();
    // Only a write after the end can raise one, and the reader learns of the end anyway.
    this.on('error', () => undefined);
  }

  abstract promised(): number;
  abstract grant(bytes: number): void;
  /** Sends what it can of `data` now, and returns how much that was. */
  protected abstract transmit(data: Buffer): number;

  release(most: number): number {
    const { waiting } = this;
    if (!waiting) return 0;
    const sent = this.isOver ? waiting.data.length : this.transmit(waiting.data.subarray(0, most));
    waiting.data = waiting.data.subarray(sent);
    if (waiting.data.length === 0) {
      this.waiting = undefined;
      // The next write must not begin inside the pacer's own call.
      queueMicrotask(waiting.done);
    }
    return sent;
  }

  override _write(data: Buffer, _encoding: BufferEncoding, done: () => void): void {
    this.waiting = { data, done };
    if (this.isOver) this.release(Infinity);
    else this.gate.nudge(this);
  }

  override _read(): void {
    this.isWanted = true;
    if (!this.isOver) this.gate.nudge(this);
  }

  /** Nothing more will come or go. What has come can still be read. */
  protected conclude(): void {
    this.isOver = true;
    this.gate.streams.delete(this);
    this.release(Infinity);
    if (this.readableEnded) this.destroy();
    else this.once('end', () => this.destroy()).push(null);
  }
}

/** Holds a connection's streams to its pace. At full speed there is no pacer and no timer. */
export class Gate {
  readonly streams = new Set<PacedStream>();
  pacer: Pacer | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly link: Omit<PacedLink, 'valves'>) {}

  /** Something has changed that may let bytes move. */
  nudge(stream: PacedStream): void {
    if (this.pacer) return this.pacer.send();
    stream.grant(Infinity);
    stream.release(Infinity);
  }

  setPace(pace: Pace): void {
    if (pace.limit === null && !pace.backOff) {
      this.close();
      for (const stream of this.streams) this.nudge(stream);
    } else if (this.pacer) {
      this.pacer.pace = pace;
    } else {
      const from = { at: performance.now(), bytes: this.link.bytes() };
      const pacer = new Pacer(pace, { ...this.link, valves: () => this.streams }, from);
      this.pacer = pacer;
      this.timer = setInterval(() => this.streams.size > 0 && pacer.tick(), TICK_MS);
    }
  }

  close(): void {
    clearInterval(this.timer);
    this.pacer = undefined;
  }
}
