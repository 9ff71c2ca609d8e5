import type { FleetCopy, FleetView } from '#shared/fleet.ts';

/** A copy's verdict, so many seconds after the reading: with no news of it, a good one goes out of date. */
export function verdictAfter(copy: FleetCopy, seconds: number): FleetCopy['verdict'] {
  const overdue = copy.ageSeconds !== null && copy.ageSeconds + seconds > copy.staleAfterSeconds;
  return copy.verdict === 'fresh' && overdue ? 'stale' : copy.verdict;
}

/** By mirror, how many of the copies that were fresh at the reading no longer are. */
export function lapsedAfter({ copies }: Pick<FleetView, 'copies'>, seconds: number): Map<string, number> {
  const lapsed = new Map<string, number>();
  for (const copy of copies) {
    if (verdictAfter(copy, seconds) !== copy.verdict)
      lapsed.set(copy.mirror, (lapsed.get(copy.mirror) ?? 0) + 1);
  }
  return lapsed;
}
