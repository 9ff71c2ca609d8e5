// Three clocks bear on a report: its machine's, the folder's and the reader's. Where they disagree, a copy is
// given the greater age. Pure.
import { CLOCK_SLACK_MS, MINUTE_MS } from '../time.ts';
import type { Report, ReportedCopy } from './report.ts';

/** A machine whose clock is further ahead than this is not believed. */
export const FUTURE_MS = 5 * MINUTE_MS;

export interface Timing {
  /** How far the machine's clock seemed behind when the report arrived. Copying a report looks the same. */
  skew: number;
  /** How long ago it arrived, by the folder's clock alone. */
  elapsed: number;
}

/** All in milliseconds. `clockLead` is how far the folder's clock is ahead of the reader's. */
export function timingOf(
  report: Report,
  modifiedAt: number | undefined,
  clockLead: number,
  now: number,
): Timing {
  const writtenAt = Date.parse(report.writtenAt);
  if (modifiedAt === undefined) return { skew: 0, elapsed: Math.max(0, now - writtenAt) };
  // A machine that agrees with either of the other two is right.
  const gaps = [modifiedAt - writtenAt, modifiedAt - clockLead - writtenAt] as const;
  const skew = gaps.some((gap) => Math.abs(gap) <= CLOCK_SLACK_MS) ? 0 : gaps[1];
  return { skew, elapsed: Math.max(0, now + clockLead - modifiedAt) };
}

export function ageOf(
  { mirroredAt, ageSeconds }: ReportedCopy,
  { elapsed }: Timing,
  now: number,
): number | null {
  if (mirroredAt === null || ageSeconds === null) return null;
  return Math.floor(Math.max(now - Date.parse(mirroredAt), ageSeconds * 1000 + elapsed) / 1000);
}
