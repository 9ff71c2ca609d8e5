// A timetable as its editor holds it: rows that may be half filled in, to and from the text of `lifeboat set`.
import { rowsOf, showClock, showDays, splitRow } from '#shared/timetable.ts';
import { parseRate, RATE_EXAMPLE } from '#shared/units.ts';

export interface Row {
  days: number[];
  /** As a time input has them: `09:00`, or empty. */
  from: string;
  to: string;
  /** Absent in a timetable with no rates. */
  rate?: string;
}

export function readRows(text: string): Row[] {
  return rowsOf(text).flatMap((typed) => {
    const row = splitRow(typed);
    if (!row) return [];
    const { days, from, to } = row.span;
    return { days, from: showClock(from), to: showClock(to), ...(row.rest && { rate: row.rest }) };
  });
}

/** A row with no day is written so that it is refused: leaving the days out would mean all of them. */
export function writeRows(rows: Row[]): string {
  const write = ({ days, from, to, rate = '' }: Row): string =>
    `${showDays(days) || '?'} ${from || '?'}-${to || '?'} ${rate}`.trim();
  return rows.map(write).join('; ') || 'none';
}

export function mistakeIn({ days, from, to, rate }: Row): string | undefined {
  if (days.length === 0) return 'Choose at least one day.';
  if (!from || !to) return 'Fill in both times.';
  const isRate = rate === undefined || /^ *none *$/i.test(rate) || parseRate(rate) !== undefined;
  return isRate ? undefined : `Write the limit like ${RATE_EXAMPLE}, or none.`;
}

export function lengthNote({ from, to }: Row): string {
  if (!from || !to || from < to) return '';
  if (from === to) return from === '00:00' ? 'All day.' : 'For 24 hours.';
  return to === '00:00' ? '' : 'Ends the next day.';
}
