import { disk } from '../disk/disk.ts';
import { makeFolders, withFile } from '../disk/files.ts';
import type { Layout } from './layout.ts';
import { join, nameOf } from '../tree/names.ts';

const MAX_LOG_BYTES = 4 << 20;

/** One line of JSON for each run. The log before this one is kept, and no older. */
export function logRun(layout: Layout, run: object): void {
  const path = join(makeFolders(layout.private, nameOf(layout.logs)), 'runs.jsonl');
  if ((disk.lstat(path)?.size ?? 0) > MAX_LOG_BYTES) disk.rename(path, join(layout.logs, 'runs.1.jsonl'));
  withFile(path, 'append', (file) => disk.write(file, Buffer.from(`${JSON.stringify(run)}\n`)));
}
