// What a mirror's owner allows it on the line, and what that comes to at a given time. Pure; times in milliseconds.
import { z } from 'zod';
import type { LineStatus, LineWait } from '#shared/line.ts';
import { coverTheWeek, DAY_MINUTES, spanAt } from '#shared/timetable.ts';
import { SLOWEST_RATE } from '#shared/units.ts';
import { DAY_MS, isoTime, MINUTE_MS } from '../time.ts';

const MOST_ROWS = 50;

const minute = z.int().min(0).lt(DAY_MINUTES);
const span = z.object({ days: z.array(z.int().min(0).max(6)).min(1), from: minute, to: minute });
/** Bytes a second. Null is no limit. */
const rate = z.number().min(SLOWEST_RATE).nullable();

export const rulesSchema = z.object({
  limit: rate.default(null),
  /** The first that covers the time replaces `limit`. */
  timedLimits: z
    .array(span.extend({ limit: rate }))
    .max(MOST_ROWS)
    .default([]),
  backOff: z.boolean().default(false),
  quietHours: z
    .array(span)
    .max(MOST_ROWS)
    .refine((spans) => !coverTheWeek(spans), 'they leave no time to sync; pause the mirror instead')
    .default([]),
  budgetBytes: z.number().positive().nullable().default(null),
  budgetDay: z.int().min(1).max(31).default(1),
});

export type Rules = z.infer<typeof rulesSchema>;

export function limitAt({ limit, timedLimits }: Rules, time: number): number | null {
  return (spanAt(timedLimits, time) ?? { limit }).limit;
}

/** Walks the clock rather than reckon, which is right on the nights when it is put forward or back. */
function firstMinute(after: number, fits: (time: number) => boolean): number | undefined {
  const first = after - (after % MINUTE_MS) + MINUTE_MS;
  for (let time = first; time < after + 15 * DAY_MS; time += MINUTE_MS) if (fits(time)) return time;
  return undefined;
}

/** The budget's month around `time`, from local midnight. A month too short for its day uses its last. */
export function monthAround({ budgetDay }: Rules, time: number): { start: number; end: number } {
  const date = new Date(time);
  const reset = (monthsOn: number): number => {
    const [year, month] = [date.getFullYear(), date.getMonth() + monthsOn];
    return new Date(year, month, Math.min(budgetDay, new Date(year, month + 1, 0).getDate())).getTime();
  };
  return reset(0) <= time ? { start: reset(0), end: reset(1) } : { start: reset(-1), end: reset(0) };
}

export function afterQuietHours({ quietHours }: Rules, time: number): number {
  const isOpen = (at: number): boolean => !spanAt(quietHours, at);
  return isOpen(time) ? time : (firstMinute(time, isOpen) ?? time);
}

export function waitAt(rules: Rules, usedBytes: number, time: number): LineWait | null {
  const isSpent = usedBytes >= (rules.budgetBytes ?? Infinity);
  const until = afterQuietHours(rules, isSpent ? monthAround(rules, time).end : time);
  return until > time ? { cause: isSpent ? 'budget' : 'quiet-hours', until: isoTime(until) } : null;
}

export function lineStatusAt(rules: Rules, usedBytes: number, time: number): LineStatus {
  const limit = limitAt(rules, time);
  const varies = [rules, ...rules.timedLimits].some((rule) => rule.limit !== limit);
  const change = varies ? firstMinute(time, (at) => limitAt(rules, at) !== limit) : undefined;
  const { start, end } = monthAround(rules, time);
  return {
    limit,
    limitUntil: change === undefined ? null : isoTime(change),
    backOff: rules.backOff,
    waiting: waitAt(rules, usedBytes, time),
    month: { usedBytes, budgetBytes: rules.budgetBytes, since: isoTime(start), resetsAt: isoTime(end) },
  };
}
