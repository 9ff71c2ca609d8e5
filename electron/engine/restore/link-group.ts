import type { FileEntry } from '../tree/entry.ts';

/** Shared by the names of one file. Undefined if it has only one. */
export function linkGroupOf({ linkGroup, mtime, hash }: FileEntry): string | undefined {
  return linkGroup === 0 ? undefined : `${linkGroup} ${mtime} ${hash}`;
}
