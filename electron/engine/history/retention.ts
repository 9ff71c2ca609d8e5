// Which snapshots the calendar keeps. Pure.
import type { Retention } from '../mirror/settings.ts';
import type { Snapshot } from '../store/snapshot.ts';
import { DAY_MS, HOUR_MS } from '../time.ts';

const WEEK_MS = 7 * DAY_MS;

/**
 * A snapshot stands for the server until the next whole one is taken, so its age counts from then: on a quiet
 * project, last year's snapshot may be the state of an hour ago. The daily and weekly ones are those that stood
 * at the end of a day or a week.
 */
export function retained<Item extends Pick<Snapshot, 'number' | 'takenAt' | 'partial'>>(
  snapshots: Item[],
  pinned: Set<number>,
  { allHours, dailyDays, weeklyWeeks }: Retention,
  now: number,
): Item[] {
  const kept: Item[] = [];
  let until: number | undefined;
  for (const snapshot of snapshots.toReversed()) {
    const from = Date.parse(snapshot.takenAt);
    const end = until ?? Infinity;
    const closes = (period: number, count: number): boolean =>
      !snapshot.partial && Math.floor(end / period) > Math.floor(from / period) && now - end < count * period;
    const recent = now - end < allHours * HOUR_MS;
    if (recent || closes(DAY_MS, dailyDays) || closes(WEEK_MS, weeklyWeeks) || pinned.has(snapshot.number))
      kept.push(snapshot);
    if (!snapshot.partial) until = from;
  }
  return kept.reverse();
}
