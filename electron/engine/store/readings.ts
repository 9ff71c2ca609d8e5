// A version is read before it goes into history. For a large file that can be done early, while the server works.
import type { Stats } from 'node:fs';
import { disk } from '../disk/disk.ts';
import { hashFile } from '../disk/source.ts';
import type { Hash } from '../hash.ts';
import type { Meter } from '../meter.ts';
import type { BytePath } from '../tree/names.ts';

/** A file that changed more lately than this could change again under the same change time. */
const SETTLED_MS = 2000;

const signOf = (stats: Stats | undefined): string =>
  `${stats?.ino} ${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`;

export class Readings {
  private readonly known = new Map<BytePath, { sign: string; hash: Hash | undefined }>();

  /** Only for a disk that keeps change times, which no edit can put back. */
  async readAhead(path: BytePath, meter: Meter): Promise<void> {
    const stats = disk.lstat(path);
    if (!stats?.isFile() || Date.now() - stats.ctimeMs < SETTLED_MS) return;
    this.known.set(path, { sign: signOf(stats), hash: await hashFile(path, meter) });
  }

  /** `stats` are the file's now. Undefined if it cannot be read. */
  async hashOf(path: BytePath, stats: Stats, meter: Meter): Promise<Hash | undefined> {
    const earlier = this.known.get(path);
    return earlier?.sign === signOf(stats) ? earlier.hash : hashFile(path, meter);
  }
}
