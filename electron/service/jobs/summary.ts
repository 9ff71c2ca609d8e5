import type { Excerpt, SyncSummary, VerifySummary } from '#shared/jobs.ts';
import type { SyncReport, VerifyReport } from '#shared/reports.ts';

const EXCERPT_LENGTH = 50;

export function excerpt<Item>(items: Item[]): Excerpt<Item> {
  return { first: items.slice(0, EXCERPT_LENGTH), count: items.length };
}

export function summariseVerify(report: VerifyReport, compared = false): VerifySummary {
  return {
    repaired: excerpt(report.repaired),
    writtenOff: excerpt(report.writtenOff),
    changedOnSource: compared ? excerpt(report.changedOnSource) : null,
  };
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
