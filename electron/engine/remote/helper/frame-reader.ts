import { protocolError } from '../remote.ts';
import { Gauge } from './effort.ts';
import { FRAME_HEADER_BYTES, type FrameHeader, readFrameHeader, unpackFrame } from './frames.ts';
import type { Inbox } from './inbox.ts';

/** A kill loses what has crossed since the last hand-on, and each one unpacks the frame from its start again. */
const HAND_ON = { milliseconds: 50, restPerCost: 10 };
/** Data that does not shrink grows by a few bytes a chunk. */
const MOST_GROWTH = 1.01;

interface Taker {
  data(data: Buffer): Promise<void> | void;
}

/** Takes frames off the line, and learns the line's speed from how they arrive. */
export class FrameReader {
  readonly gauge = new Gauge();

  constructor(
    private readonly inbox: Inbox,
    private readonly whyClosed: () => Promise<Error>,
  ) {}

  /**
   * On a slow line one frame can take minutes. So `eager` is handed the start of a data frame as it crosses, and
   * before a cut is reported; only the rest is returned.
   */
  async next(eager: Taker | undefined): Promise<{ header: FrameHeader; data: Buffer }> {
    const header = await this.header();
    if (!header) throw await this.whyClosed();
    if (eager && header.kind === 'data' && header.codec === 'raw' && header.packedLength === header.length) {
      for await (const part of this.payload(header)) {
        if (!part) throw await this.whyClosed();
        await eager.data(part);
      }
      return { header, data: Buffer.alloc(0) };
    }
    const parts: Buffer[] = [];
    let handedOn = 0;
    let due = performance.now() + HAND_ON.milliseconds;
    const unpack = async (isWhole: boolean): Promise<Buffer> => {
      const rest = (await unpackFrame(header, Buffer.concat(parts), isWhole)).subarray(handedOn);
      handedOn += rest.length;
      return rest;
    };
    const handOn = async (): Promise<void> => {
      if (!eager || header.kind !== 'data' || parts.length === 0) return;
      const began = performance.now();
      const data = await unpack(false);
      due = began + Math.max(HAND_ON.milliseconds, HAND_ON.restPerCost * (performance.now() - began));
      await eager.data(data);
    };
    for await (const part of this.payload(header)) {
      if (!part) {
        await handOn();
        throw await this.whyClosed();
      }
      parts.push(part);
      if (performance.now() >= due) await handOn();
    }
    return { header, data: await unpack(true) };
  }

  private async header(): Promise<FrameHeader | undefined> {
    const bytes = await this.inbox.take(FRAME_HEADER_BYTES);
    return bytes && readFrameHeader(bytes);
  }

  /** Undefined means that the stream ended first. */
  private async *payload(first: FrameHeader): AsyncGenerator<Buffer | undefined> {
    let room = first.length * MOST_GROWTH;
    for (let header: FrameHeader | undefined = first; header; header = await this.header()) {
      const isPiece = header.codec === 'lzma2-piece';
      const belongs =
        header === first ||
        (header.kind === first.kind &&
          header.length === first.length &&
          (isPiece || header.codec === 'lzma2'));
      if (!belongs || (isPiece && header.packedLength === 0)) throw protocolError('an answer out of turn');
      room -= header.packedLength;
      if (room < 0) throw protocolError('an oversized frame');
      for (let left = header.packedLength; left > 0;) {
        const askedAt = performance.now();
        const part = await this.inbox.takeUpTo(left);
        if (!part) return yield undefined;
        if (left < header.packedLength)
          this.gauge.note(part.length, performance.now() - askedAt, part.length === left);
        left -= part.length;
        yield part;
      }
      if (!isPiece) return;
    }
    yield undefined;
  }
}
