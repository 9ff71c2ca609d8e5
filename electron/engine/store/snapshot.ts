import { z } from 'zod';
import { EMPTY_ROOT } from '../tree/codec.ts';
import type { FolderEntry } from '../tree/entry.ts';
import type { TreeReader } from '../tree/trees.ts';

export const snapshotSchema = z.object({
  number: z.number(),
  /** The start of the scan that it came from. */
  takenAt: z.string(),
  /** A batch of a long sync: part of it is still as in the snapshot before. */
  partial: z.boolean(),
  /** A tree whose one entry is the root folder. */
  top: z.string(),
  files: z.number(),
  bytes: z.number(),
  changes: z.object({ added: z.number(), changed: z.number(), removed: z.number(), moved: z.number() }),
  /** The server's names for the owners and groups. */
  users: z.record(z.string(), z.string()),
  groups: z.record(z.string(), z.string()),
  /** The patterns that were in force. */
  excludes: z.array(z.string()),
  scratch: z.array(z.string()),
  /** The first of the paths that could not be read. */
  unread: z.array(z.string()),
});

export type Snapshot = z.infer<typeof snapshotSchema>;

export function snapshotId(number: number): string {
  return `s${number}`;
}

export function rootOf(trees: TreeReader, snapshot: Snapshot | undefined): FolderEntry {
  return snapshot ? (trees.read({ id: snapshot.top })[0] as FolderEntry) : EMPTY_ROOT;
}
