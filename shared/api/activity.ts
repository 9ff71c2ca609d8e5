import { z } from 'zod';
import type { Page } from '../pages.ts';
import { CHANGE_KINDS, type ChangeCounts, type ChangeKind } from '../reports.ts';
import { offset, text as name } from './fields.ts';

export const ACTIVITY_INPUTS = {
  listRuns: z.strictObject({ name, offset }),
  /** With no `days`, as far back as the log goes. */
  chartRuns: z.strictObject({ name, days: z.number().positive().optional() }),
  listRunChanges: z.strictObject({
    name,
    snapshot: z.string().regex(/^s\d{1,15}$/),
    only: z.enum(CHANGE_KINDS).optional(),
    offset,
  }),
};

export interface ActivityOutputs {
  listRuns: Page<Run>;
  chartRuns: Chart;
  /** `widened`: the snapshot before the run is gone, so earlier runs' changes are among these. */
  listRunChanges: Page<ChangeRow> & { widened: boolean };
}

/** One run, or several that changed nothing and ended alike. Counts are the latest's, but for `wireBytes`. */
export interface Run {
  job: 'sync' | 'verify' | 'drill';
  outcome: 'synced' | 'incomplete' | 'held' | 'failed' | 'cancelled' | 'sound' | 'repaired' | 'damaged';
  at: string;
  firstAt: string;
  times: number;
  snapshot: string | null;
  changes: ChangeCounts | null;
  changedBytes: number;
  wireBytes: number;
  /** For a sync the whole copy, for a verify what was read back, and for a drill what was restored. */
  files: number | null;
  bytes: number | null;
  seconds: number | null;
  problems: number;
  repaired: number;
  error: string | null;
}

export interface ChangeRow {
  key: string;
  path: string;
  change: ChangeKind;
  /** Where a moved file was. */
  from?: string;
  size: number | null;
  /** One that has the file: for a removed file, the one before. */
  snapshot: string;
}

export interface Period {
  start: string;
  /** At its end. Null before the first sync. */
  treeBytes: number | null;
  wireBytes: number;
  syncs: number;
}

export interface Chart {
  periodSeconds: number;
  periods: Period[];
}
