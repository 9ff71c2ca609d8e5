import type { Hold } from './guard.ts';
import type { Notice } from './status.ts';

/** A path that a sync could not copy. Whatever the mirror held there, it still holds. */
export interface Unread {
  path: string;
  cause: 'unreadable' | 'changing' | 'too-deep' | 'rotted';
}

/** Something deliberately not copied: a socket, pipe or device, or what a link points to outside the tree. */
export interface Note {
  path: string;
  kind: 'special-file' | 'outward-link';
}

export interface ChangeCounts {
  added: number;
  changed: number;
  removed: number;
  moved: number;
}

export interface SyncReport {
  name: string;
  outcome: 'synced' | 'incomplete' | 'held';
  transport: 'helper' | 'sftp';
  /** The newest snapshot that this sync added; null if it changed nothing. */
  snapshot: string | null;
  changes: ChangeCounts;
  /** The size of the files whose content was added or changed. */
  changedBytes: number;
  /** Both directions, SSH included. */
  wireBytes: number;
  /** The whole copy, after the sync. */
  files: number;
  bytes: number;
  seconds: number;
  unread: Unread[];
  notes: Note[];
  /** Local edits that this sync moved out of `current/`. */
  setAside: string[];
  notices: Notice[];
  hold: Hold | null;
}

export type ProblemKind =
  /** In `current/`. */
  | 'missing'
  | 'extra'
  | 'damaged'
  /** An earlier version, in history. */
  | 'history-missing'
  | 'history-damaged'
  /** The mirror's own books; `path` is empty. */
  | 'catalog'
  /** On the server: other content under the same size and date, or content that cannot be read. */
  | 'source-rotted'
  | 'source-unreadable';

export interface Problem {
  /** Relative to the tree. */
  path: string;
  kind: ProblemKind;
  /** The cause, as a short phrase. */
  detail: string;
}

export interface VerifyReport {
  name: string;
  /** How much was read back. */
  files: number;
  bytes: number;
  seconds: number;
  /** What is still wrong. */
  problems: Problem[];
  repaired: Problem[];
  /** With `--source`: ordinary changes on the server that the next sync will bring. */
  changedOnSource: string[];
  wireBytes: number;
}
