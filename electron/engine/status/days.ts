// Good and bad days, replayed from the run log.
import { type Day, DAY_STATES, type DayState } from '#shared/api/mirror.ts';
import { loadMirror } from '../mirror/mirror.ts';
import { type LoggedRun as Run, loggedRuns } from '../store/log.ts';

const DAYS = 30;

/** A sync counts from its end, though the copy's age runs from its start. What a verify finds was there already. */
const endOf = ({ job, at, seconds = 0 }: Run): number =>
  Date.parse(at) + (job === 'sync' ? seconds * 1000 : 0);

const worse = (a: DayState, b: DayState): DayState => (DAY_STATES.indexOf(a) < DAY_STATES.indexOf(b) ? a : b);

/** A copy as its runs so far have left it. */
class Standing {
  private mirroredAt: number | undefined;
  private outcome: string | undefined;
  private damaged = false;
  private drillFailed = false;

  constructor(private readonly staleAfterSeconds: number) {}

  take(run: Run): void {
    // A drill reads only a sample, so its passing clears no more than an earlier drill.
    if (run.job === 'drill' || (run.job === 'verify' && !run.problems))
      this.drillFailed = Boolean(run.problems);
    if (run.job === 'verify') this.damaged = Boolean(run.problems);
    else if (run.outcome && run.outcome !== 'failed') this.outcome = run.outcome;
    if (run.outcome === 'synced') this.mirroredAt = Date.parse(run.at);
  }

  at(time: number): DayState {
    if (this.outcome === 'held') return 'held';
    if (this.damaged || this.drillFailed) return 'damaged';
    if (this.outcome === 'incomplete') return 'incomplete';
    if (this.mirroredAt === undefined) return 'unrecorded';
    return time - this.mirroredAt > this.staleAfterSeconds * 1000 ? 'stale' : 'good';
  }
}

/** Oldest first, ending with today. Runs dated after `now` are left out, so a clock set back earns no good day. */
export function judgeDays(runs: Run[], staleAfterSeconds: number, now: Date): Day[] {
  const midnight = (daysAgo: number): number =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo).getTime();
  const waiting = [...runs].sort((a, b) => endOf(b) - endOf(a));
  function* endedBy(time: number): Generator<Run> {
    for (let run = waiting.at(-1); run && endOf(run) <= time; run = waiting.at(-1)) {
      waiting.pop();
      yield run;
    }
  }

  const standing = new Standing(staleAfterSeconds);
  for (const run of endedBy(midnight(DAYS - 1) - 1)) standing.take(run);
  return Array.from({ length: DAYS }, (_, index) => {
    const start = midnight(DAYS - 1 - index);
    const end = Math.min(midnight(DAYS - 2 - index) - 1, now.getTime());
    const day: Day = { start: new Date(start).toISOString(), state: 'unrecorded', syncs: 0, failures: 0 };
    for (const run of endedBy(end)) {
      day.state = worse(day.state, standing.at(endOf(run)));
      if (run.repaired) day.state = worse(day.state, 'damaged');
      standing.take(run);
      if (run.outcome === 'synced') day.syncs++;
      if (run.error && !['cancelled', 'paused'].includes(run.error.code)) day.failures++;
    }
    return { ...day, state: worse(day.state, standing.at(end)) };
  });
}

export function recentDays(home: string, name: string): Day[] {
  const { layout, settings } = loadMirror(home, name);
  const drills = loggedRuns(layout, 'drills').filter(({ error }) => !error);
  return judgeDays([...loggedRuns(layout), ...drills], settings.staleAfterSeconds, new Date());
}
