// A logged run in words, for the Activity tab and `lifeboat activity`.
import type { Run } from './api/activity.ts';
import { formatCount, plural } from './format.ts';
import { CHANGE_KINDS, type ChangeCounts } from './reports.ts';

const JOBS: Record<Run['job'], string> = { sync: 'Sync', verify: 'Verify', drill: 'Drill' };

export function changeWords(changes: ChangeCounts): string {
  return CHANGE_KINDS.filter((kind) => changes[kind] > 0)
    .map((kind) => `${formatCount(changes[kind])} ${kind}`)
    .join(', ');
}

function titleOfOne({ job, outcome, snapshot, changes, problems, repaired }: Run): string {
  switch (outcome) {
    case 'synced':
      return snapshot && changes ? changeWords(changes) || 'Folders or details changed' : 'Nothing changed';
    case 'incomplete':
    case 'held':
      return `Sync ${outcome}`;
    case 'failed':
      return job === 'drill' ? 'Drill could not run' : `${JOBS[job]} failed`;
    case 'cancelled':
      return `${JOBS[job]} stopped early`;
    case 'sound':
      return job === 'drill' ? 'Drill passed' : 'Verified, no problems';
    case 'repaired':
      return `Repaired ${plural(repaired, 'problem')}`;
    case 'damaged':
      return `${JOBS[job]} found ${plural(problems, 'problem')}`;
  }
}

export function titleOf(run: Run): string {
  return run.times > 1 ? `${titleOfOne(run)}, ${formatCount(run.times)} times` : titleOfOne(run);
}
