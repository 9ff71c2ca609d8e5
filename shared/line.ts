// How a mirror shares its line, as status reports it. Times are ISO 8601.
import { formatBytes } from './format.ts';

/** Why unattended work may not use the line. */
export interface LineWait {
  cause: 'quiet-hours' | 'budget';
  until: string;
}

export interface LineStatus {
  /** Bytes a second, as the mirror's settings have it now. A run with `--limit` keeps its own. */
  limit: number | null;
  /** When the time of day next changes it. */
  limitUntil: string | null;
  backOff: boolean;
  waiting: LineWait | null;
  /** Both directions, from `since` until the count starts again at `resetsAt`. */
  month: { usedBytes: number; budgetBytes: number | null; since: string; resetsAt: string };
}

/** Undefined if nothing holds it back. */
export function describeLimit(
  { limit, limitUntil, backOff }: LineStatus,
  showTime: (time: string) => string,
): string | undefined {
  const rate = limit === null ? 'No limit' : `Limited to ${formatBytes(limit)}/s`;
  if (limit === null && !limitUntil && !backOff) return undefined;
  const until = limitUntil ? ` until ${showTime(limitUntil)}` : '';
  return `${rate}${until}${backOff ? '; backs off when the line is busy' : ''}`;
}

export function describeUse({ usedBytes, budgetBytes }: LineStatus['month']): string {
  return `${formatBytes(usedBytes)}${budgetBytes === null ? '' : ` of ${formatBytes(budgetBytes)}`} used`;
}

export const WAIT_CAUSES: Record<LineWait['cause'], string> = {
  'quiet-hours': 'Quiet hours',
  budget: 'The month’s data budget is spent',
};
