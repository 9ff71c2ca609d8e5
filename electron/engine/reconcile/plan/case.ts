// One path at which the mirror and the server may differ, and the evidence gathered about it so far.
import { EMPTY_HASH, type Hash } from '../../hash.ts';
import type { Entry, Located } from '../../tree/entry.ts';
import type { BytePath } from '../../tree/names.ts';
import type { Obstacle } from './rules.ts';

/** What reading the mirror's own file showed. */
export interface Copy {
  isBlank: boolean;
  /** If the server's file is shorter: the hash of as many bytes of this one, and of the last few of them. */
  start: Hash | undefined;
  edge: Hash | undefined;
}

export interface Case {
  path: BytePath;
  mirror: Located | undefined;
  /** By the time of the verdict, a file here lacks a hash only if no rule could turn on it. */
  server: Located | undefined;
  /** `unknown` with no base, and where the base could not be read. */
  base: Located | undefined | 'unknown';
  obstacle: Obstacle | undefined;
  /** The other path that explains this one: the top of a clash, or where the content now stands. */
  related: BytePath | undefined;
  /** The files and links that earlier snapshots had here. */
  past: Entry[];
  /** Undefined unless the mirror has a file here, and a sound copy of it. */
  copy: Copy | undefined;
  isUnread: boolean;
}

/** Equal for equal content. Undefined for a folder, and for a file whose hash is not known. */
export function contentOf(entry: Entry | undefined): string | undefined {
  if (entry?.kind === 'link') return `-> ${entry.target}`;
  if (entry?.kind !== 'file') return undefined;
  return entry.size === 0 ? EMPTY_HASH : entry.hash;
}

export function sameContent(a: Entry | undefined, b: Entry | undefined): boolean {
  const content = contentOf(a);
  return content !== undefined && content === contentOf(b);
}

export function sameSize(a: Entry | undefined, b: Entry | undefined): boolean {
  return a?.kind === 'file' && b?.kind === 'file' && a.size === b.size;
}

export function baseOf({ base }: Case): Located | undefined {
  return base === 'unknown' ? undefined : base;
}

export function agrees({ mirror, server }: Case): boolean {
  return sameContent(mirror?.entry, server?.entry);
}

export function isInHistory({ past, server }: Case): boolean {
  return past.some((version) => sameContent(version, server?.entry));
}
