// New content waits in `staging/new`, laid out as it will be in `current/`, so that a new folder is committed by
// one rename. By the time of a commit only confirmed files are there. Everything else is in `staging/left`.
import { append, sum } from '../collections.ts';
import { disk } from '../disk/disk.ts';
import {
  leavesOf,
  listIfPresent,
  makeFolders,
  readWhole,
  removeAll,
  unlockFolder,
  withFile,
} from '../disk/files.ts';
import { mirrorMode, type Traits } from '../disk/traits.ts';
import { type Hash, sha256 } from '../hash.ts';
import type { LocatedFile } from '../tree/entry.ts';
import { type BytePath, join, nameOf, parentOf, partsOf, ROOT } from '../tree/names.ts';
import type { Layout } from './layout.ts';
import { Readings } from './readings.ts';

export interface Receipt {
  length: number;
  hash: Hash;
  /** The file is whole, and was still this version once it had been read. */
  isConfirmed?: boolean;
}

export interface Leftover {
  path: BytePath;
  size: number;
}

const RECEIPT_LINE = /([\da-f]{32}) (\d+) ([\da-f]{64})(!?)\n/g;

const versionKey = ({ path, entry }: LocatedFile): string =>
  sha256(`${entry.size} ${entry.mtime} ${path}`).slice(0, 32);

/** Moves files over whatever is in their way. Links are dropped, so that no later write can go through one. */
function salvage(from: BytePath, to: BytePath): void {
  const stats = disk.lstat(from);
  const occupant = disk.lstat(to);
  if (!stats?.isFile() && !stats?.isDirectory()) return removeAll(from);
  if (stats.isFile() || !occupant?.isDirectory()) removeAll(to);
  if (stats.isFile()) return disk.rename(from, to);
  if (!occupant?.isDirectory()) disk.mkdir(to);
  unlockFolder(from, stats.mode);
  for (const name of disk.list(from)) salvage(join(from, name), join(to, name));
  disk.rmdir(from);
}

export class Staging {
  /** Of the files that what is staged will replace. */
  readonly readings = new Readings();
  /** The folders made since the last commit. */
  private readonly folders = new Set<BytePath>();
  private hasLeftovers: boolean;
  private receipts: Map<string, Receipt[]> | undefined;

  /** Only with no journal pending: that would own what is staged. */
  constructor(private readonly layout: Layout) {
    makeFolders(layout.private, nameOf(layout.staging));
    if (listIfPresent(layout.staged).length > 0) salvage(layout.staged, layout.leftovers);
    this.hasLeftovers = disk.lstat(layout.leftovers) !== undefined;
  }

  makeFolder(place: BytePath): void {
    if (this.folders.has(place)) return;
    if (place === ROOT) makeFolders(this.layout.staging, nameOf(this.layout.staged));
    else {
      this.makeFolder(parentOf(place));
      disk.mkdir(join(this.layout.staged, place));
    }
    this.folders.add(place);
  }

  /** Where to write the file for a place. */
  pathFor(place: BytePath): BytePath {
    this.makeFolder(parentOf(place));
    return join(this.layout.staged, place);
  }

  /** Gives a confirmed file its mode and date. */
  seal({ place, entry }: LocatedFile, traits: Traits): void {
    const path = join(this.layout.staged, place);
    if (traits.modes) disk.chmod(path, mirrorMode(entry));
    disk.setTime(path, entry.mtime);
  }

  /** What an earlier attempt left for a place. It may be of any version, or cut short. */
  leftover(place: BytePath): Leftover | undefined {
    const path = join(this.layout.leftovers, place);
    const stats = this.hasLeftovers ? disk.lstat(path) : undefined;
    return stats?.isFile() ? { path, size: stats.size } : undefined;
  }

  leftoverBytes(): number {
    return sum(leavesOf(this.layout.leftovers), (file) => file.size);
  }

  /** Takes an unconfirmed file out of the commit, and keeps it for the next attempt. */
  withdraw(place: BytePath): void {
    const staged = join(this.layout.staged, place);
    if (!disk.lstat(staged)) return;
    let folder = makeFolders(this.layout.staging, nameOf(this.layout.leftovers));
    for (const name of partsOf(parentOf(place))) {
      folder = join(folder, name);
      if (disk.lstat(folder)?.isDirectory()) continue;
      removeAll(folder);
      disk.mkdir(folder);
    }
    salvage(staged, join(this.layout.leftovers, place));
    this.hasLeftovers = true;
  }

  /** Drops folders that were made only for files that then failed, and returns the paths of the others. */
  keepFolders(wanted: Set<BytePath>): BytePath[] {
    for (const place of this.folders)
      if (place !== ROOT && !wanted.has(place)) removeAll(join(this.layout.staged, place));
    const kept = [...this.folders].map((place) => join(this.layout.staged, place));
    this.folders.clear();
    return [this.layout.staging, ...kept];
  }

  /** Where the server cannot hash, this is how a later run knows which version a leftover is, and that it is intact. */
  addReceipt(file: LocatedFile, { length, hash, isConfirmed }: Receipt): void {
    const line = Buffer.from(`${versionKey(file)} ${length} ${hash}${isConfirmed ? '!' : ''}\n`);
    withFile(this.layout.receipts, 'append', (log) => disk.write(log, line));
  }

  /** The latest that a leftover of this size can still honour: a power cut or a full disk may have shortened it. */
  receiptFor(file: LocatedFile, size: number): Receipt | undefined {
    if (!this.receipts) {
      const text = readWhole(this.layout.receipts)?.toString('latin1') ?? '';
      this.receipts = new Map();
      for (const [, key = '', length, hash = '', mark] of text.matchAll(RECEIPT_LINE)) {
        append(this.receipts, key, { length: Number(length), hash, isConfirmed: mark === '!' });
      }
    }
    return this.receipts.get(versionKey(file))?.findLast(({ length }) => length <= size);
  }

  /** The content of this version, if an earlier attempt confirmed it. */
  confirmedHash(file: LocatedFile): Hash | undefined {
    const receipt = this.hasLeftovers ? this.receiptFor(file, file.entry.size) : undefined;
    return receipt?.isConfirmed ? receipt.hash : undefined;
  }

  discardLeftovers(): void {
    removeAll(this.layout.leftovers);
    removeAll(this.layout.receipts);
    this.hasLeftovers = false;
  }
}
