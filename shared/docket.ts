// A plan as it is being worked through: what people decided, and what applying it did.
import type { Decision, PlanRow, PlanSummary } from './reconcile.ts';
import type { PathTrouble, Proof, Room, ShortfallTally } from './restore.ts';

export interface DocketRow extends PlanRow {
  decision: Decision | null;
  /** An apply has changed the server for this row, or found that done. */
  applied: boolean;
}

export interface DocketProgress {
  /** Rows with the verdict `review`, and those of them that have no decision. */
  review: number;
  undecided: number;
  /** Rows that call for a change on the server: still to make, and made. */
  pending: number;
  applied: number;
  canUndo: boolean;
}

const UNASKED = { restore: 'mirror', keep: 'server', review: null } as const;

/** Whose version a row ends with. Null while it waits for a person. */
export function choiceOf(row: Pick<DocketRow, 'verdict' | 'decision'>): Decision | null {
  return row.decision ?? UNASKED[row.verdict];
}

/** Something about a sheet. `row` counts as a spreadsheet does, and is null for the whole file. */
export interface SheetRemark {
  file: string;
  row: number | null;
  message: string;
}

export interface PlanReport extends PlanSummary {
  progress: DocketProgress;
  /** The sheet that was written. */
  file: string | null;
  /** Where the file that had that name is now, if it held anything of a person's. */
  keptAs: string | null;
}

export interface SplitReport {
  plan: string;
  source: string;
  /** `part` is the folder or the owner. */
  sheets: { file: string; part: string; rows: number; undecided: number; keptAs: string | null }[];
}

export interface ImportReport {
  plan: string;
  source: string;
  /** The rows that the sheets hold, and those whose decision they changed. */
  rows: number;
  decided: number;
  notes: SheetRemark[];
  progress: DocketProgress;
}

export interface MergeReport extends ImportReport {
  file: string;
  keptAs: string | null;
}

export interface ApplyReport extends Room {
  name: string;
  plan: string;
  source: string;
  snapshot: string;
  base: string | null;
  /** Stands for the changes that were asked for. An apply that is given it does those, or nothing. */
  mark: string;
  /** The counts then say what would happen. */
  dryRun: boolean;
  /** Files and links: put where there were none, put over the server's, merged, and removed. */
  restored: number;
  overwritten: number;
  merged: number;
  removed: number;
  folders: { made: number; removed: number };
  /** Of what was written. */
  bytes: number;
  alreadyDone: number;
  /** Rows on which the server's version stays. */
  kept: number;
  /** Of the whole plan, whichever rows were given. `pending` counts the changes that are still to be made. */
  undecided: number;
  pending: number;
  /** Left alone: changed since the plan, or in the way of a row that stays. */
  skipped: PathTrouble[];
  failed: PathTrouble[];
  notes: SheetRemark[];
  /** What the plan could not read on the server, and so has no row for. */
  unread: string[];
  shortfalls: ShortfallTally[];
  /** Null after a dry run. */
  proof: Proof | null;
  /** Names what was replaced or removed, for `restore --at`. */
  replaced: string | null;
  /** The HTML report. */
  report: string | null;
  /** Why none was written, if one was due. */
  reportFault?: string;
  /** Nothing in the plan is undecided, pending, skipped or failed. */
  complete: boolean;
}
