import type { Readable } from 'node:stream';

/** Reads a stream by count. It pulls only what is asked for, so a slow reader slows the sender. */
export class Inbox {
  private readonly chunks: AsyncIterator<Buffer>;
  private held: Buffer = Buffer.alloc(0);

  heard = 0;
  /** Told the length of each piece that is read from the stream. */
  onHeard: (bytes: number) => void = () => undefined;

  constructor(stream: Readable) {
    this.chunks = stream[Symbol.asyncIterator]() as AsyncIterator<Buffer>;
  }

  /** Undefined if the stream ends first. */
  async take(length: number): Promise<Buffer | undefined> {
    const parts: Buffer[] = [];
    for (let have = 0; have < length;) {
      const part = await this.takeUpTo(length - have);
      if (!part) return undefined;
      have += part.length;
      parts.push(part);
    }
    return Buffer.concat(parts);
  }

  /** Whatever has come, once something has. Undefined at the end of the stream. */
  async takeUpTo(limit: number): Promise<Buffer | undefined> {
    const all = this.held.length > 0 ? this.held : await this.next();
    if (all) this.held = all.subarray(limit);
    return all?.subarray(0, limit);
  }

  /** Drops bytes through the first of `markers`, and returns it. Undefined if none comes within `limit` bytes. */
  async skipThrough(markers: string[], limit: number): Promise<string | undefined> {
    for (;;) {
      const marker = markers.find((candidate) => this.held.includes(candidate));
      if (marker !== undefined) {
        this.held = this.held.subarray(this.held.indexOf(marker) + marker.length);
        return marker;
      }
      const chunk = this.held.length < limit ? await this.next() : undefined;
      if (!chunk) return undefined;
      this.held = Buffer.concat([this.held, chunk]);
    }
  }

  private async next(): Promise<Buffer | undefined> {
    // A stream that is torn down rejects; to its reader that is an end like any other.
    const result = await this.chunks.next().catch(() => undefined);
    if (!result || result.done) return undefined;
    this.heard += result.value.length;
    this.onHeard(result.value.length);
    return result.value;
  }
}
