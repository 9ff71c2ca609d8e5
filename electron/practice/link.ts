import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';

export interface Link {
  /** In each direction. */
  bitsPerSecond: number;
  roundTripMs: number;
}

/** Bytes travel in slices of about this much time on the line, so that progress moves evenly. */
const SLICE_MS = 10;

/** One direction of a link. What is sent arrives in order, after its turn on the line and the way across. */
class Lane {
  private readonly queue: { due: number; slice: Buffer | null }[] = [];
  private readonly bytesPerMs: number;
  private freeAt = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly link: Link,
    private readonly deliver: (slice: Buffer | null) => void,
  ) {
    this.bytesPerMs = link.bitsPerSecond / 8000;
  }

  send(chunk: Buffer): void {
    const sliceBytes = Math.ceil(this.bytesPerMs * SLICE_MS);
    for (let start = 0; start < chunk.length; start += sliceBytes) {
      this.enqueue(chunk.subarray(start, start + sliceBytes));
    }
  }

  end(): void {
    this.enqueue(null);
  }

  cut(): void {
    clearTimeout(this.timer);
    this.queue.length = 0;
  }

  private enqueue(slice: Buffer | null): void {
    this.freeAt = Math.max(this.freeAt, performance.now()) + (slice?.length ?? 0) / this.bytesPerMs;
    this.queue.push({ due: this.freeAt + this.link.roundTripMs / 2, slice });
    if (!this.timer) this.waitForNext();
  }

  private waitForNext(): void {
    const [next] = this.queue;
    this.timer = next && setTimeout(() => this.deliverDue(), Math.max(0, next.due - performance.now()));
  }

  private deliverDue(): void {
    for (let next = this.queue[0]; next && next.due <= performance.now(); next = this.queue[0]) {
      this.queue.shift();
      this.deliver(next.slice);
    }
    this.waitForNext();
  }
}

/** The socket as seen from the far end of a slow link. SSH's own windows bound what waits on the line. */
export function behindLink(socket: Socket, link: Link): Duplex {
  const outward = new Lane(link, (slice) => (slice ? socket.write(slice) : socket.end()));
  const inward = new Lane(link, (slice) => farEnd.push(slice));
  const farEnd: Duplex = new Duplex({
    autoDestroy: false,
    allowHalfOpen: false,
    read: () => undefined,
    write(chunk: Buffer, _encoding, done): void {
      outward.send(chunk);
      done();
    },
    final(done): void {
      outward.end();
      done();
    },
  });
  socket
    .setNoDelay()
    .on('data', (chunk: Buffer) => inward.send(chunk))
    .on('error', () => socket.destroy())
    .on('close', () => {
      inward.cut();
      outward.cut();
      farEnd.destroy();
    });
  return farEnd;
}
