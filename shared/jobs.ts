import type { Failure } from './errors.ts';
import type { Progress } from './progress.ts';
import type { Note, SyncReport } from './reports.ts';

export type JobKind = 'sync' | 'verify';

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
}

export function isActive(job: Job): boolean {
  return job.state === 'running' || job.state === 'cancelling';
}
