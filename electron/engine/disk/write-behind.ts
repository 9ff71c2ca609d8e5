import type { BytePath } from '../tree/names.ts';
import { flushAll } from './flush.ts';

const STRIDE_BYTES = 32 << 20;

/** Flushes a large file while it is still being written, so that little is left for the commit to wait for. */
export class WriteBehind {
  private flushed = 0;
  private isBusy = false;
  private latest: Promise<void> = Promise.resolve();

  constructor(private readonly path: BytePath) {}

  reached(length: number): void {
    if (this.isBusy || length - this.flushed < STRIDE_BYTES) return;
    [this.flushed, this.isBusy] = [length, true];
    this.latest = flushAll(this.path, [this.path]).then(() => void (this.isBusy = false));
    this.latest.catch(() => undefined);
  }

  /** Linux reports a failed write to one flush only, so a failure here must fail the file. */
  settled(): Promise<void> {
    return this.latest;
  }
}
