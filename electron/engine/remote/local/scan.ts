import type { BigIntStats } from 'node:fs';
import { disk } from '../../disk/disk.ts';
import type { Meter } from '../../meter.ts';
import type { Entry, TreeRef } from '../../tree/entry.ts';
import { type BytePath, join } from '../../tree/names.ts';
import { fitsLocally, ListingGate, tooManyUnread } from '../listing.ts';
import { MAX_DEPTH, MAX_SPECIALS, MAX_UNREAD, type Scan, type ScanRequest } from '../remote.ts';
import { entryAt, isSameFolder, missOf, tickEnd } from './entries.ts';

/** Lists every folder afresh. A known tree came from another disk, so nothing in it is taken over. */
export class LocalScan {
  readonly unread: Scan['unread'] = [];
  readonly specials: BytePath[] = [];
  /** From then on, any change to a scanned file shows in its stamp. */
  settlesAt = 0;
  private readonly gate: ListingGate;

  constructor(
    private readonly rootPath: BytePath,
    private readonly request: ScanRequest,
    private readonly meter: Meter,
    private readonly keepOut: BigIntStats | undefined,
  ) {
    this.gate = new ListingGate(request);
  }

  async folder(path: BytePath, depth: number): Promise<TreeRef> {
    const absolute = join(this.rootPath, path);
    const names = disk.list(absolute).sort();
    // Fails where names can be listed but not looked up.
    disk.lstat(join(absolute, '.'));
    const entries: Entry[] = [];
    for (const name of names) {
      await this.meter.breathe();
      const inner = join(path, name);
      try {
        const entry = await this.entryOf(inner, name, depth);
        if (entry) entries.push(entry);
      } catch (error) {
        if (missOf(error) === 'unreadable' && !this.request.excludes.matches(inner, true))
          this.noteUnread(inner, 'unreadable');
      }
    }
    this.gate.check(path, entries);
    return this.gate.write(entries, new Map());
  }

  private async entryOf(path: BytePath, name: BytePath, depth: number): Promise<Entry | undefined> {
    const absolute = join(this.rootPath, path);
    const stats = disk.exactStats(absolute);
    if (!stats || this.request.excludes.matches(path, stats.isDirectory())) return;
    if (depth > MAX_DEPTH || !fitsLocally(path, name, this.request.maxPathBytes))
      return void this.noteUnread(path, 'too-deep');
    const entry = entryAt(absolute, stats);
    if (!entry && this.specials.length < MAX_SPECIALS) this.specials.push(path);
    if (entry?.kind === 'folder') entry.tree = await this.descend(path, stats, depth);
    if (entry?.kind === 'file') {
      this.settlesAt = Math.max(this.settlesAt, tickEnd(stats));
      this.meter.add(1, 0);
    }
    return entry;
  }

  private async descend(path: BytePath, stats: BigIntStats, depth: number): Promise<TreeRef> {
    try {
      if (!isSameFolder(stats, this.keepOut)) return await this.folder(path, depth + 1);
    } catch (error) {
      if (missOf(error) === 'vanished') throw error;
      this.noteUnread(path, 'unreadable');
    }
    return this.request.trees.write([]);
  }

  private noteUnread(path: BytePath, cause: 'unreadable' | 'too-deep'): void {
    if (this.unread.push({ path, cause }) > MAX_UNREAD) throw tooManyUnread();
  }
}
