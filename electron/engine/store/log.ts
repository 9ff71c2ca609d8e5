import { disk } from '../disk/disk.ts';
import { makeFolders, withFile } from '../disk/files.ts';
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

/** One line of JSON for each run. The log before this one is kept, and no older. */
export function logRun(layout: Layout, run: object): void {
  const path = join(makeFolders(layout.private, nameOf(layout.logs)), 'runs.jsonl');
  if ((disk.lstat(path)?.size ?? 0) > MAX_LOG_BYTES) disk.rename(path, join(layout.logs, 'runs.1.jsonl'));
  const line = `${endsInMidLine(path) ? '\n' : ''}${JSON.stringify(run)}\n`;
  withFile(path, 'append', (file) => disk.write(file, Buffer.from(line)));
}
