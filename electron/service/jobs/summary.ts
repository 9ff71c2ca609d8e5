import type { Excerpt, SyncSummary } from '#shared/jobs.ts';
import type { SyncReport } from '#shared/reports.ts';

const EXCERPT_LENGTH = 50;

function excerpt<Item>(items: Item[]): Excerpt<Item> {
  return { first: items.slice(0, EXCERPT_LENGTH), count: items.length };
}

export function summarise({
  changes,
  changedBytes,
  wireBytes,
  seconds,
  notes,
  setAside,
}: SyncReport): SyncSummary {
  return { changes, changedBytes, wireBytes, seconds, notes: excerpt(notes), setAside: excerpt(setAside) };
}
