import { formatDuration } from '#shared/format.ts';

const UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['min', 60],
  ['s', 1],
] as const;

/** The largest unit and the one after it: "3 h 12 min". */
export function ageParts(seconds: number): { count: number; unit: string }[] {
  let rest = Math.max(0, Math.floor(seconds));
  const parts = UNITS.map(([unit, length]) => {
    const count = Math.floor(rest / length);
    rest %= length;
    return { count, unit };
  });
  const first = parts.findIndex(({ count }) => count > 0);
  return first === -1 ? parts.slice(-1) : parts.slice(first, first + 2);
}

export function ago(time: string, now: number): string {
  const seconds = (now - Date.parse(time)) / 1000;
  if (seconds <= -60) return `dated ${formatDuration(-seconds)} ahead`;
  return seconds < 60 ? 'just now' : `${formatDuration(seconds)} ago`;
}

export function fromNow(time: string, now: number): string {
  const seconds = Math.ceil((Date.parse(time) - now) / 1000);
  return seconds > 0 ? `in ${formatDuration(seconds)}` : 'in a moment';
}

const DAY = { day: 'numeric', month: 'short' } as const;
const TIME = { hour: 'numeric', minute: '2-digit' } as const;
const THIS_YEAR = new Intl.DateTimeFormat(undefined, { ...DAY, ...TIME });
const ANOTHER_YEAR = new Intl.DateTimeFormat(undefined, { year: 'numeric', ...DAY, ...TIME });

export function moment(time: string): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return 'at an unknown time';
  return (date.getFullYear() === new Date().getFullYear() ? THIS_YEAR : ANOTHER_YEAR).format(date);
}

/** The time of day, with its weekday unless that is today. */
export function clockTime(time: string, now: number, weekday: 'short' | 'long'): string {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date(now).toDateString();
  return date.toLocaleString(undefined, isToday ? TIME : { weekday, ...TIME });
}
