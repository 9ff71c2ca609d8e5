// Holds a connection to a rate. A server sends only what SSH's channel window allows, so the window is dealt out a
// little at a time, and nothing can pile up in a buffer on the way. Pings need no window, so the link is never silent.
import { BackOff } from './back-off.ts';

export const TICK_MS = 10;
/** How much unused time may be made up at once. More would be a burst; less, and a busy moment would lose rate. */
const SLACK_SECONDS = 0.2;
/** What was allowed before the limit fell cannot be called back, and is not paid off for longer than this. */
const DEBT_SECONDS = 1;
/** Enough to charge the handshake in full at any rate. */
const LEAST_DEBT = 8192;
/** A probe costs about 100 bytes, so the next waits until this many have moved, or a second has passed. */
const PROBE_BYTES = 4096;
const PROBE_MS = { backOff: 50, limit: 2000, longest: 1000 };

export interface Pace {
  /** Bytes a second, both directions together and SSH included. */
  limit: number | null;
  backOff: boolean;
}

export const FULL_SPEED: Pace = { limit: null, backOff: false };

/** One channel's two directions. */
export interface Valve {
  /** Bytes that the server has been allowed, and that have not arrived. */
  promised(): number;
  /** Allows it up to this many more. */
  grant(bytes: number): void;
  /** Sends up to this many of the bytes that wait to go out, and returns how many it did. */
  release(bytes: number): number;
}

export interface PacedLink {
  /** Both directions so far. */
  bytes(): number;
  valves(): Iterable<Valve>;
  ping(answered: () => void): void;
}

/** Each portion costs two packets' overhead, about 80 bytes, so a slow rate gets fewer of them. */
const portionAt = (rate: number): number => Math.max(1024, Math.min(rate / 8, 4096), rate / 100);

export class Pacer {
  private readonly backOff = new BackOff();
  /** Bytes earned and not yet seen on the wire. What is promised stays in it until it arrives. */
  private balance = 0;
  private settled: { at: number; bytes: number };
  private probed: { at: number; bytes: number } | undefined;
  private isProbing = false;
  /** When the last two ticks came. */
  private ticked = [0, 0] as [number, number];
  private sentSinceGrant = 0;

  constructor(
    public pace: Pace,
    private readonly link: PacedLink,
    /** What the wire has carried since then is charged. */
    from: { at: number; bytes: number },
    private readonly now: () => number = () => performance.now(),
  ) {
    this.settled = from;
  }

  /** What a new channel may send unasked. */
  get firstWindow(): number {
    return this.portion;
  }

  /** Call every `TICK_MS`. */
  tick(): void {
    this.ticked = [this.ticked[1], this.now()];
    this.receive();
    this.send();
    this.probe();
  }

  /** Also call it when there is something new to send, so that a request does not wait for a tick. */
  send(): void {
    for (const valve of this.link.valves()) {
      this.settle();
      // Part of the balance stays behind what was promised, but never all: the server may have nothing to say.
      const slack = Math.min(this.depth / 2, this.rate * SLACK_SECONDS);
      const room = this.balance - Math.min(valve.promised(), this.depth - slack);
      // The directions take turns, a portion each, for as long as the server has a use for its turn.
      const isServersTurn =
        this.sentSinceGrant >= this.portion && valve.promised() + this.portion <= this.depth;
      if (room <= 0 || isServersTurn) continue;
      const sent = valve.release(Math.ceil(Math.max(room, this.portion)));
      this.sentSinceGrant += sent;
    }
  }

  private receive(): void {
    this.settle();
    for (const valve of this.link.valves()) {
      const room = Math.floor(this.balance - valve.promised());
      if (room < this.portion) continue;
      valve.grant(room);
      this.sentSinceGrant = 0;
    }
  }

  private get portion(): number {
    return Math.floor(Math.min(portionAt(this.rate), this.depth / (this.pace.backOff ? 4 : 2)));
  }

  private get rate(): number {
    return Math.min(this.pace.limit ?? Infinity, this.pace.backOff ? this.backOff.rate : Infinity);
  }

  /** The most that can be saved up. A grant takes a round trip to come back as data, so that much is always out. */
  private get depth(): number {
    const { rate, backOff } = this;
    const depth = Math.max(rate * (backOff.base / 1000 + SLACK_SECONDS), 2 * portionAt(rate));
    return this.pace.backOff ? Math.min(depth, backOff.window) : depth;
  }

  private settle(): void {
    const { rate, settled } = this;
    const [at, bytes] = [this.now(), this.link.bytes()];
    const balance = this.balance + (rate * (at - settled.at)) / 1000 - (bytes - settled.bytes);
    this.balance = Math.min(this.depth, Math.max(balance, -Math.max(rate * DEBT_SECONDS, LEAST_DEBT)));
    this.settled = { at, bytes };
  }

  private probe(): void {
    const { probed, settled: sent } = this;
    if (this.isProbing || (probed && !this.isProbeDue(sent.at - probed.at, sent.bytes - probed.bytes)))
      return;
    this.isProbing = true;
    const carried = probed ? ((sent.bytes - probed.bytes) * 1000) / (sent.at - probed.at) : 0;
    this.probed = sent;
    this.link.ping(() => {
      const at = this.now();
      this.isProbing = false;
      // An overdue tick runs before the socket is read, so the pause may lie before the last one.
      const unheeded = Math.max(0, at - Math.max(this.ticked[0], sent.at) - 2 * TICK_MS);
      this.backOff.observe({ at, milliseconds: at - sent.at, unheeded, carried });
    });
  }

  private isProbeDue(waited: number, moved: number): boolean {
    if (waited < (this.pace.backOff ? PROBE_MS.backOff : PROBE_MS.limit)) return false;
    return moved >= (waited < PROBE_MS.longest ? PROBE_BYTES : PROBE_BYTES / 4);
  }
}
