import type { Hold } from './guard.ts';
import type { Notice } from './notices.ts';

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

export const CHANGE_KINDS = ['added', 'changed', 'moved', 'removed'] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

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
  /** Why the heartbeat's address could not be called, if it could not. */
  heartbeatFault?: string;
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
  /** After a repair: why it is still there. */
  unrepaired?: string;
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
  /** With `--accept-loss`: earlier versions that are gone for good. */
  writtenOff: Problem[];
  /** With `--source`: ordinary changes on the server that the next sync will bring. */
  changedOnSource: string[];
  wireBytes: number;
}

export interface PinInfo {
  reason: string;
  /** Null while a hold lasts, and for a pin set by hand. */
  until: string | null;
}

export interface SnapshotInfo {
  id: string;
  takenAt: string;
  partial: boolean;
  files: number;
  bytes: number;
  changes: ChangeCounts;
  pins: PinInfo[];
  /** For a pinned snapshot: the size of its files that `current/` no longer has. */
  pinnedBytes: number | null;
}

/** One version of a path, from the first snapshot that has it. */
export interface PathVersion {
  snapshot: string;
  takenAt: string;
  kind: 'file' | 'folder' | 'link' | 'deleted';
  size: number | null;
  modifiedAt: string | null;
  sha256: string | null;
}

export interface PathChange {
  path: string;
  change: 'added' | 'changed' | 'removed';
}

export interface PruneReport {
  name: string;
  /** Why nothing was pruned. */
  refused: 'held' | 'damaged' | null;
  dropped: string[];
  /** With `--free-replaced`: what was deleted. */
  freedReplaced?: string[];
  /** The size of history on the disk. */
  bytesBefore: number;
  bytesAfter: number;
  /** Packing stopped early, to let another job have the mirror. */
  yielded: boolean;
}

/** An edit made in `current/`, which a sync or a repair moved out of the way. */
export interface LocalEdit {
  path: string;
  setAsideAt: string;
  size: number;
  /** Where it is now. */
  location: string;
}
