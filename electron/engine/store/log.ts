import { z } from 'zod';
import { disk } from '../disk/disk.ts';
import { makeFolders, readWhole, withFile } from '../disk/files.ts';
import { type BytePath, join, nameOf } from '../tree/names.ts';
import type { Layout } from './layout.ts';

const MAX_LOG_BYTES = 4 << 20;

/** As a full disk or a power cut may leave it. */
function endsInMidLine(path: BytePath): boolean {
  const size = disk.lstat(path)?.size ?? 0;
  return (
    size > 0 &&
    withFile(path, 'read', (file) => disk.read(file, Buffer.alloc(1), size - 1).toString()) !== '\n'
  );
}

/** Drills run beside the mirror's writer, so they have a log of their own. */
type Log = 'runs' | 'drills';

/** One line of JSON for each run. The log before this one is kept, and no older. */
export function logRun(layout: Layout, run: object, log: Log = 'runs'): void {
  const path = join(makeFolders(layout.private, nameOf(layout.logs)), `${log}.jsonl`);
  if ((disk.lstat(path)?.size ?? 0) > MAX_LOG_BYTES) disk.rename(path, join(layout.logs, `${log}.1.jsonl`));
  const line = `${endsInMidLine(path) ? '\n' : ''}${JSON.stringify(run)}\n`;
  withFile(path, 'append', (file) => disk.write(file, Buffer.from(line)));
}

const amount = z.number().nonnegative();
const loggedRunSchema = z.object({
  job: z.enum(['sync', 'verify', 'drill']),
  at: z.iso.datetime(),
  outcome: z.enum(['synced', 'incomplete', 'held', 'failed']).optional(),
  error: z.object({ code: z.string(), message: z.string() }).optional(),
  snapshot: z.string().nullish(),
  changes: z.object({ added: amount, changed: amount, removed: amount, moved: amount }).optional(),
  changedBytes: amount.optional(),
  wireBytes: amount.optional(),
  files: amount.optional(),
  bytes: amount.optional(),
  seconds: amount.optional(),
  problems: amount.optional(),
  repaired: amount.optional(),
});

export type LoggedRun = z.infer<typeof loggedRunSchema>;

function parseRun(line: string): LoggedRun[] {
  try {
    return [loggedRunSchema.parse(JSON.parse(line))];
  } catch {
    return [];
  }
}

/** Oldest first. A line that is torn, or that another version wrote, is passed over. */
export function loggedRuns(layout: Layout, log: Log = 'runs'): LoggedRun[] {
  return [`${log}.1.jsonl`, `${log}.jsonl`].flatMap(
    (name) => readWhole(join(layout.logs, name))?.toString().split('\n').flatMap(parseRun) ?? [],
  );
}
