// Carries out a journal. This is the only code that changes `current/`, and a commit and a recovery run it alike.
// Every step can be repeated. Clearing and placing both use the same names, so the journal is renamed between
// them: a replay must never take a new file for the old one that it replaced.
import type { Stats } from 'node:fs';
import { disk } from '../disk/disk.ts';
import { listIfPresent, makeFolders, unlockFolder } from '../disk/files.ts';
import { flushAll, flushFolder } from '../disk/flush.ts';
import { EMPTY_HASH } from '../hash.ts';
import { ancestorsOf, type BytePath, join, nameOf, parentOf, ROOT } from '../tree/names.ts';
import { publishRecord } from './books.ts';
import { hasVersion, versionPath } from './history.ts';
import {
  type Clearance,
  type Journal,
  pendingJournalPath,
  readJournal,
  type Seen,
  type Touch,
} from './journal.ts';
import type { Layout } from './layout.ts';
import type { Loss } from './losses.ts';
import { evict } from './set-aside.ts';

/** What came of meddling in `current/`. */
export interface Replayed {
  /** The places of the local edits that were in the way. */
  setAside: BytePath[];
  lost: Loss[];
  /** Files that were no longer there to be moved. */
  uncarried: number;
}

const matches = (stats: Stats, [size, mtimeMs]: Seen): boolean =>
  !stats.isDirectory() && stats.size === size && stats.mtimeMs === mtimeMs;

function touch(path: BytePath, { mode, mtime }: Touch): void {
  if (mode !== null) disk.chmod(path, mode);
  disk.setTime(path, BigInt(mtime));
}

class Replay {
  readonly result: Replayed = { setAside: [], lost: [], uncarried: 0 };
  private readonly entered = new Map<BytePath, boolean>();
  private readonly unflushed = new Set<BytePath>();
  private readonly carriedTo = new Set<BytePath>();

  constructor(
    private readonly layout: Layout,
    private readonly journal: Journal,
  ) {}

  async run(cleared: boolean): Promise<void> {
    const { layout, journal } = this;
    this.reinstateCurrent();
    if (!cleared) {
      for (const clearance of journal.clearances) this.clear(clearance);
      await this.flush();
      disk.rename(layout.journal, layout.clearedJournal);
      flushFolder(layout.private);
    }
    for (const step of journal.clearances) if (step.action === 'carry-folder') this.carriedTo.add(step.to);
    this.enter(ROOT);
    this.place(ROOT);
    this.entered.clear();
    for (const step of journal.touches) this.retouch(step);
    await this.flush();
    if (journal.record !== null) publishRecord(layout, journal.record);
    disk.unlink(layout.clearedJournal);
    flushFolder(layout.private);
  }

  private reinstateCurrent(): void {
    const { layout } = this;
    if (disk.lstat(layout.current)?.isDirectory()) return;
    this.evict(ROOT);
    // By way of `.lifeboat`, so that if the disk is unplugged, nothing appears on the disk beneath.
    disk.rename(makeFolders(layout.private, nameOf(layout.current)), layout.current);
    this.unflushed.add(layout.root);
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
    const reachable = this.enter(parentOf(step.place));
    const stats = reachable ? disk.lstat(path) : undefined;
    if (reachable) this.unflushed.add(parentOf(path));
    if (step.action === 'retire') return this.retire(step, stats);
    if (step.action === 'carry') return this.carry(step, stats);
    if (step.action === 'carry-folder') return this.carryFolder(step, stats);
    if (!stats) return;
    if (step.action === 'drop' && matches(stats, step.seen)) disk.unlink(path);
    else if (step.action === 'remove-folder' && this.enter(step.place)) {
      for (const name of disk.list(path)) this.evict(join(step.place, name));
      disk.rmdir(path);
    } else this.evict(step.place);
  }

  private retire({ place, seen, hash }: Extract<Clearance, { action: 'retire' }>, stats?: Stats): void {
    const { layout } = this;
    this.unflushed.add(parentOf(versionPath(layout, hash)));
    if (stats && matches(stats, seen))
      return disk.rename(join(layout.current, place), versionPath(layout, hash));
    if (stats) this.evict(place);
    if (hash !== EMPTY_HASH && !hasVersion(layout, hash)) this.result.lost.push({ path: place, hash });
  }

  private carry({ place, seen, to }: Extract<Clearance, { action: 'carry' }>, stats?: Stats): void {
    const staged = join(this.layout.staged, to.place);
    if (stats && matches(stats, seen)) disk.rename(join(this.layout.current, place), staged);
    else if (stats) this.evict(place);
    if (disk.lstat(staged)) touch(staged, to);
    else this.result.uncarried++;
    this.unflushed.add(staged).add(parentOf(staged));
  }

  /** A file that was edited since the survey goes along, and the next survey finds it there. */
  private carryFolder(step: Extract<Clearance, { action: 'carry-folder' }>, stats?: Stats): void {
    const staged = join(this.layout.staged, step.to);
    // If an earlier replay has carried it, what has its name now was made since.
    const isDue = stats && listIfPresent(staged).length === 0 && this.enter(step.place);
    if (isDue) disk.rename(join(this.layout.current, step.place), staged);
    else if (stats) this.evict(step.place);
    if (disk.lstat(staged)) this.unflushed.add(staged).add(parentOf(staged));
    else this.result.uncarried += step.files;
  }

  private evict(place: BytePath): void {
    const kept = evict(this.layout, this.journal.setAside, place);
    if (!kept) return;
    for (const folder of ancestorsOf([kept])) this.unflushed.add(join(this.layout.private, folder));
    this.result.setAside.push(place || nameOf(this.layout.current));
  }

  /** Moves what is staged into place: a folder that is new goes whole. */
  private place(folder: BytePath, isCarried = false): void {
    const { staged, current } = this.layout;
    this.unflushed.add(join(current, folder));
    for (const name of listIfPresent(join(staged, folder))) {
      const place = join(folder, name);
      // On exFAT, macOS keeps a file's attributes in `._NAME`, and moves that along with it.
      if (name.startsWith('._') && !disk.lstat(join(staged, place))) continue;
      const occupant = disk.lstat(join(current, place));
      const arrival = occupant || isCarried ? disk.lstat(join(staged, place)) : undefined;
      // A carried folder keeps its modes, and one that is read-only can be neither moved nor emptied.
      if (arrival?.isDirectory()) unlockFolder(join(staged, place), arrival.mode);
      if (occupant?.isDirectory() && arrival?.isDirectory()) {
        unlockFolder(join(current, place), occupant.mode);
        this.place(place, isCarried || this.carriedTo.has(place));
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

export async function replay(layout: Layout, journal: Journal): Promise<Replayed> {
  const run = new Replay(layout, journal);
  await run.run(!disk.lstat(layout.journal));
  return run.result;
}

/** Finishes a commit that was cut short. It needs no network. */
export async function rollForward(layout: Layout): Promise<Replayed | undefined> {
  const path = pendingJournalPath(layout);
  if (!path) return undefined;
  const journal = readJournal(path);
  if (journal) return replay(layout, journal);
  // With its journal rotted, the commit is given up. Nothing is lost: to the old snapshot, whatever was moved
  // already is a missing or an extra file, and those the next sync mends.
  disk.unlink(path);
  return undefined;
}
