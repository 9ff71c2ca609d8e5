// Fills in what a local folder lacks of a snapshot. It never replaces or deletes, and never writes through a link.
import type { Stats } from 'node:fs';
import { hasCode } from '#shared/errors.ts';
import type { RestoreReport } from '#shared/reports.ts';
import { disk } from '../disk/disk.ts';
import { removeAll } from '../disk/files.ts';
import { flushAll } from '../disk/flush.ts';
import { hashFile } from '../disk/source.ts';
import { accepts } from '../disk/traits.ts';
import { sha256 } from '../hash.ts';
import type { Meter } from '../meter.ts';
import { type Entry, isFile, type Located, type LocatedFile } from '../tree/entry.ts';
import { type BytePath, display, join, nameOf, parentOf } from '../tree/names.ts';
import { isWindowsName } from '../tree/spelling.ts';
import type { Sources } from './sources.ts';

const SET_ID = 0o6000;

export type Filled = Pick<RestoreReport, 'restored' | 'bytes' | 'present' | 'differing' | 'failed'>;

/** Set-id bits come back only with the owner that they belong to. */
function setAttributes(path: BytePath, entry: Entry): void {
  const owned = accepts(() => disk.chown(path, entry.uid, entry.gid));
  if (entry.kind !== 'link') accepts(() => disk.chmod(path, owned ? entry.mode : entry.mode & ~SET_ID));
  disk.setTime(path, entry.mtime);
}

export class Filler {
  readonly filled: Filled = { restored: 0, bytes: 0, present: 0, differing: [], failed: [] };
  /** Whether each folder met so far can be written into. */
  private readonly folders = new Map<BytePath, boolean>();
  private readonly made: Located[] = [];
  private readonly unlocked: { path: BytePath; mode: number }[] = [];
  private readonly written: BytePath[] = [];
  private readonly hardLinks = new Map<string, BytePath>();

  constructor(
    private readonly target: BytePath,
    private readonly sources: Sources,
    private readonly whyMissing: (file: LocatedFile) => string,
    private readonly dryRun: boolean,
    private readonly meter: Meter,
  ) {}

  /** Parents come first. `fresh` says that the folder was made for this restore, though it exists. */
  async fill(item: Located, fresh = false): Promise<void> {
    const { path, entry } = item;
    if (entry.kind === 'folder' && this.folders.has(path)) return;
    await this.meter.breathe();
    this.meter.current = path;
    const reachable = path === '' || this.folders.get(parentOf(path)) === true;
    if (entry.kind === 'folder') this.folders.set(path, false);
    try {
      // There `..\x` would leave the target, `a:b` name a stream, and `nul` a device.
      if (process.platform === 'win32' && !isWindowsName(nameOf(path)))
        this.fail(item, 'Windows cannot hold that name; restore it on another system');
      else if (reachable) await this.fillOne(item, fresh);
      else if (entry.kind !== 'folder') this.fail(item, 'its folder could not be made');
    } catch (error) {
      if (!hasCode(error, 'disk-error')) throw error;
      this.fail(item, error.message);
    }
    if (entry.kind === 'file') this.meter.add(1, entry.size);
  }

  /** Folders get their modes and dates last, deepest first. */
  async finish(): Promise<void> {
    if (this.dryRun) return;
    await flushAll(this.target, [
      ...this.written,
      ...[...this.folders].flatMap(([path, usable]) => (usable ? join(this.target, path) : [])),
    ]);
    for (const { path, entry } of this.made.reverse()) setAttributes(join(this.target, path), entry);
    for (const { path, mode } of this.unlocked) disk.chmod(path, mode);
  }

  private async fillOne(item: Located, fresh: boolean): Promise<void> {
    const { entry } = item;
    const path = join(this.target, item.path);
    const stats = disk.lstat(path);
    if (stats && !(await this.isSame(entry, path, stats)))
      return void this.filled.differing.push(display(item.path));
    if (entry.kind === 'folder') {
      if (!stats && !this.dryRun) disk.mkdir(path);
      if (!stats || fresh) this.made.push(item);
      else if (!this.dryRun && !(stats.mode & 0o200) && accepts(() => disk.chmod(path, stats.mode | 0o200))) {
        this.unlocked.push({ path, mode: stats.mode & 0o7777 });
      }
      this.folders.set(item.path, true);
    } else if (stats) this.filled.present++;
    else if (this.dryRun || (await this.write(item, path))) {
      this.filled.restored++;
      if (entry.kind === 'file') this.filled.bytes += entry.size;
    }
  }

  private async isSame(entry: Entry, path: BytePath, stats: Stats): Promise<boolean> {
    if (entry.kind === 'folder') {
      // A target above the mirror must not lead into it, whatever the tree's folders are called.
      const mirror = disk.lstat(this.sources.layout.root);
      return stats.isDirectory() && !(stats.ino === mirror?.ino && stats.dev === mirror.dev);
    }
    if (entry.kind === 'link') return stats.isSymbolicLink() && disk.readlink(path) === entry.target;
    return stats.isFile() && stats.size === entry.size && (await hashFile(path, this.meter)) === entry.hash;
  }

  private async write(item: Located, path: BytePath): Promise<boolean> {
    if (!isFile(item)) {
      if (item.entry.kind === 'link') disk.symlink(item.entry.target, path);
      setAttributes(path, item.entry);
      return true;
    }
    const { entry } = item;
    const group = `${entry.linkGroup} ${entry.mtime} ${entry.hash}`;
    const sibling = this.hardLinks.get(group);
    if (sibling && accepts(() => disk.link(sibling, path))) return true;

    const draft = join(parentOf(path), `.lifeboat-${sha256(item.path).slice(0, 12)}`);
    try {
      removeAll(draft);
      if (!(await this.sources.copy(item, draft))) return this.fail(item, this.whyMissing(item));
      setAttributes(draft, entry);
      disk.rename(draft, path);
    } catch (error) {
      accepts(() => removeAll(draft));
      throw error;
    }
    // One that its owner may not read cannot be opened to be flushed.
    if (entry.mode & 0o004 || (entry.mode & 0o400 && entry.uid === process.getuid?.()))
      this.written.push(path);
    if (entry.linkGroup !== 0) this.hardLinks.set(group, path);
    return true;
  }

  private fail({ path }: Located, detail: string): false {
    this.filled.failed.push({ path: display(path), detail });
    return false;
  }
}
