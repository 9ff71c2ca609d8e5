import type { Failure } from './errors.ts';
import type { Progress } from './progress.ts';
import type { Note, Problem, SyncReport } from './reports.ts';

/** A `plan` only reads: it is a restore's dry run, or a reconcile's comparison. */
export type JobKind = 'sync' | 'verify' | 'drill' | 'plan' | 'restore' | 'reconcile';

/** The start of a list that may be too long to send every few seconds. */
export interface Excerpt<Item> {
  first: Item[];
  count: number;
}

/** What a sync's report says that the mirror's status does not. */
export interface SyncSummary extends Pick<SyncReport, 'changes' | 'changedBytes' | 'wireBytes' | 'seconds'> {
  notes: Excerpt<Note>;
  setAside: Excerpt<string>;
}

/** What a verify's report says that the mirror's status does not. */
export interface VerifySummary {
  repaired: Excerpt<Problem>;
  writtenOff: Excerpt<Problem>;
  /** Null unless the copy was compared with the server. */
  changedOnSource: Excerpt<string> | null;
}

/** A piece of work on one mirror. The service owns it, so it outlives the window that asked for it. */
export interface Job {
  id: string;
  mirror: string;
  kind: JobKind;
  state: 'running' | 'cancelling' | 'done' | 'cancelled' | 'failed';
  progress: Progress | null;
  endedAt: string | null;
  failure: Failure | null;
  summary: SyncSummary | null;
  verified?: VerifySummary;
  /** It runs in a terminal, and is listed only while it does. */
  commandLine?: boolean;
  /** The schedule started it, so it gives way to any job of a person's. */
  scheduled?: boolean;
}

export function isActive(job: Job): boolean {
  return job.state === 'running' || job.state === 'cancelling';
}
