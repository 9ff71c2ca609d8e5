import type { Hash } from '../hash.ts';
import type { BytePath } from './names.ts';

/** Names one version of a folder, and everything beneath it. */
export interface TreeRef {
  id: Hash;
  /** A digest of names, kinds, sizes, times, modes, owners and link targets. A copied folder keeps it. */
  shape: string;
  /** A digest of the shape and of every file's stamp. A moved folder keeps it. */
  stamp: string;
  /** Regular files, and their size. */
  files: number;
  bytes: number;
}

interface Attributes {
  name: BytePath;
  /** The name on the mirror's disk, where that disk cannot hold the true one. */
  alias?: BytePath | undefined;
  /** Permissions with the set-id and sticky bits. */
  mode: number;
  uid: number;
  gid: number;
  /** Nanoseconds since 1970. */
  mtime: bigint;
}

export interface FileEntry extends Attributes {
  kind: 'file';
  size: number;
  /** Shared by the hard links of one file; 0 if it has one name. */
  linkGroup: number;
  /** Changes with the server's inode and change time, so it shows an edit that put size and date back. */
  stamp: number;
  /** Always known in a snapshot. In a scan, known only for a file that is provably unchanged. */
  hash: Hash | undefined;
}

export interface LinkEntry extends Attributes {
  kind: 'link';
  target: BytePath;
}

export interface FolderEntry extends Attributes {
  kind: 'folder';
  tree: TreeRef;
}

export type Entry = FileEntry | LinkEntry | FolderEntry;

export interface Located<Kind extends Entry = Entry> {
  path: BytePath;
  /** Where it lies under `current/`: the path, spelled with aliases. */
  place: BytePath;
  entry: Kind;
}

export type LocatedFile = Located<FileEntry>;

export const NANOSECONDS = 1_000_000_000n;

/** Rounds down, so that the nanoseconds of a time before 1970 still count forwards. */
export function wholeSeconds(time: bigint): bigint {
  return (time < 0n ? time - NANOSECONDS + 1n : time) / NANOSECONDS;
}

export function isFile(item: Located | undefined): item is LocatedFile {
  return item?.entry.kind === 'file';
}

export function isFolder(item: Located | undefined): item is Located<FolderEntry> {
  return item?.entry.kind === 'folder';
}

export function hashOf(file: FileEntry): Hash {
  if (file.hash === undefined) throw new Error('a file has no recorded hash');
  return file.hash;
}

/** Whether a snapshot could tell the two apart, leaving aside what a folder holds. */
export function sameEntry(a: Entry, b: Entry): boolean {
  if (a.mode !== b.mode || a.uid !== b.uid || a.gid !== b.gid || a.mtime !== b.mtime) return false;
  if (a.kind === 'file') {
    return b.kind === 'file' && a.size === b.size && a.hash === b.hash && a.linkGroup === b.linkGroup;
  }
  return a.kind === 'link' ? b.kind === 'link' && a.target === b.target : b.kind === 'folder';
}
