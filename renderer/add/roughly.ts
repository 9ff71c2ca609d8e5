import { plural } from '#shared/format.ts';

/** An estimate, with no more precision than it has. */
export function roughly(seconds: number | null): string {
  if (seconds === null) return 'Unknown';
  if (seconds < 60) return 'Under a minute';
  if (seconds < 90 * 60) return `About ${plural(Math.round(seconds / 60), 'minute')}`;
  if (seconds < 48 * 3600) return `About ${plural(Math.round(seconds / 3600), 'hour')}`;
  return `About ${plural(Math.round(seconds / 86_400), 'day')}`;
}
