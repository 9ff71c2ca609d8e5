// What a commit will do to `current/`, written before any of it is done.
import { createHash } from 'node:crypto';
import { chunks } from '../collections.ts';
import { disk } from '../disk/disk.ts';
import { readWhole, withFile } from '../disk/files.ts';
import { flushFolder } from '../disk/flush.ts';
import { type Hash, sha256 } from '../hash.ts';
import type { BytePath } from '../tree/names.ts';
import type { Layout } from './layout.ts';

/** Size and date. A file that no longer has them was edited after the commit was prepared. */
export type Seen = [size: number, mtimeMs: number];

export interface Touch {
  place: BytePath;
  /** Null where the disk, or a link, has none. */
  mode: number | null;
  /** Nanoseconds. */
  mtime: string;
  /** For a file. */
  seen?: Seen;
}

/** Takes one thing out of `current/`. */
export type Clearance = { place: BytePath } & (
  | { action: 'retire'; seen: Seen; hash: Hash }
  | { action: 'carry'; seen: Seen; hash: Hash; to: Touch }
  | { action: 'carry-folder'; to: BytePath; files: number }
  | { action: 'drop'; seen: Seen }
  | { action: 'set-aside' | 'remove-folder' }
);

export interface Journal {
  /** The number that the drafted record takes; null if the tree is only being mended. */
  record: number | null;
  /** The folder for this commit's local edits. */
  setAside: BytePath;
  /** Both hold children before their parents. */
  clearances: Clearance[];
  touches: Touch[];
}

const STEPS_PER_LINE = 5000;
const NEWLINE = 10;
const CHECKSUM_LENGTH = 64;

/** Lines of JSON, so that no one string need hold a million steps, and then their SHA-256. */
export function writeJournal(layout: Layout, { clearances, touches, ...header }: Journal): void {
  const draft = `${layout.journal}.new` as BytePath;
  withFile(draft, 'replace', (file) => {
    const checksum = createHash('sha256');
    const add = (part: Partial<Journal>): void => {
      const line = Buffer.from(`${JSON.stringify(part)}\n`);
      checksum.update(line);
      disk.write(file, line);
    };
    add(header);
    for (const part of chunks(clearances, STEPS_PER_LINE)) add({ clearances: part });
    for (const part of chunks(touches, STEPS_PER_LINE)) add({ touches: part });
    disk.write(file, Buffer.from(checksum.digest('hex')));
    disk.fsync(file);
  });
  disk.rename(draft, clearances.length > 0 ? layout.journal : layout.clearedJournal);
  flushFolder(layout.private);
}

export function pendingJournalPath(layout: Layout): BytePath | undefined {
  return [layout.journal, layout.clearedJournal].find((path) => disk.lstat(path));
}

/** Undefined if it is gone or damaged. */
export function readJournal(path: BytePath): Journal | undefined {
  const bytes = readWhole(path);
  const lines = bytes?.subarray(0, -CHECKSUM_LENGTH);
  if (!bytes || !lines?.length || sha256(lines) !== bytes.toString('latin1', lines.length)) return undefined;
  const parts: Partial<Journal>[] = [];
  for (let at = 0, end = lines.indexOf(NEWLINE); end >= 0; at = end + 1, end = lines.indexOf(NEWLINE, at)) {
    parts.push(JSON.parse(lines.toString('utf8', at, end)) as Partial<Journal>);
  }
  return {
    ...(parts[0] as Journal),
    clearances: parts.flatMap((part) => part.clearances ?? []),
    touches: parts.flatMap((part) => part.touches ?? []),
  };
}
