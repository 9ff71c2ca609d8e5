// Times of the week, by the local wall clock: `mon-fri 09:00-18:00`.

export const DAY_MINUTES = 24 * 60;
/** Monday is day 0. */
export const DAY_NAMES = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
const EVERY_DAY = [0, 1, 2, 3, 4, 5, 6];

export interface Span {
  /** The days on which it begins. */
  days: number[];
  /** Minutes after midnight. Unless `to` is the later, it ends on the next day. */
  from: number;
  to: number;
}

const DAY_GROUPS = new Map([
  ['daily', EVERY_DAY],
  ['weekdays', [0, 1, 2, 3, 4]],
  ['weekends', [5, 6]],
]);
const CLOCK = String.raw`\d{1,2}(?::\d\d)? ?(?:am|pm)?`;
const SPAN = new RegExp(`^([a-z, -]*?) ?(?:(${CLOCK})-(${CLOCK}))?$`);

function parseDays(text: string): number[] | undefined {
  const dayOf = (name: string): number =>
    name.length < 3 ? -1 : DAY_NAMES.findIndex((day) => day.toLowerCase().startsWith(name));
  const days = new Set<number>();
  for (const part of text.split(/[, ]+/).filter(Boolean)) {
    const [first = -1, last = first, ...rest] = part.split('-').map(dayOf);
    const group = DAY_GROUPS.get(part);
    if (!group && (first < 0 || last < 0 || rest.length > 0)) return undefined;
    const range = EVERY_DAY.filter((day) => (day - first + 7) % 7 <= (last - first + 7) % 7);
    for (const day of group ?? range) days.add(day);
  }
  return days.size > 0 ? [...days].sort() : undefined;
}

/** `9`, `09:30`, `6pm` or `24:00`, as minutes after midnight. */
function parseClock(text: string): number | undefined {
  const [, hours, minutes = '0', half] = /^(\d{1,2})(?::([0-5]\d))? ?(am|pm)?$/.exec(text) ?? [];
  if (hours === undefined || (half && (+hours < 1 || +hours > 12))) return undefined;
  const minute = (half ? (+hours % 12) + (half === 'pm' ? 12 : 0) : +hours) * 60 + +minutes;
  return minute <= DAY_MINUTES ? minute % DAY_MINUTES : undefined;
}

/** Days, hours, or both. */
export function parseSpan(typed: string): Span | undefined {
  const text = typed
    .trim()
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/ ?[-–—] ?| to /g, '-');
  const [whole, named, start = '0', end = '0'] = SPAN.exec(text) ?? [];
  if (!whole) return undefined;
  const [days, from, to] = [named ? parseDays(named) : EVERY_DAY, parseClock(start), parseClock(end)];
  return days && from !== undefined && to !== undefined ? { days: [...days], from, to } : undefined;
}

export function showClock(minute: number): string {
  return [Math.floor(minute / 60), minute % 60].map((part) => String(part).padStart(2, '0')).join(':');
}

export function showDays(days: number[]): string {
  const short = (day: number): string => (DAY_NAMES[day] ?? '').slice(0, 3).toLowerCase();
  const runs = EVERY_DAY.filter((day) => days.includes(day) && !days.includes(day - 1)).map((first) => {
    const last = EVERY_DAY.find((day) => day >= first && !days.includes(day + 1)) ?? first;
    return first === last ? short(first) : `${short(first)}-${short(last)}`;
  });
  return runs.join(',');
}

export function showSpan({ days, from, to }: Span): string {
  if (from === 0 && to === 0) return showDays(days);
  const hours = `${showClock(from)}-${showClock(to)}`;
  return days.length === 7 ? hours : `${showDays(days)} ${hours}`;
}

/** The rows of a typed timetable. */
export function rowsOf(typed: string): string[] {
  return typed.split(/[;\n]/).flatMap((row) => row.trim() || []);
}

/** Parts a row such as `sat 9-12 200K` into its span and the text that follows it. */
export function splitRow(row: string): { span: Span; rest: string } | undefined {
  const words = row.split(/\s+/);
  for (let count = words.length; count > 0; count--) {
    const span = parseSpan(words.slice(0, count).join(' '));
    if (span) return { span, rest: words.slice(count).join(' ') };
  }
  return undefined;
}

export function covers({ days, from, to }: Span, day: number, minute: number): boolean {
  if (from < to) return days.includes(day) && minute >= from && minute < to;
  return minute >= from ? days.includes(day) : minute < to && days.includes((day + 6) % 7);
}

/** The first of `spans` that holds at a time in milliseconds. */
export function spanAt<Row extends Span>(spans: Row[], time: number): Row | undefined {
  const date = new Date(time);
  const [day, minute] = [(date.getDay() + 6) % 7, date.getHours() * 60 + date.getMinutes()];
  return spans.find((span) => covers(span, day, minute));
}

/** Any gap must begin where some span ends. */
export function coverTheWeek(spans: Span[]): boolean {
  const isCovered = (day: number, minute: number): boolean => spans.some((span) => covers(span, day, minute));
  return spans.length > 0 && spans.every(({ to }) => EVERY_DAY.every((day) => isCovered(day, to)));
}
