// Carries out a journal. This is the only code that changes `current/`, and a commit and a recovery run it alike.
// Every step can be repeated. Clearing and placing both use the same names, so the journal is renamed between
// them: a replay must never take a new file for the old one that it replaced.
import type { Stats } from 'node:fs';
import { disk } from '../disk/disk.ts';
import { listIfPresent, makeFolders, unlockFolder } from '../disk/files.ts';
import { flushAll, flushFolder } from '../disk/flush.ts';
import { ancestorsOf, type BytePath, join, nameOf, parentOf, ROOT } from '../tree/names.ts';
import { publishRecord } from './books.ts';
import { versionPath } from './history.ts';
import {
  type Clearance,
  type Journal,
  pendingJournalPath,
  readJournal,
  type Seen,
  type Touch,
} from './journal.ts';
import type { Layout } from './layout.ts';
import { isLitter } from './litter.ts';

const matches = (stats: Stats, [size, mtimeMs]: Seen): boolean =>
  !stats.isDirectory() && stats.size === size && stats.mtimeMs === mtimeMs;

function touch(path: BytePath, { mode, mtime }: Touch): void {
  if (mode !== null) disk.chmod(path, mode);
  disk.setTime(path, BigInt(mtime));
}

class Replay {
  readonly setAside: BytePath[] = [];
  private readonly entered = new Map<BytePath, boolean>();
  private readonly unflushed = new Set<BytePath>();

  constructor(
    private readonly layout: Layout,
    private readonly journal: Journal,
  ) {}

  async run(cleared: boolean): Promise<void> {
    const { layout, journal } = this;
    makeFolders(layout.root, nameOf(layout.current));
    if (!cleared) {
      for (const clearance of journal.clearances) this.clear(clearance);
      await this.flush();
      disk.rename(layout.journal, layout.clearedJournal);
      flushFolder(layout.private);
    }
    this.enter(ROOT);
    this.place(ROOT);
    this.entered.clear();
    for (const step of journal.touches) this.retouch(step);
    await this.flush();
    if (journal.record !== null) publishRecord(layout, journal.record);
    disk.unlink(layout.clearedJournal);
    flushFolder(layout.private);
  }

  /** Whether a place is a real folder all the way down: someone may have put a link there. Makes it writable. */
  private enter(place: BytePath): boolean {
    let real = this.entered.get(place);
    if (real !== undefined) return real;
    const path = join(this.layout.current, place);
    const stats = place === ROOT || this.enter(parentOf(place)) ? disk.lstat(path) : undefined;
    real = stats?.isDirectory() ?? false;
    if (stats && real) unlockFolder(path, stats.mode);
    this.entered.set(place, real);
    return real;
  }

  private clear(step: Clearance): void {
    const path = join(this.layout.current, step.place);
    const stats = this.enter(parentOf(step.place)) ? disk.lstat(path) : undefined;
    this.unflushed.add(parentOf(path));
    if (step.action === 'retire') this.unflushed.add(parentOf(versionPath(this.layout, step.hash)));
    if (step.action === 'carry') return this.carry(step, stats);
    if (!stats) return;
    if (step.action === 'retire' && matches(stats, step.seen))
      disk.rename(path, versionPath(this.layout, step.hash));
    else if (step.action === 'drop' && matches(stats, step.seen)) disk.unlink(path);
    else if (step.action === 'remove-folder' && this.enter(step.place)) {
      for (const name of disk.list(path)) this.evict(join(step.place, name));
      disk.rmdir(path);
    } else this.evict(step.place);
  }

  private carry(
    { place, seen, to }: Extract<Clearance, { action: 'carry' }>,
    stats: Stats | undefined,
  ): void {
    const staged = join(this.layout.staged, to.place);
    if (stats && matches(stats, seen)) disk.rename(join(this.layout.current, place), staged);
    else if (stats) this.evict(place);
    if (disk.lstat(staged)) touch(staged, to);
    this.unflushed.add(parentOf(staged));
  }

  /** Moves out something that Lifeboat did not put there. */
  private evict(place: BytePath): void {
    const path = join(this.layout.current, place);
    const stats = disk.lstat(path);
    if (!stats) return;
    if (stats.isFile() && isLitter(place)) return disk.unlink(path);
    if (stats.isDirectory()) unlockFolder(path, stats.mode);
    const kept = this.freePlace(place);
    makeFolders(this.layout.private, parentOf(kept));
    disk.rename(path, join(this.layout.private, kept));
    for (const folder of ancestorsOf([kept])) this.unflushed.add(join(this.layout.private, folder));
    this.setAside.push(place);
  }

  /** A second edit at one place, or under a link that was set aside, goes into a folder of its own. */
  private freePlace(place: BytePath): BytePath {
    for (let attempt = 0; ; attempt++) {
      const batch = join(
        nameOf(this.layout.setAside),
        this.journal.setAside + (attempt > 0 ? `-${attempt}` : ''),
      );
      const kept = join(batch, place);
      const at = (relative: BytePath): Stats | undefined => disk.lstat(join(this.layout.private, relative));
      if (!at(kept) && [...ancestorsOf([kept])].every((folder) => at(folder)?.isDirectory() ?? true))
        return kept;
    }
  }

  /** Moves what is staged into place: a folder that is new goes whole. */
  private place(folder: BytePath): void {
    const { staged, current } = this.layout;
    this.unflushed.add(join(current, folder));
    for (const name of listIfPresent(join(staged, folder))) {
      const place = join(folder, name);
      const occupant = disk.lstat(join(current, place));
      if (occupant?.isDirectory() && disk.lstat(join(staged, place))?.isDirectory()) {
        unlockFolder(join(current, place), occupant.mode);
        this.place(place);
        disk.rmdir(join(staged, place));
        continue;
      }
      if (occupant) this.evict(place);
      disk.rename(join(staged, place), join(current, place));
    }
  }

  private retouch(step: Touch): void {
    const path = join(this.layout.current, step.place);
    if (!step.seen) {
      if (!this.enter(step.place)) return;
    } else {
      const stats = this.enter(parentOf(step.place)) ? disk.lstat(path) : undefined;
      // Setting the recorded date on an edited file would hide the edit.
      if (!stats?.isFile() || !matches(stats, step.seen)) return;
    }
    touch(path, step);
    this.unflushed.add(path);
  }

  private async flush(): Promise<void> {
    await flushAll(this.layout.root, [...this.unflushed]);
    this.unflushed.clear();
  }
}

/** Returns the places of the local edits that were in the way. */
export async function replay(layout: Layout, journal: Journal): Promise<BytePath[]> {
  const run = new Replay(layout, journal);
  await run.run(!disk.lstat(layout.journal));
  return run.setAside;
}

/** Finishes a commit that was cut short. It needs no network. */
export async function rollForward(layout: Layout): Promise<void> {
  const path = pendingJournalPath(layout);
  if (!path) return;
  const journal = readJournal(path);
  if (journal) await replay(layout, journal);
  // With its journal rotted, the commit is given up. Nothing is lost: to the old snapshot, whatever was moved
  // already is a missing or an extra file, and those the next sync mends.
  else disk.unlink(path);
}
