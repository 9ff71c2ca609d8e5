import { clockTime } from '../ui/time.ts';

const SIX_DAYS_MS = 6 * 86_400_000;

export function dayOf(time: string): string {
  return new Date(time).toLocaleDateString(undefined, { month: 'long', day: 'numeric' });
}

/** No more of a time to come than it takes to tell which is meant. */
export function soon(time: string, now: number): string {
  return Date.parse(time) - now > SIX_DAYS_MS ? dayOf(time) : clockTime(time, now, 'long');
}
