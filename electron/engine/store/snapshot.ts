import { z } from 'zod';
import { LifeboatError } from '#shared/errors.ts';
import { EMPTY_ROOT } from '../tree/codec.ts';
import type { FolderEntry } from '../tree/entry.ts';
import type { TreeReader } from '../tree/trees.ts';
import { storedTime } from './document.ts';

export const snapshotSchema = z.object({
  number: z.int(),
  /** The start of the scan that it came from. */
  takenAt: storedTime,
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
  const [root] = snapshot ? trees.read({ id: snapshot.top }) : [EMPTY_ROOT];
  if (root?.kind === 'folder') return root;
  throw new LifeboatError('store-damaged', 'The catalog holds a snapshot with no top folder.');
}
