import { setTimeout as sleep } from 'node:timers/promises';
import { LifeboatError } from '#shared/errors.ts';
import { disk } from '../../disk/disk.ts';
import { PIECE_BYTES } from '../../disk/source.ts';
import type { Hash } from '../../hash.ts';
import type { Meter } from '../../meter.ts';
import type { FileEntry, FolderEntry, LocatedFile } from '../../tree/entry.ts';
import { type BytePath, display, join, ROOT } from '../../tree/names.ts';
import { hashByReading } from '../hash-by-reading.ts';
import {
  type Delivery,
  emptyScan,
  type Miss,
  type Remote,
  type Scan,
  type ScanRequest,
  type Want,
} from '../remote.ts';
import { entryAt, isVersion, missOf, tickEnd } from './entries.ts';
import { LocalScan } from './scan.ts';

export interface LocalOptions {
  /** For a target: a folder that does not exist yet scans as empty. */
  mayBeMissing?: boolean;
  /** A folder that scans as empty wherever it is met: the mirror's own, under a target that holds it. */
  keepOut?: BytePath | undefined;
}

function orMiss<Result>(attempt: () => Result): Result | Miss {
  try {
    return attempt();
  } catch (error) {
    return missOf(error);
  }
}

async function waitUntil(time: number): Promise<void> {
  if (time > Date.now()) await sleep(time - Date.now());
}

/** A tree on this computer. Its root may be a link, since a person named it; no other link is followed. */
export class LocalRemote implements Remote {
  readonly transport = 'local';
  readonly computer = undefined;
  private rootPath: BytePath;

  constructor(
    private readonly folder: BytePath,
    private readonly meter: Meter,
    private readonly options: LocalOptions = {},
  ) {
    this.rootPath = folder;
  }

  async check(): Promise<void> {
    await this.withRoot(() => disk.list(this.rootPath));
  }

  async scan(request: ScanRequest): Promise<Scan> {
    const { keepOut } = this.options;
    const scanned = await this.withRoot(async (root) => {
      const scan = new LocalScan(this.rootPath, request, this.meter, keepOut && disk.exactStats(keepOut));
      const tree = await scan.folder(ROOT, 1);
      await waitUntil(scan.settlesAt);
      return { root: { ...root, tree }, unread: scan.unread, specials: scan.specials };
    });
    return { ...emptyScan(this.rootPath), ...scanned };
  }

  hash(files: LocatedFile[]): Promise<({ hash: Hash } | Miss)[]> {
    return hashByReading(this, files);
  }

  async read(wants: Want[]): Promise<Delivery> {
    const misses = new Map<Want, Miss>();
    for (const want of wants) {
      await this.meter.breathe();
      const miss = await this.deliver(want);
      if (miss) misses.set(want, miss);
      else await want.end();
    }
    return { misses, proofs: [] };
  }

  async refresh(files: LocatedFile[]): Promise<(FileEntry | Miss)[]> {
    let settlesAt = 0;
    const refresh = ({ path }: LocatedFile): FileEntry | Miss => {
      const stats = disk.exactStats(join(this.rootPath, path));
      const entry = stats && entryAt(join(this.rootPath, path), stats);
      if (!stats || entry?.kind !== 'file') return 'vanished';
      settlesAt = Math.max(settlesAt, tickEnd(stats));
      return entry;
    };
    const entries = files.map((file) => orMiss(() => refresh(file)));
    await waitUntil(settlesAt);
    return entries;
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  /** What `want.write` throws is the caller's own trouble, and never a miss. */
  private async deliver(want: Want): Promise<Miss | undefined> {
    const { path, entry } = want.file;
    const file = orMiss(() => disk.open(join(this.rootPath, path), 'read'));
    if (typeof file === 'string') return file;
    const missed = (): Miss | undefined =>
      orMiss(() => (isVersion(disk.exactFstat(file), entry) ? undefined : 'changed'));
    try {
      const before = missed();
      if (before) return before;
      for (const { start, end } of want.ranges) {
        for (let at = start; at < end; at += PIECE_BYTES) {
          const buffer = Buffer.allocUnsafe(Math.min(PIECE_BYTES, end - at));
          const data = orMiss(() => disk.read(file, buffer, at));
          if (typeof data === 'string') return data;
          if (data.length < buffer.length) return 'changed';
          await want.write(data);
          await this.meter.breathe();
        }
      }
      return missed();
    } finally {
      disk.close(file);
    }
  }

  /** Undefined if the folder is missing and may be. */
  private async withRoot<Result>(
    use: (root: FolderEntry) => Result | Promise<Result>,
  ): Promise<Result | undefined> {
    const shown = display(this.folder);
    try {
      this.rootPath = disk.realpath(this.folder);
      const stats = disk.exactStats(this.rootPath);
      const root = stats && entryAt(this.rootPath, stats);
      if (root?.kind === 'folder') return await use({ ...root, name: ROOT });
      throw new LifeboatError('folder-unusable', `${shown} is not a folder; name a folder.`);
    } catch (error) {
      if (missOf(error) === 'unreadable') throw error;
      if (this.options.mayBeMissing) return undefined;
      throw new LifeboatError(
        'not-found',
        `There is no folder ${shown}; check the path, and that its disk is mounted.`,
      );
    }
  }
}
