import type { ChangeCounts, PathVersion } from '#shared/reports.ts';
import { formatCount } from '#shared/format.ts';

const DAY = { day: 'numeric', month: 'short' } as const;
const TIME = { hour: 'numeric', minute: '2-digit' } as const;
const THIS_YEAR = new Intl.DateTimeFormat(undefined, { ...DAY, ...TIME });
const ANOTHER_YEAR = new Intl.DateTimeFormat(undefined, { year: 'numeric', ...DAY, ...TIME });

export function moment(time: string): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return 'at an unknown time';
  return (date.getFullYear() === new Date().getFullYear() ? THIS_YEAR : ANOTHER_YEAR).format(date);
}

export function changeWords(changes: ChangeCounts): string {
  return (['added', 'changed', 'moved', 'removed'] as const)
    .filter((kind) => changes[kind] > 0)
    .map((kind) => `${formatCount(changes[kind])} ${kind}`)
    .join(', ');
}

/** Of `versions`, newest first, the one that stood in that snapshot. */
export function versionIn(versions: PathVersion[], snapshot: string): PathVersion | undefined {
  return versions.find((version) => Number(version.snapshot.slice(1)) <= Number(snapshot.slice(1)));
}
