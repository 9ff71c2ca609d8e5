import { setImmediate } from 'node:timers/promises';
import { flushAll } from '../../disk/flush.ts';
import type { BytePath } from '../../tree/names.ts';

const BATCH_BYTES = 256 << 20;

interface Batch {
  paths: BytePath[];
  bytes: number;
  release: () => void;
  flushed: Promise<void>;
}

/** Drafts share a flush, as one for each costs more than writing them. */
export class FlushBatches {
  private batch: Batch | undefined;

  constructor(private readonly root: BytePath) {}

  /** Resolves once the file is on the disk, which waits for a full batch or a `lull`. */
  add(path: BytePath, bytes: number): Promise<void> {
    const batch = (this.batch ??= this.begin());
    batch.paths.push(path);
    batch.bytes += bytes;
    if (batch.bytes >= BATCH_BYTES) this.release();
    return batch.flushed;
  }

  /** Flushes what has gathered, if nothing more is coming after a turn of the event loop. */
  lull(isQuiet: () => boolean): void {
    if (isQuiet()) void setImmediate().then(() => isQuiet() && this.release());
  }

  private release(): void {
    this.batch?.release();
    this.batch = undefined;
  }

  private begin(): Batch {
    const paths: BytePath[] = [];
    let release = (): void => undefined;
    const flushed = new Promise<void>((resolve) => (release = resolve)).then(() =>
      flushAll(this.root, paths),
    );
    return { paths, bytes: 0, release, flushed };
  }
}
