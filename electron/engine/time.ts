export const MINUTE_MS = 60_000;
export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;
/** Clocks are corrected by this much in the ordinary way. */
export const CLOCK_SLACK_MS = 2 * MINUTE_MS;

export function isoTime(milliseconds = Date.now()): string {
  return new Date(milliseconds).toISOString();
}
