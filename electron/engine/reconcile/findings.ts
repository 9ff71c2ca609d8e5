// What the planner finds, and all that applying a plan needs to know.
import type { PlanRow, PlanSummary } from '#shared/reconcile.ts';
import type { Hash } from '../hash.ts';
import type { Entry, FolderEntry } from '../tree/entry.ts';
import type { BytePath } from '../tree/names.ts';

export interface Finding {
  row: PlanRow;
  path: BytePath;
  /** A file's entry has its hash, except on the server where it could not be had without a needless download. */
  mirror: Entry | undefined;
  server: Entry | undefined;
  /** Of the proposed merge. */
  merged: Hash | undefined;
}

export interface Findings {
  summary: Omit<PlanSummary, 'plan'>;
  /** In the order of a walk. */
  items: Finding[];
  /** Lost folders that held nothing. They have no row: an apply simply makes them again, with their parents. */
  emptyFolders: { path: BytePath; entry: FolderEntry }[];
  merges: Map<Hash, Buffer>;
}
