import type { PathVersion } from '#shared/reports.ts';

const DAY = { day: 'numeric', month: 'short' } as const;
const TIME = { hour: 'numeric', minute: '2-digit' } as const;
const THIS_YEAR = new Intl.DateTimeFormat(undefined, { ...DAY, ...TIME });
const ANOTHER_YEAR = new Intl.DateTimeFormat(undefined, { year: 'numeric', ...DAY, ...TIME });

export function moment(time: string): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return 'at an unknown time';
  return (date.getFullYear() === new Date().getFullYear() ? THIS_YEAR : ANOTHER_YEAR).format(date);
}

/** Of `versions`, newest first, the one that stood in that snapshot. */
export function versionIn(versions: PathVersion[], snapshot: string): PathVersion | undefined {
  return versions.find((version) => Number(version.snapshot.slice(1)) <= Number(snapshot.slice(1)));
}
