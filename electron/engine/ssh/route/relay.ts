import { Duplex, type Readable, type Writable } from 'node:stream';

/** Stands in for a socket: it counts, holds writes until it has somewhere to send them, and always closes. */
export class Relay extends Duplex {
  bytesRead = 0;
  bytesWritten = 0;
  private ends: { source: Readable; sink: Writable } | undefined;
  private held: (() => void) | undefined;

  /** Bytes that the sink has been given and has not passed on. */
  get backlog(): number {
    return this.ends?.sink.writableLength ?? 0;
  }

  /** The owner says when the source has ended, with `push(null)`. */
  attach(source: Readable, sink: Writable): void {
    this.ends = { source, sink };
    // A write can fail only once the other end has gone, and the reading side learns of that.
    sink.on('error', () => undefined);
    source.on('data', (data: Buffer) => {
      this.bytesRead += data.length;
      if (!this.destroyed && !this.push(data)) source.pause();
    });
    this.held?.();
  }

  override _read(): void {
    this.ends?.source.resume();
  }

  override _write(data: Buffer, encoding: BufferEncoding, done: () => void): void {
    if (!this.ends) {
      this.held = () => this._write(data, encoding, done);
      return;
    }
    // Passed on at once, so that a pacer sees it counted. SSH's own windows bound what can pile up.
    this.bytesWritten += data.length;
    this.ends.sink.write(data);
    done();
  }
}
