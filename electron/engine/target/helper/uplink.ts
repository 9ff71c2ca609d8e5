// Carries steps to the server in frames, several in flight at once, and brings each change its result.
import { promisify } from 'node:util';
import { deflate, deflateSync } from 'node:zlib';
import { ByteReader } from '../../bytes.ts';
import type { Meter } from '../../meter.ts';
import { effortFor, Gauge } from '../../remote/helper/effort.ts';
import type { Listener, Session } from '../../remote/helper/session.ts';
import { protocolError } from '../../remote/remote.ts';
import type { Change } from '../target.ts';
import { readResult, type Result, Steps } from './steps.ts';

/** A cut loses the frame that was crossing, and only a frame's answer shows that a slow link is alive. */
const FRAME = { seconds: 0.25, leastBytes: 32 << 10, mostBytes: 1 << 20 };
/** Content that the server copies for itself ends a frame too, so that progress is seen. */
const FRAME_CONTENT_BYTES = 64 << 20;
const FRAMES_IN_FLIGHT = 16;
/** By the helper's efforts. Nothing here can pack LZMA. */
const DEFLATE_LEVELS = [0, 1, 6, 6, 9];
const SAMPLES = { count: 16, bytes: 1024, worthTakingFrom: 128 << 10 };

export interface Ticket {
  /** Whether the server has all that it needs to make the change. It may refuse sooner. */
  isWhole: boolean;
  isAnswered: boolean;
  onResult: (result: Result) => void;
}

function shrinks(body: Buffer): boolean {
  if (body.length < SAMPLES.worthTakingFrom) return true;
  const stride = Math.floor(body.length / SAMPLES.count);
  const sample = Buffer.concat(
    Array.from({ length: SAMPLES.count }, (_, index) =>
      body.subarray(index * stride, index * stride + SAMPLES.bytes),
    ),
  );
  return deflateSync(sample, { level: 1 }).length < 0.98 * sample.length;
}

/** For one `apply`. */
export class Uplink {
  readonly steps = new Steps();
  /** Bytes of files that the steps so far stand for. The meter gets them once the server has dealt with them. */
  contentBytes = 0;
  private readonly tickets = new Map<number, Ticket>();
  private readonly inFlight: Promise<void>[] = [];
  private readonly gauge = new Gauge();
  private changes = 0;
  private unanswered = 0;
  private answeredAt = 0;
  private frameBytes = FRAME.leastBytes;
  private readonly listener: Listener = { data: (data) => this.hear(data) };

  constructor(
    private readonly session: Session,
    private readonly meter: Meter,
  ) {}

  begin(change: Change, onResult: Ticket['onResult'], kept = 0): Ticket {
    const ticket = { isWhole: change.action !== 'write-file', isAnswered: false, onResult };
    this.steps.change(change, kept);
    this.tickets.set(++this.changes, ticket);
    return ticket;
  }

  seal(ticket: Ticket): void {
    this.steps.seal();
    ticket.isWhole = true;
  }

  /** What fits before the next `pace` sends a frame. */
  get room(): number {
    return Math.max(0, this.frameBytes - this.steps.length);
  }

  /** Await this after each step. It waits while the line or the server is behind. */
  pace(): Promise<void> | undefined {
    return this.room === 0 || this.contentBytes >= FRAME_CONTENT_BYTES ? this.send() : this.meter.breathe();
  }

  async send(): Promise<void> {
    const { steps, contentBytes } = this;
    if (steps.length === 0) return;
    const level = this.deflateLevel();
    const body = steps.view();
    const packed =
      level && shrinks(body) ? await promisify(deflate)(body, { level, chunkSize: 256 << 10 }) : body;
    const [sentAt, sentBytes] = [performance.now(), Math.min(body.length, packed.length)];
    const answer = this.session.stream('write', body, this.listener, packed).then((last) => {
      this.unanswered--;
      this.time(sentAt, sentBytes, last);
      this.meter.add(0, contentBytes);
    });
    answer.catch(() => undefined);
    this.unanswered++;
    this.inFlight.push(answer);
    steps.length = this.contentBytes = 0;
    if (this.inFlight.length >= FRAMES_IN_FLIGHT) await this.inFlight.shift();
  }

  /** Resolves once the server has dealt with every step. Only folders are then still without a result. */
  async drain(): Promise<void> {
    await this.send();
    await Promise.all(this.inFlight.splice(0));
  }

  /** Returns whether any change was sent. */
  async finish(): Promise<boolean> {
    if (this.changes === 0) return false;
    // A flush says nothing for as long as it takes.
    await this.meter.excuse(this.session.stream('finish', Buffer.alloc(0), this.listener));
    if (this.tickets.size > 0) throw protocolError('no outcome for some of the changes');
    return true;
  }

  /** A fast line that keeps up is waiting for this computer, which packing would only slow. */
  private deflateLevel(): number | undefined {
    const keepsUp = this.frameBytes === FRAME.mostBytes && this.unanswered <= 1;
    if (keepsUp && !this.meter.limit()) return 0;
    const { roundTripMs } = this.session.frames.gauge;
    return DEFLATE_LEVELS[effortFor(Infinity, { rate: this.rate, roundTripMs, leastRate: undefined })];
  }

  private get rate(): number | undefined {
    const [{ rate }, limit] = [this.gauge, this.meter.limit()];
    return limit ? Math.min(limit, rate ?? limit) : rate;
  }

  /** The line had the frame to itself from the last answer on. What the server spent on it is not the line's doing. */
  private time(sentAt: number, bytes: number, answer: Buffer): void {
    const busyMs = answer.length === 4 ? 1000 * answer.readFloatLE() : NaN;
    if (!(busyMs >= 0)) throw protocolError('an answer out of turn');
    const since = Math.max(this.answeredAt, sentAt + this.session.frames.gauge.roundTripMs);
    this.answeredAt = performance.now();
    this.gauge.note(bytes, Math.max(0.01, this.answeredAt - since - busyMs));
    // Never more than doubled, since one quick answer may be luck.
    const suited = Math.min((this.rate ?? 0) * FRAME.seconds, 2 * this.frameBytes, FRAME.mostBytes);
    this.frameBytes = Math.floor(Math.max(FRAME.leastBytes, suited));
  }

  private hear(data: Buffer): void {
    for (const answer = new ByteReader(data, protocolError); !answer.done;) {
      const [number, result] = [answer.u32(), readResult(answer)];
      const ticket = this.tickets.get(number);
      if (!ticket) throw protocolError('an outcome for a change that was not asked for');
      if (!ticket.isWhole && result !== 'mismatch' && result.done)
        throw protocolError('word that it wrote a file before it had all of it');
      this.tickets.delete(number);
      ticket.isAnswered = true;
      ticket.onResult(result);
    }
  }
}
