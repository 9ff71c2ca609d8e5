import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import type { Question, Range } from '../delta/blocks.ts';
import type { Hash } from '../hash.ts';
import { EMPTY_ROOT } from '../tree/codec.ts';
import type { FileEntry, FolderEntry, LocatedFile } from '../tree/entry.ts';
import type { BytePath } from '../tree/names.ts';
import type { Patterns } from '../tree/patterns.ts';
import type { Drafts } from '../tree/trees.ts';
import type { Likeness } from './helper/sketch.ts';

export const MAX_DEPTH = 200;
export const MAX_FOLDER_ENTRIES = 1_000_000;
export const MAX_TREE_ENTRIES = 20_000_000;
export const MAX_NAME_BYTES = 255;
export const MAX_UNREAD = 100_000;
/** Special files are only pointed out, so a few examples do. */
export const MAX_SPECIALS = 100;

export interface ScanRequest {
  /** Where the scanned folders are written. */
  trees: Drafts;
  /** The tree as last mirrored: only what differs from it need cross the wire. */
  known: FolderEntry;
  /** The `clock` of the scan that `known` came from. It is a hint; a wrong one only costs bytes. */
  since: string | undefined;
  excludes: Patterns;
  /** Longer paths would not fit the local disk. */
  maxPathBytes: number;
  /** A copy made some other way, whose listing need not be sent again. */
  likeness?: Likeness | undefined;
}

/** Linux's PATH_MAX. */
export const MAX_PATH_BYTES = 4096;

/** For a look at a tree of which nothing is known, and which is bound for no local disk. */
export function firstScan(trees: Drafts, excludes: Patterns): ScanRequest {
  return { trees, known: EMPTY_ROOT, since: undefined, excludes, maxPathBytes: MAX_PATH_BYTES };
}

export interface Scan {
  root: FolderEntry;
  /** The source folder's absolute path on the server. */
  rootPath: BytePath;
  clock: string | undefined;
  /** Identifies the disks that are mounted at and under the root. */
  volumes: string | undefined;
  /** How many of the tree's bytes are holes in sparse files, if the server can tell. */
  holes: number | undefined;
  users: Record<string, string>;
  groups: Record<string, string>;
  /** A folder that could not be listed is in the tree, empty; anything else here is not in it. */
  unread: { path: BytePath; cause: 'unreadable' | 'too-deep' }[];
  specials: BytePath[];
}

/** Why a scanned file was not read: `changed` means that it is no longer the version that was scanned. */
export type Miss = 'vanished' | 'unreadable' | 'changed';

export interface Want {
  file: LocatedFile;
  /** In order, and not overlapping. */
  ranges: Range[];
  /** Gets the bytes of `ranges`, in order and never more. */
  write(data: Buffer): Promise<void> | void;
  /** Called once the last of them has been written. A file that is missed may or may not get this call. */
  end(): Promise<void> | void;
}

/** The hash of the whole content of some files, as `hashOfHashes` makes it. */
export interface Proof {
  wants: Want[];
  hash: Hash;
}

export interface Delivery {
  misses: Map<Want, Miss>;
  /** Every want that was not missed is in one, if the server can compute and was asked to. */
  proofs: Proof[];
}

/** What only a server that runs the helper can do: work on content without sending it. */
export interface Computer {
  /** Whether the line has shown itself so slow that bytes matter more than any work at either end. */
  readonly isLineThin: boolean;
  /** One `hashOfHashes` for each group. A file that cannot be read makes its group's hash match nothing. */
  hashGroups(groups: LocatedFile[][]): Promise<Hash[]>;
  /** The block hashes that each question asks for; undefined for a file that could not be read. */
  hashBlocks(questions: { file: LocatedFile; question: Question }[]): Promise<(Buffer | undefined)[]>;
}

/** A tree somewhere else. Files are named as `scan` last found them. Nothing here writes to it. */
export interface Remote {
  readonly transport: 'helper' | 'sftp' | 'local';
  readonly computer: Computer | undefined;
  /** Rejects unless the source is a folder that can be listed. */
  check(): Promise<void>;
  scan(request: ScanRequest): Promise<Scan>;
  /** Without a computer, this downloads the files. */
  hash(files: LocatedFile[]): Promise<({ hash: Hash } | Miss)[]>;
  read(wants: Want[], options: { prove: boolean }): Promise<Delivery>;
  /** Looks again at files that changed after the scan. Later calls name them by their new entries. */
  refresh(files: LocatedFile[]): Promise<(FileEntry | Miss)[]>;
  /** Resolves once the server has let go of the tree. */
  close(): Promise<unknown>;
}

/** A tree on a server, which is all that a mirror can have as its source. */
export interface ServerRemote extends Remote {
  readonly transport: 'helper' | 'sftp';
  /** The server runs only the read-only helper for the key that signed in. */
  readonly isConfined: boolean;
}

/** The scan of a target whose folder is yet to be made. */
export function emptyScan(rootPath: BytePath): Scan {
  const unknown = { clock: undefined, volumes: undefined, holes: undefined };
  return { ...unknown, root: { ...EMPTY_ROOT }, rootPath, users: {}, groups: {}, unread: [], specials: [] };
}

/** `what` may quote the server. */
export function protocolError(what: string): LifeboatError {
  return new LifeboatError(
    'protocol',
    `The server sent ${printable(what)}, so Lifeboat stopped with the copy intact; ask whoever runs that server to look at it.`,
  );
}

export function sourceError(cause: 'missing' | 'not-a-folder' | 'unreadable', path: string): LifeboatError {
  switch (cause) {
    case 'missing':
      return new LifeboatError(
        'source-missing',
        `The server has no folder "${path}"; check the path, and that its disk is mounted.`,
      );
    case 'not-a-folder':
      return new LifeboatError(
        'source-missing',
        `"${path}" on the server is not a folder; name the folder that holds it.`,
      );
    case 'unreadable':
      return new LifeboatError(
        'source-unreadable',
        `This account cannot read "${path}" on the server; ask for access to it, or sign in as another user.`,
      );
  }
}
