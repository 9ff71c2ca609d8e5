import { setTimeout as sleep } from 'node:timers/promises';
import { inParallel } from '../../collections.ts';
import { lengthOf } from '../../delta/blocks.ts';
import type { Hash } from '../../hash.ts';
import type { Meter } from '../../meter.ts';
import { type FileEntry, type FolderEntry, type LocatedFile, wholeSeconds } from '../../tree/entry.ts';
import { type BytePath, fromBuffer, join, ROOT, toBuffer } from '../../tree/names.ts';
import { hashByReading } from '../hash-by-reading.ts';
import {
  type Delivery,
  type Miss,
  type Scan,
  type ScanRequest,
  type ServerRemote,
  sourceError,
  type Want,
} from '../remote.ts';
import type { SftpClient } from './client.ts';
import { sameSecond, SftpScan, toEntry, toMiss } from './scan.ts';

const PIECE_BYTES = 128 << 10;
const PIECES_IN_FLIGHT = 16;
/** Small files cost round trips, so many go at once. Two large ones fill any link. */
const AT_ONCE = { small: 128, large: 2 };
/** Dates are whole seconds, so a file is read only once its second is safely over. */
const SETTLE_MS = 2000;

/** A tree reached by SFTP alone: whole files, confirmed by an unchanged size and date. */
export class SftpRemote implements ServerRemote {
  readonly transport = 'sftp';
  readonly isConfined = false;
  readonly computer = undefined;
  private rootPath = ROOT;

  constructor(
    protected readonly client: SftpClient,
    protected readonly path: string,
    private readonly meter: Meter,
    readonly close: () => Promise<unknown>,
  ) {}

  async check(): Promise<void> {
    await this.findRoot();
    await this.asSource(this.client.list(toBuffer(this.rootPath)));
  }

  async scan(request: ScanRequest): Promise<Scan> {
    const root = await this.findRoot();
    return this.asSource(new SftpScan(this.client, this.rootPath, request, this.meter).run(root));
  }

  hash(files: LocatedFile[]): Promise<({ hash: Hash } | Miss)[]> {
    return hashByReading(this, files);
  }

  async read(wants: Want[]): Promise<Delivery> {
    const misses = new Map<Want, Miss>();
    const download = async (want: Want): Promise<void> => {
      const miss = await this.download(want).catch(toMiss);
      if (miss) misses.set(want, miss);
      else await want.end();
    };
    const isSmall = (want: Want): boolean => lengthOf(want.ranges) <= 2 * PIECE_BYTES;
    await inParallel(wants.filter(isSmall), AT_ONCE.small, download);
    await inParallel(
      wants.filter((want) => !isSmall(want)),
      AT_ONCE.large,
      download,
    );
    return { misses, proofs: [] };
  }

  refresh(files: LocatedFile[]): Promise<(FileEntry | Miss)[]> {
    const refresh = async ({ path, entry: old }: LocatedFile): Promise<FileEntry | Miss> => {
      const entry = toEntry(old.name, await this.client.lstat(this.absolute(path)));
      if (entry?.kind !== 'file') return 'vanished';
      // Only a listing tells the whole date.
      return {
        ...entry,
        alias: old.alias,
        mtime: sameSecond(entry.mtime, old.mtime) ? old.mtime : entry.mtime,
      };
    };
    return Promise.all(files.map((file) => refresh(file).catch(toMiss)));
  }

  private async download(want: Want): Promise<Miss | undefined> {
    const { file, ranges } = want;
    const age = Date.now() - Number(wholeSeconds(file.entry.mtime)) * 1000;
    if (Math.abs(age) < SETTLE_MS) await sleep(SETTLE_MS - age);
    const handle = await this.client.open(this.absolute(file.path));
    try {
      const inFlight: { length: number; data: Promise<Buffer> }[] = [];
      const drainTo = async (count: number): Promise<boolean> => {
        for (const piece of inFlight.splice(0, Math.max(0, inFlight.length - count))) {
          const data = await piece.data;
          if (data.length < piece.length) return false;
          await want.write(data);
        }
        return true;
      };
      for (const { start, end } of ranges) {
        for (let at = start; at < end; at += PIECE_BYTES) {
          const length = Math.min(PIECE_BYTES, end - at);
          const data = this.client.read(handle, at, length);
          data.catch(() => undefined);
          inFlight.push({ length, data });
          if (!(await drainTo(PIECES_IN_FLIGHT))) return 'changed';
        }
      }
      if (!(await drainTo(0))) return 'changed';
      const after = toEntry(file.entry.name, await this.client.fstat(handle));
      const unchanged =
        after?.kind === 'file' && after.size === file.entry.size && sameSecond(after.mtime, file.entry.mtime);
      return unchanged ? undefined : 'changed';
    } finally {
      this.client.close(handle).catch(() => undefined);
    }
  }

  private async findRoot(): Promise<FolderEntry> {
    const typed = Buffer.from(this.path);
    const [real, attributes] = await this.asSource(
      Promise.all([this.client.realpath(typed), this.client.stat(typed)]),
    );
    const root = toEntry(ROOT, attributes);
    if (root?.kind !== 'folder') throw sourceError('not-a-folder', this.path);
    this.rootPath = fromBuffer(real);
    return root;
  }

  private asSource<Result>(work: Promise<Result>): Promise<Result> {
    return work.catch((error: unknown) => {
      throw sourceError(toMiss(error) === 'vanished' ? 'missing' : 'unreadable', this.path);
    });
  }

  private absolute(path: BytePath): Buffer {
    return toBuffer(join(this.rootPath, path));
  }
}
