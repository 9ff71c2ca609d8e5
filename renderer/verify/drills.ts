import {
  describeDrillFailure,
  type DrillProblemKind,
  type DrillStatus,
  isRepairable,
} from '#shared/drill.ts';
import type { Job } from '#shared/jobs.ts';
import type { MirrorStatus } from '#shared/status.ts';
import { PROBLEMS } from '../mirror/wording.ts';
import { ago } from '../ui/time.ts';

export const DRILL_PROBLEMS: Record<DrillProblemKind, string> = {
  ...PROBLEMS,
  'not-restored': 'Not restored',
  'wrong-content': 'Restored wrongly',
  command: 'Command',
};

/** The verdict comes from a drill alone, and from something in it that no repair would mend. */
export function isBeyondRepair({ drill: { failing, last }, reason }: MirrorStatus): boolean {
  return failing && !!last && reason === describeDrillFailure(last) && !last.problems.some(isRepairable);
}

/** "Passed 2 days ago". */
export function drillOutcome({ last, failing }: DrillStatus, now: number): string {
  if (!last) return 'Never run';
  const when = ago(last.at, now);
  return last.problemCount === 0 ? `Passed ${when}` : `Failed ${when}${failing ? '' : ', since mended'}`;
}

/** Why the latest attempt gave no result. One on a read-only disk is known only to its job. */
export function drillFault({ last, fault }: DrillStatus, jobs: Job[]): string | undefined {
  const job = jobs.find(({ kind }) => kind === 'drill');
  const isOvertaken = job?.endedAt && last && last.at > job.endedAt;
  return (isOvertaken ? undefined : job?.failure?.message) ?? fault?.message;
}
