// Lists the server's tree with the help of a copy made some other way. Such a copy seldom has the server's owners
// and may not have its dates, so a folder's files are taken as columns, and only the columns that differ are sent.
// The result is a guess, which the tree's digests then check.
import { crc32 } from 'node:zlib';
import { ByteReader, ByteWriter } from '../../bytes.ts';
import { chunks } from '../../collections.ts';
import { readRecord } from '../../tree/codec.ts';
import { type Entry, type FileEntry, type FolderEntry, NANOSECONDS } from '../../tree/entry.ts';
import { type TreeRef, wholeSeconds } from '../../tree/entry.ts';
import { byName, type BytePath, join, ROOT } from '../../tree/names.ts';
import { ListingGate, treeOf } from '../listing.ts';
import { mindMemory } from '../memory.ts';
import { MAX_FOLDER_ENTRIES, protocolError, type ScanRequest } from '../remote.ts';
import { MAX_LISTING_BYTES } from './descent.ts';
import type { Session } from './session.ts';

const FILES_PER_REQUEST = 50_000;
const NAMES = 1;
const SECONDS = 2;
const FRACTIONS = 4;
const OWNERS = 8;
const STAMPS = 16;

export type Likened = Pick<FileEntry, 'name' | 'size' | 'mtime'>;

export interface Likeness {
  /** The files, in name order, of a folder with this `outlineOf`: the one at `path`, or else any. */
  filesLike(path: BytePath, outline: number): Likened[] | undefined;
}

interface Sketched {
  path: BytePath;
  /** Receives the tree. */
  entry: Pick<FolderEntry, 'tree'>;
  known: TreeRef | undefined;
  others: Entry[];
  count: number;
  sums: { outline: number; seconds: number; fractions: number };
}

function checksum(files: Likened[], write: (out: ByteWriter, file: Likened) => void): number {
  const out = new ByteWriter();
  for (const file of files) write(out, file);
  return crc32(out.view());
}

function writeWide(out: ByteWriter, value: bigint): void {
  const at = out.reserve(8);
  out.buffer.writeBigInt64LE(value, at);
}

const readWide = (input: ByteReader): bigint => input.buffer.readBigInt64LE(input.skip(8));
const readShort = (input: ByteReader): number => input.buffer.readUInt16LE(input.skip(2));
const fractionOf = (time: bigint): bigint => time - wholeSeconds(time) * NANOSECONDS;

function readSize(input: ByteReader): number {
  const size = Number(readWide(input));
  if (size < 0 || !Number.isSafeInteger(size)) throw protocolError('an impossible size');
  return size;
}

/** A checksum of the names and sizes of a folder's files. */
export function outlineOf(files: Likened[]): number {
  return checksum(files, (out, { name, size }) => {
    writeWide(out.u8(name.length & 255).u8(name.length >> 8), BigInt(size));
    out.text(name, 'latin1');
  });
}

/** Parents first, as the helper numbers them. */
function readSketch(answer: ByteReader, request: ScanRequest, root: Sketched['entry']): Sketched[] {
  const gate = new ListingGate(request);
  const folders: Sketched[] = [];
  function read(path: BytePath, entry: Sketched['entry'], known: TreeRef | undefined): void {
    const records = new ByteReader(answer.bytes(answer.u32()), protocolError);
    const others: Entry[] = [];
    while (!records.done && others.length <= MAX_FOLDER_ENTRIES) {
      mindMemory();
      others.push(readRecord(records));
    }
    gate.check(path, others);
    const count = answer.u32();
    if (count > MAX_FOLDER_ENTRIES) throw protocolError('a folder of over a million entries');
    const sums = { outline: answer.u32(), seconds: answer.u32(), fractions: answer.u32() };
    folders.push({ path, entry, known, others, count, sums });
    const before = gate.entriesOf(known);
    for (const child of others)
      if (child.kind === 'folder') read(join(path, child.name), child, treeOf(before.get(child.name)));
  }
  read(ROOT, root, request.known.tree);
  return folders;
}

/** What the copy says of a folder's files, and the columns that it cannot supply. */
function compare({ path, count, sums }: Sketched, likeness: Likeness): { files: Likened[]; asks: number } {
  const files = likeness.filesLike(path, sums.outline);
  if (files?.length !== count) return { files: [], asks: NAMES | SECONDS | FRACTIONS | OWNERS | STAMPS };
  const seconds = checksum(files, (out, { mtime }) => writeWide(out, wholeSeconds(mtime)));
  const fractions = checksum(files, (out, { mtime }) => out.u32(Number(fractionOf(mtime))));
  const dates = (seconds === sums.seconds ? 0 : SECONDS) | (fractions === sums.fractions ? 0 : FRACTIONS);
  return { files, asks: dates | OWNERS | STAMPS };
}

const asEntry = ({ name, size, mtime }: Likened): FileEntry => ({
  ...{ kind: 'file', name, mode: 0, uid: 0, gid: 0 },
  ...{ mtime, size, linkGroup: 0, stamp: 0, hash: undefined },
});

/** The files of each of a run of folders, of which the first has the number `first`. */
async function askColumns(
  session: Session,
  first: number,
  folders: Sketched[],
  likeness: Likeness,
): Promise<FileEntry[][]> {
  const compared = folders.map((folder) => ({ count: folder.count, ...compare(folder, likeness) }));
  const request = new ByteWriter().varint(first).bytes(Uint8Array.from(compared, ({ asks }) => asks));
  const answer = await session.ask('columns', request.view(), MAX_LISTING_BYTES);
  const readName = (): Likened => {
    mindMemory();
    const [length, size] = [readShort(answer), readSize(answer)];
    return { name: answer.text(length, 'latin1') as BytePath, size, mtime: 0n };
  };
  const listed = compared.map(({ count, files, asks }) => ({
    asks,
    files: (asks & NAMES ? Array.from({ length: count }, readName) : files).map(asEntry),
  }));
  const column = (which: number, read: (file: FileEntry) => unknown): void => {
    for (const { asks, files } of listed) if (asks & which) files.forEach(read);
  };
  column(SECONDS, (file) => (file.mtime = readWide(answer) * NANOSECONDS + fractionOf(file.mtime)));
  column(FRACTIONS, (file) => (file.mtime += BigInt(answer.u32() % 1e9) - fractionOf(file.mtime)));
  column(OWNERS, (file) => {
    file.mode = readShort(answer) & 0o7777;
    file.uid = answer.u32();
    file.gid = answer.u32();
    file.linkGroup = readSize(answer);
  });
  column(STAMPS, (file) => (file.stamp = answer.u32()));
  return listed.map(({ files }) => files);
}

export async function guessFromSketch(
  session: Session,
  request: ScanRequest,
  likeness: Likeness,
): Promise<TreeRef> {
  const root = { tree: request.known.tree };
  const folders = readSketch(await session.ask('sketch', Buffer.alloc(0), MAX_LISTING_BYTES), request, root);
  const gate = new ListingGate(request);
  let first = folders.length;
  // Backwards, so that a folder is written after everything beneath it.
  for (const run of [...chunks(folders, FILES_PER_REQUEST, ({ count }) => 1 + count)].reverse()) {
    first -= run.length;
    const files = await askColumns(session, first, run, likeness);
    for (const { path, entry, known, others } of run.reverse()) {
      const entries = others.concat(files.pop() ?? []).sort(byName);
      gate.check(path, entries);
      entry.tree = gate.write(entries, gate.entriesOf(known));
    }
  }
  return root.tree;
}
