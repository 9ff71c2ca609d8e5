// The run log as a person reads it: routine folded away, and sizes over time.
import type { Chart, Period, Run } from '#shared/api/activity.ts';
import type { Layout } from '../store/layout.ts';
import { type LoggedRun, loggedRuns } from '../store/log.ts';

const MAX_PERIODS = 60;
const [HOUR, DAY] = [3600, 86_400];
const PERIOD_SECONDS = [60, 600, HOUR, 6 * HOUR, DAY, 7 * DAY, 28 * DAY];

function outcomeOf({ job, outcome, error, problems, repaired }: LoggedRun): Run['outcome'] {
  if (error) return error.code === 'cancelled' ? 'cancelled' : 'failed';
  if (job === 'sync') return outcome ?? 'synced';
  if (problems) return 'damaged';
  return repaired ? 'repaired' : 'sound';
}

function toRun(logged: LoggedRun): Run {
  const { job, at, snapshot = null, changes = null, changedBytes = 0, wireBytes = 0 } = logged;
  const { files = null, bytes = null, seconds = null, problems = 0, repaired = 0 } = logged;
  const ending = { outcome: outcomeOf(logged), error: logged.error?.message ?? null, problems, repaired };
  const sizes = { changedBytes, wireBytes, files, bytes, seconds };
  return { job, at, firstAt: at, times: 1, snapshot, changes, ...ending, ...sizes };
}

/** Newest first. Different jobs fold past each other, but nothing folds past a run that changed the mirror. */
export function foldRuns(log: LoggedRun[]): Run[] {
  const runs: Run[] = [];
  const open = new Map<Run['job'], Run>();
  for (const run of log.map(toRun).reverse()) {
    const later = open.get(run.job);
    if (run.snapshot !== null || run.repaired > 0) {
      open.clear();
      runs.push(run);
    } else if (
      later?.outcome === run.outcome &&
      later.error === run.error &&
      later.problems === run.problems
    ) {
      later.times++;
      later.firstAt = run.at;
      later.wireBytes += run.wireBytes;
    } else {
      open.set(run.job, run);
      runs.push(run);
    }
  }
  return runs;
}

/** Each log keeps its own order, which its times do not show after a clock was set back. */
function interleaved(runs: LoggedRun[], drills: LoggedRun[]): LoggedRun[] {
  const all: LoggedRun[] = [];
  let next = 0;
  for (const run of runs) {
    for (let drill = drills[next]; drill && drill.at < run.at; drill = drills[++next]) all.push(drill);
    all.push(run);
  }
  return [...all, ...drills.slice(next)];
}

export function listRuns(layout: Layout): Run[] {
  return foldRuns(interleaved(loggedRuns(layout), loggedRuns(layout, 'drills')));
}

/** Equal periods up to `now`, which begin at round local times. */
export function chartRuns(log: LoggedRun[], now: number, days = Infinity): Chart {
  const timed = log.map((run) => ({ run, time: Date.parse(run.at) })).sort((a, b) => a.time - b.time);
  // A clock that was set back leaves runs in the future.
  const end = Math.max(now, timed.at(-1)?.time ?? now);
  const from = Math.max(timed[0]?.time ?? end, end - days * DAY * 1000);
  const least = (end - from) / 1000 / (MAX_PERIODS - 1);
  const periodSeconds = PERIOD_SECONDS.find((seconds) => seconds >= least) ?? Math.ceil(least / DAY) * DAY;
  const length = periodSeconds * 1000;
  const zone = new Date(end).getTimezoneOffset() * 60_000;
  const first = Math.floor((from - zone) / length) * length + zone;

  const periods: Period[] = [];
  let treeBytes: number | null = null;
  let next = 0;
  for (let start = first; timed.length > 0 && start <= end; start += length) {
    const period = { start: new Date(start).toISOString(), wireBytes: 0, syncs: 0 };
    for (let item = timed[next]; item && item.time < start + length; item = timed[++next]) {
      if (item.run.job === 'sync') treeBytes = item.run.bytes ?? treeBytes;
      if (item.time < start) continue;
      period.wireBytes += item.run.wireBytes ?? 0;
      period.syncs += Number(item.run.job === 'sync');
    }
    periods.push({ ...period, treeBytes });
  }
  return { periodSeconds, periods };
}
