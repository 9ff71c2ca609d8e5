// What a commit will do to `current/`, written before any of it is done.
import { createHash } from 'node:crypto';
import { z } from 'zod';
import { chunks } from '../collections.ts';
import { disk } from '../disk/disk.ts';
import { readWhole, withFile } from '../disk/files.ts';
import { flushFolder } from '../disk/flush.ts';
import { type Hash, sha256 } from '../hash.ts';
import { type BytePath, isPlainName, partsOf } from '../tree/names.ts';
import { parseObject } from './json-pieces.ts';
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

/** A checksum says nothing of who wrote it, and a mirror may have come from anywhere: no place may leave the tree. */
function journalSchema(): z.ZodType {
  const place = z.string().refine((path) => partsOf(path as BytePath).every(isPlainName));
  const seen = z.tuple([z.number(), z.number()]);
  const hash = z.hash('sha256');
  const mode = z.int().min(0).max(0o7777).nullable();
  const touch = z.object({ place, mode, mtime: z.string().regex(/^-?\d{1,30}$/), seen: seen.optional() });
  const clearance = z.discriminatedUnion('action', [
    z.object({ place, action: z.literal('retire'), seen, hash }),
    z.object({ place, action: z.literal('carry'), seen, hash, to: touch }),
    z.object({ place, action: z.literal('carry-folder'), to: place, files: z.int() }),
    z.object({ place, action: z.literal('drop'), seen }),
    z.object({ place, action: z.enum(['set-aside', 'remove-folder']) }),
  ]);
  return z.object({
    record: z.int().positive().nullable(),
    setAside: z.string().refine(isPlainName),
    clearances: z.array(clearance),
    touches: z.array(touch),
  });
}

/** Undefined if it is gone or damaged. */
export function readJournal(path: BytePath): Journal | undefined {
  const bytes = readWhole(path);
  const lines = bytes?.subarray(0, -CHECKSUM_LENGTH);
  if (!bytes || !lines?.length || sha256(lines) !== bytes.toString('latin1', lines.length)) return undefined;
  const parts: Partial<Journal>[] = [];
  for (let at = 0, end = lines.indexOf(NEWLINE); end >= 0; at = end + 1, end = lines.indexOf(NEWLINE, at)) {
    const part = parseObject(lines.toString('utf8', at, end));
    if (!part) return undefined;
    parts.push(part);
  }
  const journal = {
    ...(parts[0] as Journal),
    clearances: parts.flatMap((part) => part.clearances ?? []),
    touches: parts.flatMap((part) => part.touches ?? []),
  };
  return journalSchema().safeParse(journal).success ? journal : undefined;
}
