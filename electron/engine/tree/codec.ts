// The bytes of one folder's listing. `helper.py` writes the same records and computes the same digests.
import { createHash } from 'node:crypto';
import { LifeboatError } from '#shared/errors.ts';
import { ByteReader, ByteWriter } from '../bytes.ts';
import { HASH_BYTES, sha256 } from '../hash.ts';
import { type Entry, type FolderEntry, NANOSECONDS, type TreeRef, wholeSeconds } from './entry.ts';
import { type BytePath, ROOT } from './names.ts';

export const DIGEST_BYTES = 16;
const RECORD_BYTES = 41;
const KIND_CODES = { file: 0, folder: 1, link: 2 } as const;
const HAS_HASH = 1;
const HAS_ALIAS = 2;

/** Stands in a folder's entry until its tree is known. */
export const NO_TREE: TreeRef = { id: '', shape: '', stamp: '', files: 0, bytes: 0 };

function writeWide(buffer: Buffer, value: number, at: number): void {
  const high = Math.floor(value / 2 ** 32);
  buffer.writeUInt32LE(value - high * 2 ** 32, at);
  buffer.writeInt32LE(high, at + 4);
}

function readWide(buffer: Buffer, at: number): number {
  return buffer.readUInt32LE(at) + buffer.readInt32LE(at + 4) * 2 ** 32;
}

function writeRecord(out: ByteWriter, entry: Entry): void {
  const at = out.reserve(RECORD_BYTES);
  const { buffer } = out;
  const seconds = wholeSeconds(entry.mtime);
  buffer[at] = KIND_CODES[entry.kind];
  buffer.writeUInt16LE(entry.mode, at + 1);
  buffer.writeUInt32LE(entry.uid, at + 3);
  buffer.writeUInt32LE(entry.gid, at + 7);
  writeWide(buffer, entry.kind === 'file' ? entry.linkGroup : 0, at + 11);
  buffer.writeBigInt64LE(seconds, at + 19);
  buffer.writeUInt32LE(Number(entry.mtime - seconds * NANOSECONDS), at + 27);
  buffer.writeUInt16LE(entry.name.length, at + 31);
  const size = entry.kind === 'file' ? entry.size : entry.kind === 'link' ? entry.target.length : 0;
  writeWide(buffer, size, at + 33);
  out.text(entry.name, 'latin1');
  if (entry.kind === 'link') out.text(entry.target, 'latin1');
}

/** A file comes back with no stamp or hash, and a folder with no tree. */
export function readRecord(input: ByteReader): Entry {
  const at = input.skip(RECORD_BYTES);
  const { buffer } = input;
  const mode = buffer.readUInt16LE(at + 1) & 0o7777;
  const uid = buffer.readUInt32LE(at + 3);
  const gid = buffer.readUInt32LE(at + 7);
  const mtime = buffer.readBigInt64LE(at + 19) * NANOSECONDS + BigInt(buffer.readUInt32LE(at + 27) % 1e9);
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
  return hash.digest().toString('hex', 0, DIGEST_BYTES);
}

function ownParts(entries: Entry[]): { records: Buffer; stamps: Buffer } {
  const records = new ByteWriter();
  const stamps = new ByteWriter();
  for (const entry of entries) {
    writeRecord(records, entry);
    if (entry.kind === 'file') stamps.u32(entry.stamp);
  }
  return { records: records.view(), stamps: stamps.view() };
}

/** Covers a folder's own entries, and nothing beneath its subfolders. */
export function ownDigest(entries: Entry[]): string {
  const { records, stamps } = ownParts(entries);
  return digest(records, stamps);
}

/** `entries` must be in name order. */
export function encodeTree(entries: Entry[]): { ref: TreeRef; body: Buffer } {
  const { records, stamps } = ownParts(entries);
  const extras = new ByteWriter();
  const children = { shapes: '', stamps: '' };
  let files = 0;
  let bytes = 0;
  for (const entry of entries) {
    const hash = entry.kind === 'file' ? entry.hash : undefined;
    extras.u8((hash ? HAS_HASH : 0) | (entry.alias ? HAS_ALIAS : 0));
    if (entry.alias) extras.varint(entry.alias.length).text(entry.alias, 'latin1');
    if (entry.kind === 'file') {
      extras.u32(entry.stamp).text(hash ?? '', 'hex');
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
  const shape = digest(records, Buffer.from(children.shapes, 'hex'));
  const stamp = digest(Buffer.from(shape, 'hex'), stamps, Buffer.from(children.stamps, 'hex'));
  const header = new ByteWriter().text(shape + stamp, 'hex').u32(records.length);
  const body = Buffer.concat([header.view(), records, extras.view()]);
  return { ref: { id: sha256(body), shape, stamp, files, bytes }, body };
}

const malformedTree = (what: string): Error =>
  new LifeboatError('store-damaged', `The catalog holds ${what}.`);

export function digestsOf(body: Buffer): { shape: Buffer; stamp: Buffer } {
  return { shape: body.subarray(0, DIGEST_BYTES), stamp: body.subarray(DIGEST_BYTES, 2 * DIGEST_BYTES) };
}

export function decodeTree(body: Buffer): Entry[] {
  const extras = new ByteReader(body, malformedTree);
  extras.skip(2 * DIGEST_BYTES);
  const records = new ByteReader(extras.bytes(extras.u32()), malformedTree);
  const entries: Entry[] = [];
  while (!records.done) {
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
    entries.push(entry);
  }
  return entries;
}

export const EMPTY_TREE = encodeTree([]).ref;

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
