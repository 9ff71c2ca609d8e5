import type { Readable } from 'node:stream';

/** Reads a stream by count. It pulls only what is asked for, so a slow reader slows the sender. */
export class Inbox {
  private readonly chunks: AsyncIterator<Buffer>;
  private held: Buffer = Buffer.alloc(0);

  constructor(stream: Readable) {
    this.chunks = stream[Symbol.asyncIterator]() as AsyncIterator<Buffer>;
  }

  /** Undefined if the stream ends first. */
  async take(length: number, onArrival?: (count: number) => void): Promise<Buffer | undefined> {
    const parts = [this.held];
    for (let have = this.held.length; have < length;) {
      const chunk = await this.next();
      if (!chunk) return undefined;
      parts.push(chunk);
      have += chunk.length;
      onArrival?.(Math.min(have, length));
    }
    const all = parts.length > 1 ? Buffer.concat(parts) : this.held;
    this.held = all.subarray(length);
    return all.subarray(0, length);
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
    return result && !result.done ? result.value : undefined;
  }
}
