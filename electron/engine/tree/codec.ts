// The bytes of one folder's listing. `helper.py` writes the same records and computes the same digests.
import { createHash } from 'node:crypto';
import { LifeboatError } from '#shared/errors.ts';
import { ByteReader, ByteWriter } from '../bytes.ts';
import { HASH_BYTES, sha256 } from '../hash.ts';
import { type Entry, type FolderEntry, NANOSECONDS, type TreeRef, wholeSeconds } from './entry.ts';
import { type BytePath, isPlainName, ROOT } from './names.ts';

export const DIGEST_BYTES = 16;
const RECORD_BYTES = 41;
const USUAL_RECORD_BYTES = RECORD_BYTES + 32;
const USUAL_ENTRIES = 32;
const STAMP_BYTES = 4;
const HEADER_BYTES = 2 * DIGEST_BYTES + 4;
const KIND_CODES = { file: 0, folder: 1, link: 2 } as const;
const HAS_HASH = 1;
const HAS_ALIAS = 2;

/** Stands in a folder's entry until its tree is known. */
export const NO_TREE: TreeRef = { id: '', shape: '', stamp: '', files: 0, bytes: 0 };

/** Converts between a bigint and its halves, several times faster than a Buffer does. */
const WIDE = new DataView(new ArrayBuffer(8));

function writeWide(buffer: Buffer, value: number, at: number): void {
  const high = Math.floor(value / 2 ** 32);
  buffer.writeUInt32LE(value - high * 2 ** 32, at);
  buffer.writeInt32LE(high, at + 4);
}

function readWide(buffer: Buffer, at: number): number {
  return buffer.readUInt32LE(at) + buffer.readInt32LE(at + 4) * 2 ** 32;
}

export function writeRecord(out: ByteWriter, entry: Entry): void {
  const at = out.reserve(RECORD_BYTES);
  const { buffer } = out;
  const seconds = wholeSeconds(entry.mtime);
  buffer[at] = KIND_CODES[entry.kind];
  buffer.writeUInt16LE(entry.mode, at + 1);
  buffer.writeUInt32LE(entry.uid, at + 3);
  buffer.writeUInt32LE(entry.gid, at + 7);
  writeWide(buffer, entry.kind === 'file' ? entry.linkGroup : 0, at + 11);
  WIDE.setBigInt64(0, seconds, true);
  buffer.writeInt32LE(WIDE.getInt32(0, true), at + 19);
  buffer.writeInt32LE(WIDE.getInt32(4, true), at + 23);
  buffer.writeUInt32LE(Number(entry.mtime - seconds * NANOSECONDS), at + 27);
  buffer.writeUInt16LE(entry.name.length, at + 31);
  const size = entry.kind === 'file' ? entry.size : entry.kind === 'link' ? entry.target.length : 0;
  writeWide(buffer, size, at + 33);
  out.text(entry.name, 'latin1');
  if (entry.kind === 'link') out.text(entry.target, 'latin1');
}

function readTime(buffer: Buffer, at: number): bigint {
  WIDE.setInt32(0, buffer.readInt32LE(at), true);
  WIDE.setInt32(4, buffer.readInt32LE(at + 4), true);
  return WIDE.getBigInt64(0, true) * NANOSECONDS + BigInt(buffer.readUInt32LE(at + 8) % 1e9);
}

/** A file comes back with no stamp or hash, and a folder with no tree. */
export function readRecord(input: ByteReader): Entry {
  const at = input.skip(RECORD_BYTES);
  const { buffer } = input;
  const mode = buffer.readUInt16LE(at + 1) & 0o7777;
  const uid = buffer.readUInt32LE(at + 3);
  const gid = buffer.readUInt32LE(at + 7);
  const mtime = readTime(buffer, at + 19);
  const name = input.text(buffer.readUInt16LE(at + 31), 'latin1') as BytePath;
  const size = readWide(buffer, at + 33);
  const linkGroup = readWide(buffer, at + 11);
  if (size < 0 || !Number.isSafeInteger(size) || !Number.isSafeInteger(linkGroup)) {
    throw input.malformed('an impossible size');
  }
  switch (buffer[at]) {
    case KIND_CODES.file:
      return { kind: 'file', name, mode, uid, gid, mtime, size, linkGroup, stamp: 0, hash: undefined };
    case KIND_CODES.folder:
      return { kind: 'folder', name, mode, uid, gid, mtime, tree: NO_TREE };
    case KIND_CODES.link:
      return { kind: 'link', name, mode, uid, gid, mtime, target: input.text(size, 'latin1') as BytePath };
    default:
      throw input.malformed('an unknown kind of file');
  }
}

function digest(...parts: Buffer[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(part);
  return hash.digest('hex').slice(0, 2 * DIGEST_BYTES);
}

class OwnParts {
  readonly records: ByteWriter;
  readonly stamps: ByteWriter;

  constructor(expected: number) {
    this.records = new ByteWriter(expected * USUAL_RECORD_BYTES);
    this.stamps = new ByteWriter(expected * STAMP_BYTES);
  }

  add(entry: Entry): void {
    writeRecord(this.records, entry);
    if (entry.kind === 'file') this.stamps.u32(entry.stamp);
  }
}

/** Covers a folder's own entries, and nothing beneath its subfolders. */
export function ownDigest(entries: Entry[]): string {
  const own = new OwnParts(entries.length);
  for (const entry of entries) own.add(entry);
  return digest(own.records.view(), own.stamps.view());
}

/** `entries` must be in name order. They are gone through once, and none is kept. */
export function encodeTree(entries: Iterable<Entry>): { ref: TreeRef; body: Buffer } {
  const expected = Array.isArray(entries) ? entries.length : USUAL_ENTRIES;
  const own = new OwnParts(expected);
  const extras = new ByteWriter(expected * (1 + STAMP_BYTES + HASH_BYTES));
  const children = { shapes: '', stamps: '' };
  let files = 0;
  let bytes = 0;
  for (const entry of entries) {
    own.add(entry);
    const hash = entry.kind === 'file' ? entry.hash : undefined;
    extras.u8((hash ? HAS_HASH : 0) | (entry.alias ? HAS_ALIAS : 0));
    if (entry.alias) extras.varint(entry.alias.length).text(entry.alias, 'latin1');
    if (entry.kind === 'file') {
      extras.u32(entry.stamp);
      if (hash) extras.text(hash, 'hex');
      files += 1;
      bytes += entry.size;
    } else if (entry.kind === 'folder') {
      const { tree } = entry;
      extras.text(tree.id + tree.shape + tree.stamp, 'hex');
      extras.varint(tree.files).varint(tree.bytes);
      children.shapes += tree.shape;
      children.stamps += tree.stamp;
      files += tree.files;
      bytes += tree.bytes;
    }
  }
  const [records, stamps] = [own.records.view(), own.stamps.view()];
  const shape = digest(records, Buffer.from(children.shapes, 'hex'));
  const stamp = digest(Buffer.from(shape, 'hex'), stamps, Buffer.from(children.stamps, 'hex'));
  // Not from Node's pool: a draft that is kept would keep all the scraps around it.
  const body = Buffer.allocUnsafeSlow(HEADER_BYTES + records.length + extras.length);
  body.write(shape + stamp, 'hex');
  body.writeUInt32LE(records.length, 2 * DIGEST_BYTES);
  body.set(records, HEADER_BYTES);
  body.set(extras.view(), HEADER_BYTES + records.length);
  return { ref: { id: sha256(body), shape, stamp, files, bytes }, body };
}

const malformedTree = (what: string): Error =>
  new LifeboatError('store-damaged', `The catalog holds ${what}.`);

/** A mirror may have come from anywhere, so its listings are no more trusted than a server's. Only a root has no name. */
function isPossible(entry: Entry): boolean {
  if (entry.alias !== undefined && !isPlainName(entry.alias)) return false;
  if (entry.kind === 'link' && entry.target.includes('\0')) return false;
  return isPlainName(entry.name) || (entry.name === ROOT && entry.kind === 'folder');
}

export function digestsOf(body: Buffer): { shape: Buffer; stamp: Buffer } {
  return { shape: body.subarray(0, DIGEST_BYTES), stamp: body.subarray(DIGEST_BYTES, 2 * DIGEST_BYTES) };
}

function sameAhead(a: ByteReader, b: ByteReader, length: number): boolean {
  const { buffer: left, offset: from } = a;
  const { buffer: right, offset: to } = b;
  for (let at = 0; at < length; at++) if (left[from + at] !== right[to + at]) return false;
  return true;
}

/** Steps through an encoded folder. Making an entry is most of the cost, so files can be passed over as bytes. */
export class TreeCursor {
  private readonly records: ByteReader;
  private readonly extras: ByteReader;

  constructor(body: Buffer) {
    this.extras = new ByteReader(body, malformedTree);
    this.extras.skip(2 * DIGEST_BYTES);
    this.records = new ByteReader(this.extras.bytes(this.extras.u32()), malformedTree);
  }

  /** Undefined at the end. */
  next(): Entry | undefined {
    const { records, extras } = this;
    if (records.done) return undefined;
    const entry = readRecord(records);
    const flags = extras.u8();
    if (flags & HAS_ALIAS) entry.alias = extras.text(extras.varint(), 'latin1') as BytePath;
    if (entry.kind === 'file') {
      entry.stamp = extras.u32();
      if (flags & HAS_HASH) entry.hash = extras.text(HASH_BYTES, 'hex');
    } else if (entry.kind === 'folder') {
      entry.tree = {
        id: extras.text(HASH_BYTES, 'hex'),
        shape: extras.text(DIGEST_BYTES, 'hex'),
        stamp: extras.text(DIGEST_BYTES, 'hex'),
        files: extras.varint(),
        bytes: extras.varint(),
      };
    }
    if (!isPossible(entry)) throw malformedTree('an impossible name');
    return entry;
  }

  /** Passes over files, up to one whose size is `wanted`. It may stop sooner. */
  skipFiles(wanted: (size: number) => boolean): void {
    const { records } = this;
    while (this.atPlainFile && !wanted(readWide(records.buffer, records.offset + 33))) this.skipFile();
  }

  /** Passes over files for as long as `passes` says so, showing it only what an `lstat` could confirm. It may stop sooner. */
  skipFilesIf(passes: (name: BytePath, size: number, mode: number, mtimeMs: number) => boolean): void {
    const { buffer } = this.records;
    for (; this.atPlainFile; this.skipFile()) {
      const at = this.records.offset;
      const name = buffer.toString('latin1', at + RECORD_BYTES, at + this.recordBytes) as BytePath;
      const mtimeMs = readWide(buffer, at + 19) * 1e3 + buffer.readUInt32LE(at + 27) / 1e6;
      if (!isPlainName(name)) return;
      if (!passes(name, readWide(buffer, at + 33), buffer.readUInt16LE(at + 1), mtimeMs)) return;
    }
  }

  /** Takes both cursors past files that are alike to the last byte. It may stop sooner. */
  skipFilesSharedWith(other: TreeCursor): void {
    while (
      this.atPlainFile &&
      sameAhead(this.records, other.records, this.recordBytes) &&
      sameAhead(this.extras, other.extras, this.extraBytes)
    ) {
      this.skipFile();
      other.skipFile();
    }
  }

  /** Whether a file with no alias comes next. */
  private get atPlainFile(): boolean {
    const { records, extras } = this;
    return (
      records.offset + RECORD_BYTES <= records.buffer.length &&
      records.buffer[records.offset] === KIND_CODES.file &&
      (extras.buffer[extras.offset] ?? HAS_ALIAS) < HAS_ALIAS
    );
  }

  private get recordBytes(): number {
    return RECORD_BYTES + this.records.buffer.readUInt16LE(this.records.offset + 31);
  }

  private get extraBytes(): number {
    return 1 + STAMP_BYTES + (this.extras.buffer[this.extras.offset] === HAS_HASH ? HASH_BYTES : 0);
  }

  private skipFile(): void {
    this.records.skip(this.recordBytes);
    this.extras.skip(this.extraBytes);
  }
}

export function decodeTree(body: Buffer): Entry[] {
  const cursor = new TreeCursor(body);
  const entries: Entry[] = [];
  for (let entry = cursor.next(); entry; entry = cursor.next()) entries.push(entry);
  return entries;
}

/** The trees of a folder's subfolders. */
export function subtreesOf(body: Buffer): TreeRef[] {
  const cursor = new TreeCursor(body);
  const trees: TreeRef[] = [];
  for (;;) {
    cursor.skipFiles(() => false);
    const entry = cursor.next();
    if (!entry) return trees;
    if (entry.kind === 'folder') trees.push(entry.tree);
  }
}

export const { ref: EMPTY_TREE, body: EMPTY_BODY } = encodeTree([]);

/** The root of a mirror that has no snapshot. */
export const EMPTY_ROOT: FolderEntry = {
  kind: 'folder',
  name: ROOT,
  mode: 0o700,
  uid: 0,
  gid: 0,
  mtime: 0n,
  tree: EMPTY_TREE,
};
