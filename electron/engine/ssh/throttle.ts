// Puts a pacer between ssh2 and the wire. ssh2 goes on believing in its 2 MB window; what it grants is kept back
// here and passed on at the pacer's word. At full speed there is no pacer and no timer.
import type { Client, ClientChannel } from 'ssh2';
import { isRekeying } from './internals.ts';
import { type Pace, Pacer, TICK_MS, type Valve } from './pace/pacer.ts';
import type { Wire } from './wire.ts';

const FULL_WINDOW = 2 * 2 ** 20;

/** The private parts of ssh2 that this needs. package.json pins its version, and tests hold each use. */
interface ClientInternals {
  /** Those who wait for the answers to global requests, in order. */
  _callbacks: (() => void)[];
  _protocol: {
    session(ownId: number, window: number, packetSize: number): void;
    channelWindowAdjust(serverId: number, bytes: number): void;
    ping(): void;
  };
}

interface ChannelInternals {
  incoming: { id: number; window: number };
  outgoing: { id: number; state: string };
}

type Write = (data: Buffer, encoding: BufferEncoding, done: () => void) => void;

class ChannelValve implements Valve {
  private waiting: { data: Buffer; done: () => void } | undefined;
  private isWriting = false;
  private readonly write: Write;

  constructor(
    private readonly channel: ClientChannel & ChannelInternals,
    /** What ssh2 has granted, and the server has not been told of. */
    public withheld: number,
    private readonly adjust: (bytes: number) => void,
    private readonly onWaiting: () => void,
    private readonly mustWait: () => boolean,
  ) {
    this.write = channel._write.bind(channel);
    channel._write = (data: Buffer, encoding, done) => {
      // ssh2 calls this again with the rest of a write that the server's window had no room for.
      if (this.isWriting) return this.write(data, encoding, done);
      this.waiting = { data, done };
      onWaiting();
    };
  }

  promised(): number {
    return this.channel.incoming.window - this.withheld;
  }

  grant(most: number): void {
    const { incoming, readableLength, readableHighWaterMark } = this.channel;
    // ssh2 refills its window only when half is gone, which a long line would feel. A slow reader still stops it.
    if (readableLength < readableHighWaterMark) {
      this.withheld += FULL_WINDOW - incoming.window;
      incoming.window = FULL_WINDOW;
    }
    const bytes = Math.min(most, this.withheld);
    if (bytes <= 0 || !['open', 'eof'].includes(this.channel.outgoing.state)) return;
    this.withheld -= bytes;
    this.adjust(bytes);
  }

  release(most: number): number {
    const { waiting } = this;
    if (!waiting || this.isWriting || this.mustWait()) return 0;
    const part = waiting.data.subarray(0, most);
    waiting.data = waiting.data.subarray(part.length);
    this.isWriting = true;
    this.write(part, 'binary', () => {
      this.isWriting = false;
      if (waiting.data.length > 0) return this.onWaiting();
      this.waiting = undefined;
      waiting.done();
    });
    return part.length;
  }
}

export class Throttle {
  private readonly client: ClientInternals;
  private readonly adjust: ClientInternals['_protocol']['channelWindowAdjust'];
  /** By the server's number for the channel. */
  private readonly valves = new Map<number, ChannelValve>();
  /** By our own number, for channels that are being opened. */
  private readonly withheldAtOpening = new Map<number, number>();
  /** What is written now would be counted only later, and then leave all at once. */
  private readonly isHeldUp: () => boolean;
  private pacer: Pacer | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    client: Client,
    private readonly wire: Wire,
  ) {
    this.client = client as unknown as ClientInternals;
    this.isHeldUp = () => isRekeying(client) || wire.isHeldUp();
    const protocol = this.client._protocol;
    const open = protocol.session.bind(protocol);
    this.adjust = protocol.channelWindowAdjust.bind(protocol);
    protocol.session = (ownId, window, packetSize) => {
      const offered = Math.min(window, this.pacer?.firstWindow ?? window);
      this.withheldAtOpening.set(ownId, window - offered);
      open(ownId, offered, packetSize);
    };
    protocol.channelWindowAdjust = (serverId, bytes) => {
      const valve = this.pacer && this.valves.get(serverId);
      if (valve) valve.withheld += bytes;
      else this.adjust(serverId, bytes);
    };
    void wire.closed.then(() => clearInterval(this.timer));
  }

  adopt(stream: ClientChannel): void {
    const channel = stream as ClientChannel & ChannelInternals;
    const { id } = channel.outgoing;
    const valve: ChannelValve = new ChannelValve(
      channel,
      this.withheldAtOpening.get(channel.incoming.id) ?? 0,
      (bytes) => this.adjust(id, bytes),
      () => (this.pacer ? this.pacer.send() : valve.release(Infinity)),
      () => this.pacer !== undefined && this.isHeldUp(),
    );
    this.valves.set(id, valve);
    // By the time this is heard, the server may have given the number to another channel.
    stream.stderr.once('close', () => this.valves.get(id) === valve && this.valves.delete(id));
    if (!this.pacer) valve.grant(Infinity);
  }

  setPace(pace: Pace): void {
    if (!this.wire.isOpen) return;
    if (pace.limit === null && !pace.backOff) this.lift();
    else if (this.pacer) this.pacer.pace = pace;
    else this.impose(pace);
  }

  private impose(pace: Pace): void {
    const { wire, client } = this;
    const ping = (answered: () => void): void => {
      client._callbacks.push(answered);
      client._protocol.ping();
    };
    const isNew = this.withheldAtOpening.size === 0;
    const from = isNew ? { at: wire.dialledAt, bytes: 0 } : { at: performance.now(), bytes: wire.bytes() };
    const pacer = new Pacer(
      pace,
      { bytes: () => wire.bytes(), valves: () => this.valves.values(), ping },
      from,
    );
    this.pacer = pacer;
    this.timer = setInterval(() => pacer.tick(), TICK_MS);
    pacer.tick();
  }

  private lift(): void {
    clearInterval(this.timer);
    this.pacer = undefined;
    for (const valve of this.valves.values()) {
      valve.grant(Infinity);
      valve.release(Infinity);
    }
  }
}
