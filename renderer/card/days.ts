import { type Day, DAY_STATES, type DayState } from '#shared/api/mirror.ts';
import { plural } from '#shared/format.ts';
import type { Verdict } from '#shared/status.ts';
import type { Tone } from '../ui/tone.ts';

/** Each has a mark of its own, so that none is told by colour alone. */
export const DAY_LOOKS: Record<DayState, { words: string; mark: string; tone: Tone }> = {
  good: { words: 'good', mark: '', tone: 'good' },
  stale: { words: 'out of date', mark: '–', tone: 'warning' },
  incomplete: { words: 'incomplete', mark: '?', tone: 'warning' },
  damaged: { words: 'damaged', mark: '×', tone: 'danger' },
  held: { words: 'held', mark: '!', tone: 'danger' },
  unrecorded: { words: 'no record', mark: '', tone: 'neutral' },
};

/** The log cannot know of everything, such as an emptied folder, so today is never better than the verdict. */
export function withVerdict(days: Day[], verdict: Verdict): Day[] {
  const today = days.at(-1);
  const state = DAY_STATES.find((each) => each === verdict || each === today?.state);
  return today && state ? [...days.slice(0, -1), { ...today, state }] : days;
}

export function describeDays(days: Day[]): string {
  const counts = (['good', 'stale', 'incomplete', 'damaged', 'held'] as const)
    .map((state) => ({ state, count: days.filter((day) => day.state === state).length }))
    .filter(({ count }) => count > 0);
  const parts = counts.map(
    ({ state, count }, index) => `${index === 0 ? plural(count, 'day') : count} ${DAY_LOOKS[state].words}`,
  );
  return parts.join(', ') || 'No record yet';
}

export function describeDay({ start, state, syncs, failures }: Day): string {
  const date = new Date(start).toLocaleDateString(undefined, {
    weekday: 'short',
    day: 'numeric',
    month: 'short',
  });
  const runs = state === 'unrecorded' && failures === 0 ? '' : `, ${plural(syncs, 'complete sync')}`;
  return `${date}: ${DAY_LOOKS[state].words}${runs}${failures > 0 ? `, ${failures} failed` : ''}`;
}
