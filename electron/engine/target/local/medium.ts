import { type BigIntStats } from 'node:fs';
import { isUtf8 } from 'node:buffer';
import { hasCode } from '#shared/errors.ts';
import type { ByteSource } from '../../delta/blocks.ts';
import { CAUSES, disk, hasErrno } from '../../disk/disk.ts';
import { makeFolderAndParents } from '../../disk/files.ts';
import { flushAll } from '../../disk/flush.ts';
import { pour } from '../../disk/source.ts';
import { ON_WINDOWS } from '../../disk/system.ts';
import { accepts } from '../../disk/traits.ts';
import { FileWriter } from '../../disk/writer.ts';
import { Gate } from '../../gate.ts';
import { entryAt, identityOf, isSameFolder } from '../../remote/local/entries.ts';
import { targetFull, targetUnwritable } from '../../remote/write-failures.ts';
import type { Entry, FileEntry } from '../../tree/entry.ts';
import { type BytePath, display, join, partsOf, toBuffer } from '../../tree/names.ts';
import { isWindowsName } from '../../tree/spelling.ts';
import { giveAttributes, type Held } from '../steps/attributes.ts';
import { tryCopies } from '../steps/content.ts';
import { type DraftOrder, type Medium, Refusal, type Standing } from '../steps/medium.ts';
import type { Shortfall } from '../target.ts';
import { FlushBatches } from './flush-batches.ts';

/** A file that its owner may not read cannot be opened to be flushed. */
const staysReadable = ({ mode, uid }: Pick<Entry, 'mode' | 'uid'>): boolean =>
  Boolean(mode & (uid === (process.getuid?.() ?? uid) ? 0o400 : 0o004));

/** Node looks at a link's target first, so that `//host/x` would have Windows sign in to that host. */
function linkOnWindows(target: BytePath, path: BytePath): void {
  const isRelative = partsOf(target).every((part) => /^\.{0,2}$/.test(part) || isWindowsName(part));
  if (!isRelative || target.startsWith('/') || !isUtf8(toBuffer(target)))
    throw new Refusal("the link's target would mean something else on Windows");
  try {
    disk.symlink(target, path);
  } catch (error) {
    if (!hasErrno(error, 'EPERM')) throw error;
    throw new Refusal('Windows makes links only in Developer Mode, or for an administrator');
  }
}

export class LocalMedium implements Medium {
  /** Files are written one at a time. This many wait for one flush. */
  readonly width = 4096;
  private readonly writing = new Gate(1);
  private readonly batches: FlushBatches;
  private readonly keepOut: BigIntStats | undefined;
  /** Files whose stamp this has moved itself, through one of their other names. */
  private readonly restamped = new Set<number>();

  constructor(
    private root: BytePath,
    keepOut: BytePath | undefined,
  ) {
    this.batches = new FlushBatches(root);
    this.keepOut = keepOut && disk.exactStats(keepOut);
  }

  async open(): Promise<void> {
    await this.step(() => {
      makeFolderAndParents(this.root, 0o777);
      this.root = disk.realpath(this.root);
    }).catch((error: unknown) => {
      throw error instanceof Refusal ? targetUnwritable(display(this.root), error.message) : error;
    });
  }

  look(path: BytePath): Promise<Standing> {
    return this.step(() => {
      const stats = disk.exactStats(this.at(path));
      if (stats && isSameFolder(stats, this.keepOut))
        throw new Refusal("the mirror's own folder is in its way");
      return stats && (entryAt(this.at(path), stats) ?? { kind: 'special' });
    });
  }

  names = (folder: BytePath): Promise<BytePath[]> => this.step(() => disk.list(this.at(folder)));
  makeFolder = (path: BytePath, mode: number): Promise<void> =>
    this.step(() => disk.mkdir(this.at(path), mode));
  makeLink = (target: BytePath, path: BytePath): Promise<void> =>
    this.step(() => (ON_WINDOWS ? linkOnWindows : disk.symlink)(target, this.at(path)));
  removeFolder = (path: BytePath): Promise<void> => this.step(() => disk.rmdir(this.at(path)));
  setMode = (path: BytePath, mode: number): Promise<void> => this.step(() => disk.chmod(this.at(path), mode));
  unlink = (path: BytePath): Promise<void> => this.step(() => disk.unlink(this.restamp(path)));

  isScanned(now: FileEntry, scanned: FileEntry): boolean {
    const isExcused = this.restamped.has(scanned.linkGroup) || this.restamped.has(now.linkGroup);
    return (
      now.size === scanned.size && now.mtime === scanned.mtime && (now.stamp === scanned.stamp || isExcused)
    );
  }

  makeHardLink(existing: BytePath, path: BytePath): Promise<void> {
    return this.step(() => disk.link(this.restamp(existing), this.at(path)));
  }

  /** A draft that a cut left is written anew: to check it would take as long. */
  async writeDraft(order: DraftOrder): Promise<Shortfall[] | undefined> {
    const { draft, entry } = order;
    try {
      if (!(await this.writing.pass(() => tryCopies(order, (copy) => this.write(order, copy)))))
        return undefined;
    } finally {
      this.batches.lull(() => this.writing.isIdle);
    }
    const flush = (): Promise<void> =>
      this.step(() => {
        this.batches.lull(() => this.writing.isIdle);
        return this.batches.add(this.at(draft), entry.size);
      });
    if (!staysReadable(entry)) return flush().then(() => this.give(this.at(draft), entry));
    const shortfalls = await this.give(this.at(draft), entry);
    await flush();
    return shortfalls;
  }

  rename(draft: BytePath, path: BytePath): Promise<void> {
    return this.step(() => {
      // Node has no rename that refuses a taken name, so this looks at the last moment.
      if (disk.lstat(this.at(path))) throw new Refusal('its name is taken');
      disk.rename(this.at(draft), this.at(path));
    });
  }

  replace(draft: BytePath, path: BytePath): Promise<void> {
    return this.step(() => disk.rename(this.at(draft), this.restamp(path)));
  }

  setAttributes(path: BytePath, entry: Entry): Promise<Shortfall[]> {
    return this.step(() => this.give(this.restamp(path), entry));
  }

  flush(paths: BytePath[]): Promise<void> {
    const canOpen = (path: BytePath): boolean => accepts(() => disk.close(disk.open(path, 'read')));
    return flushAll(this.root, paths.map((path) => join(this.root, path)).filter(canOpen));
  }

  private async write({ draft, entry, onBytes }: DraftOrder, copy: ByteSource): Promise<boolean> {
    const path = this.at(draft);
    const writer = await this.step(() => {
      if (disk.lstat(path)) disk.unlink(path);
      return new FileWriter(path);
    });
    try {
      await pour(copy, 0, copy.size, (data) =>
        this.step(() => writer.write(data)).then(() => onBytes(data.length)),
      );
      return (await this.step(() => writer.finish())) === entry.hash;
    } catch (error) {
      writer.close();
      accepts(() => disk.unlink(path));
      throw error;
    }
  }

  private give(path: BytePath, entry: Entry): Promise<Shortfall[]> {
    const after = (...attempts: (() => unknown)[]): Promise<Held> =>
      this.step(() => {
        attempts.forEach(accepts);
        const stats = disk.lstat(path);
        if (!stats) throw new Refusal('it was removed meanwhile', 'changed');
        const mtime = BigInt(Math.floor(stats.mtimeMs)) * 1_000_000n;
        return { mode: stats.mode & 0o7777, uid: stats.uid, gid: stats.gid, mtime };
      });
    return giveAttributes(
      {
        setOwners: (uid, gid) => after(() => disk.chown(path, uid, gid)),
        setModeAndDate: (mode, mtime) =>
          after(
            () => disk.setTime(path, mtime),
            () => mode === undefined || disk.chmod(path, mode),
          ),
      },
      entry,
    );
  }

  /** As `at`, for a path whose file is about to get a new change time. */
  private restamp(path: BytePath): BytePath {
    const stats = disk.exactStats(this.at(path));
    if (stats?.isFile()) this.restamped.add(identityOf(stats));
    return this.at(path);
  }

  private at(path: BytePath): BytePath {
    // There `..\x` would leave the target, `a:b` name a stream, and `nul` a device.
    if (ON_WINDOWS && !(partsOf(path).every(isWindowsName) && isUtf8(toBuffer(path))))
      throw new Refusal('Windows cannot hold that name; restore it on another system');
    return join(this.root, path);
  }

  /** Tells the target's troubles from those of the mirror's disk, which would otherwise look the same. */
  private async step<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      if (hasCode(error, 'disk-full')) throw targetFull(display(this.root));
      if (!hasCode(error, 'disk-error')) throw error;
      const errno = error.details?.errno ?? '';
      const why = CAUSES[errno] ?? `that disk refused it: ${errno}`;
      throw hasErrno(error, 'EROFS') ? targetUnwritable(display(this.root), why) : new Refusal(why);
    }
  }
}
