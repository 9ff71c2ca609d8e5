// Which upkeep a mirror is due for between its syncs. Times are in milliseconds.
import type { MirrorStatus } from '#shared/status.ts';
import type { State } from '../../engine/store/state.ts';
import { CLOCK_SLACK_MS, DAY_MS, HOUR_MS } from '../../engine/time.ts';
import type { Chore } from '../jobs/tasks/schedule.ts';
import type { Timing } from './next-run.ts';

export type ChoreDates = Pick<State, 'round' | 'allReadSince' | 'comparing' | 'comparedAt' | 'packedAt'>;

/** From the start of one to the start of the next, which leaves two days to finish within the week or month. */
const READ_BACK_MS = 5 * DAY_MS;
const COMPARE_MS = 28 * DAY_MS;
const PACK_MS = 7 * DAY_MS;

/** A failed drill is repeated this soon, since a later one that passes is what clears it. */
const DRILL_AGAIN_MS = DAY_MS;

/** The first comes a day after the mirror was made, so that nobody waits a week to learn whether it works. */
export function isDrillDue(
  { drill, paused, mirroredAt, files }: Pick<MirrorStatus, 'drill' | 'paused' | 'mirroredAt' | 'files'>,
  createdAt: number,
  now: number,
): boolean {
  if (drill.everySeconds === null || paused || (mirroredAt === null && files === 0)) return false;
  const since = now - (drill.last ? Date.parse(drill.last.at) : createdAt);
  const interval = Math.min(
    drill.everySeconds * 1000,
    drill.last && !drill.failing ? Infinity : DRILL_AGAIN_MS,
  );
  return since >= interval || since < -CLOCK_SLACK_MS;
}

/** The most pressing first. */
export function dueChores(
  {
    status,
    everySeconds,
    liveWatch,
    createdAt,
  }: Pick<Timing, 'status' | 'everySeconds' | 'liveWatch' | 'createdAt'>,
  dates: ChoreDates,
  now: number,
): Chore[] {
  const { verdict, paused, lastSync } = status;
  const byHandOnly = everySeconds === null && !liveWatch;
  if (byHandOnly || paused || !lastSync || verdict === 'unavailable' || verdict === 'never-synced') return [];
  const isDue = (last: string | undefined, interval: number, first = interval): boolean => {
    const since = now - (last === undefined ? createdAt : Date.parse(last));
    return since >= (last === undefined ? first : interval) || since < -CLOCK_SLACK_MS;
  };
  const firstRead = Math.min((everySeconds ?? Infinity) * 1000, HOUR_MS);
  const untroubled = verdict !== 'held' && verdict !== 'damaged';
  // Only the helper can hash on the server, and a server that the last sync could not use is left alone.
  const canCompare = lastSync.transport === 'helper' && verdict !== 'held';
  const due: Record<Chore, boolean> = {
    'read-back': dates.round !== undefined || isDue(dates.allReadSince, READ_BACK_MS, firstRead),
    compare: canCompare && (dates.comparing !== undefined || isDue(dates.comparedAt, COMPARE_MS)),
    pack: untroubled && isDue(dates.packedAt, PACK_MS),
  };
  return (Object.keys(due) as Chore[]).filter((chore) => due[chore]);
}
