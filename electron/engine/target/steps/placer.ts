import type { Meter } from '../../meter.ts';
import { type Entry, type FileEntry, type Located, wholeSeconds } from '../../tree/entry.ts';
import { type BytePath, nameOf, parentOf, ROOT } from '../../tree/names.ts';
import { draftOf } from '../draft.ts';
import type { Change, Shortfall } from '../target.ts';
import type { Folders } from './folders.ts';
import { type Medium, Refusal, shrug, type Standing } from './medium.ts';

type Of<Action extends Change['action']> = Extract<Change, { action: Action }>;

/** A smaller file costs less to write in vain than to ask about twice. */
const WORTH_ASKING_BYTES = 64 << 10;

/** Makes one change at a time, in a folder that has been confirmed. What it will not do, it refuses. */
export class Placer {
  private readonly listings = new Map<BytePath, Promise<Set<BytePath> | undefined>>();

  constructor(
    private readonly medium: Medium,
    private readonly folders: Folders,
    private readonly meter: Meter,
  ) {}

  /** One that somebody else has made meanwhile will do. Until it has its owners, only this account may write in it. */
  async makeFolder({ path, entry }: Of<'make-folder'>): Promise<void> {
    if (path === ROOT) return;
    try {
      await this.medium.makeFolder(path, (entry.mode & 0o055) | 0o700);
    } catch (error) {
      shrug(error);
      const now = await this.medium.look(path);
      if (!now) throw error;
      const refusal = await this.whyTaken(path);
      if (now.kind !== 'folder' || refusal.cause !== 'changed') throw refusal;
    }
    this.folders.forget(path);
  }

  async writeFile(
    change: Of<'write-file' | 'hard-link'>,
    onBytes: (count: number) => void,
  ): Promise<Shortfall[]> {
    const { path, entry, supply, replaces } = change;
    const draft = draftOf(path);
    this.meter.current = path;
    try {
      if (entry.size > WORTH_ASKING_BYTES) await this.expect(path, replaces);
      const shortfalls = await this.medium.writeDraft({ draft, entry, supply, onBytes, meter: this.meter });
      if (!shortfalls) throw new Refusal('the mirror holds no sound copy of it', 'no-copy');
      await this.land(draft, path, replaces);
      return shortfalls;
    } catch (error) {
      if (error instanceof Refusal) await this.discard(draft);
      throw error;
    }
  }

  async writeLink(change: Of<'write-link'>): Promise<Shortfall[]> {
    await this.link(change, (at) => this.medium.makeLink(change.entry.target, at));
    return this.medium.setAttributes(change.path, change.entry);
  }

  /** False if it has to be written as a file. Unless `to` was `justWritten`, its date must vouch for it. */
  async hardLink(change: Of<'hard-link'>, justWritten: boolean): Promise<boolean> {
    const { to, entry } = change;
    const isSound = (now: Standing): now is FileEntry =>
      now?.kind === 'file' &&
      now.size === entry.size &&
      (justWritten || wholeSeconds(now.mtime) === wholeSeconds(entry.mtime));
    try {
      const [, now] = await Promise.all([this.folders.confirm(parentOf(to)), this.medium.look(to)]);
      if (!isSound(now)) return false;
      await this.link(change, (at) => this.medium.makeHardLink(to, at));
      // Renaming one name of a file over another does nothing, and leaves both.
      if (change.replaces) await this.discard(draftOf(change.path, 'link'));
      return true;
    } catch (error) {
      return shrug(error) ?? false;
    }
  }

  async remove({ path, found }: Of<'remove'>): Promise<void> {
    await this.expect(path, found);
    if (found.entry.kind !== 'folder') return this.medium.unlink(path);
    try {
      await this.medium.removeFolder(path);
    } catch (error) {
      shrug(error);
      if ((await this.medium.names(path)).length === 0) throw error;
      throw new Refusal('the folder is not empty', 'changed');
    }
    this.folders.forget(path);
  }

  /** Refuses unless the path holds what was `scanned`, or is free where nothing was. */
  async expect(path: BytePath, scanned: Located | undefined): Promise<void> {
    const now = await this.medium.look(path);
    if (!scanned && now) throw await this.whyTaken(path);
    if (scanned && !this.isStill(now, scanned.entry))
      throw new Refusal(`it has ${now ? 'changed' : 'gone'} since the scan`, 'changed');
  }

  private isStill(now: Standing, scanned: Entry): boolean {
    if (scanned.kind === 'file') return now?.kind === 'file' && this.medium.isScanned(now, scanned);
    return scanned.kind === 'link'
      ? now?.kind === 'link' && now.target === scanned.target
      : now?.kind === 'folder';
  }

  /** A link is whole as soon as it exists, so it needs a draft only to replace something. */
  private async link(
    { path, replaces }: Of<'write-link' | 'hard-link'>,
    make: (at: BytePath) => Promise<void>,
  ): Promise<void> {
    const draft = draftOf(path, 'link');
    try {
      if (!replaces) return await make(path);
      await this.discard(draft);
      await make(draft);
      await this.land(draft, path, replaces);
    } catch (error) {
      shrug(error);
      await (replaces ? this.discard(draft) : this.expect(path, undefined));
      throw error;
    }
  }

  private async land(draft: BytePath, path: BytePath, replaces: Located | undefined): Promise<void> {
    await Promise.all([this.folders.confirm(parentOf(path)), this.expect(path, replaces)]);
    if (replaces?.entry.kind === 'folder') throw new Refusal('a folder stands in its place');
    if (replaces) return this.medium.replace(draft, path);
    await this.medium.rename(draft, path).catch(async (error: unknown) => {
      shrug(error);
      await this.expect(path, undefined);
      throw error;
    });
  }

  private discard(draft: BytePath): Promise<void> {
    return this.folders
      .confirm(parentOf(draft))
      .then(() => this.medium.unlink(draft))
      .catch(shrug);
  }

  /** A name that answers but is not listed stands for another, as on a disk that ignores letter case. */
  private async whyTaken(path: BytePath): Promise<Refusal> {
    const [folder, name] = [parentOf(path), nameOf(path)];
    // A whole folder of names may be taken, so a listing serves for as long as it has them.
    const earlier = this.listings.get(folder);
    if (!earlier || !(await earlier)?.has(name))
      this.listings.set(
        folder,
        this.medium.names(folder).then((names) => new Set(names), shrug),
      );
    const names = await this.listings.get(folder);
    return !names || names.has(name)
      ? new Refusal('something has been put there since the scan', 'changed')
      : new Refusal('that disk cannot tell its name from another in the same folder');
  }
}
