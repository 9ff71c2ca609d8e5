import type { ByteSource, Copy } from '../../delta/blocks.ts';
import { hashContent } from '../../disk/source.ts';
import type { Hash } from '../../hash.ts';
import type { Meter } from '../../meter.ts';
import type { BytePath } from '../../tree/names.ts';
import { tryCopies } from '../steps/content.ts';
import type { Change } from '../target.ts';

export type FileChange = Extract<Change, { action: 'write-file' }>;

/** One change on its way. */
export interface Job {
  readonly meter: Meter;
  /** As the caller knows it. */
  readonly asked: Change;
  /** As it is sent: a hard link that cannot be made becomes a file. */
  change: Change;
  /** How often the server has put together the wrong content. Each time, less is taken on trust. */
  mismatches: number;
  /** Bytes that the meter has yet to hear of. */
  uncounted: number;
  /** What the server holds of the content: a draft that may be its start, and parts of another file. */
  draft?: { size: number; hash: Hash } | undefined;
  reuse?: { basis: BytePath; copies: Copy[] } | undefined;
}

export type FileJob = Job & { change: FileChange };

export const isFileJob = (job: Job): job is FileJob => job.change.action === 'write-file';

/**
 * Offers `use` each local copy. The server checks what it puts together, so a large file is hashed here as well only
 * once that check has failed.
 */
export function lendCopy(
  { change: { entry, supply }, mismatches, meter }: FileJob,
  use: (copy: ByteSource) => Promise<boolean>,
): Promise<boolean> {
  const order = { entry, supply, meter };
  if (mismatches === 0) return tryCopies(order, use);
  return tryCopies(order, async (copy) => (await hashContent(copy)) === entry.hash && use(copy));
}
