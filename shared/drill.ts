import { formatBytes, formatDuration, plural } from './format.ts';
import type { PathTrouble } from './restore.ts';

export type DrillProblemKind =
  /** The mirror has no sound copy of it. A repair mends these, as it does the same kinds from a verify. */
  | 'missing'
  | 'damaged'
  | 'history-missing'
  | 'history-damaged'
  | 'catalog'
  /** The restore did not put it in place, or put something else there. */
  | 'not-restored'
  | 'wrong-content'
  /** The mirror's command failed on the restored tree; `path` is empty. */
  | 'command';

export interface DrillProblem {
  /** Relative to the tree. */
  path: string;
  kind: DrillProblemKind;
  detail: string;
  snapshot?: string;
}

/** How long all of the newest snapshot takes to restore and prove, into a folder on the scratch disk. */
export interface RecoveryEstimate {
  seconds: number;
  /** `whole`: it was done and timed. `bound`: the sample had no large file to time, so the truth is less. */
  basis: 'whole' | 'sample' | 'bound';
  /** The costs that a sample showed. */
  secondsPerFile?: number;
  secondsPerByte?: number;
}

export interface DrillResult {
  at: string;
  /** It took the whole of the newest snapshot, and every earlier version in history. */
  everything: boolean;
  /** The snapshots that it restored from, newest first. */
  snapshots: string[];
  /** The files and links that came back right, and how many of them were earlier versions. */
  files: number;
  bytes: number;
  earlierVersions: number;
  seconds: number;
  problemCount: number;
  /** In a status, the first of them. */
  problems: DrillProblem[];
  /** Null if the mirror names no command, or the tree did not come back whole for it. */
  command: { passed: boolean; seconds: number; output: string } | null;
  /** Null if the newest snapshot had problems. */
  estimate: RecoveryEstimate | null;
}

export interface DrillReport extends DrillResult {
  name: string;
  /** What the scratch disk cannot hold, such as two names that differ only in case. It was not tested. */
  skipped: PathTrouble[];
  /** Why the result is not in the mirror's status, if it is not. */
  notStored?: string;
}

export interface DrillStatus {
  last: DrillResult | null;
  /** The last drill found problems, and no repair has mended them since. */
  failing: boolean;
  overdue: boolean;
  /** Null if none runs by itself. */
  everySeconds: number | null;
  /** The latest attempt, if that could not run. It says nothing of the copy. */
  fault: { at: string; message: string } | null;
}

export const ESTIMATE_SCOPE =
  'That is for restoring and proving every file on this computer. It leaves out carrying the disk, sending over a network, and reviewing conflicts.';

const NEEDS_DRILL: DrillProblemKind[] = ['not-restored', 'wrong-content', 'command'];

export const isRepairable = ({ kind }: Pick<DrillProblem, 'kind'>): boolean => !NEEDS_DRILL.includes(kind);

/** "about 3 hours". */
export function describeEstimate({ seconds, basis }: RecoveryEstimate): string {
  if (seconds < 60) return 'under a minute';
  // Up to two of a unit, the next smaller one is used, so that 110 minutes are not called an hour.
  const [unit, length] =
    seconds < 7200 ? ['minute', 60] : seconds < 172_800 ? ['hour', 3600] : ['day', 86_400];
  return `${basis === 'bound' ? 'at most' : 'about'} ${plural(Math.ceil(seconds / length), unit)}`;
}

export function describeDrilled({
  files,
  bytes,
  earlierVersions,
  everything,
  problems,
}: DrillResult): string {
  const whole = problems.every(({ kind }) => kind === 'command') ? 'everything' : 'all that it could';
  const earlier =
    earlierVersions > 0 ? `, ${earlierVersions === 1 ? 'one' : earlierVersions} of them from history` : '';
  return `${everything ? whole : 'a sample'}: ${plural(files, 'file')} (${formatBytes(bytes)})${earlier}`;
}

export function describeDrillFailure({ problems, problemCount }: DrillResult): string {
  const [first] = problems;
  if (first?.kind === 'command') return `The last drill restored every file, but ${first.detail}.`;
  const example = first ? ` (${first.path && `${first.path}: `}${first.detail})` : '';
  return `The last drill found ${plural(problemCount, 'problem')} in restoring the copy${example}.`;
}

export const describeInterval = (seconds: number | null): string =>
  seconds === null ? 'None is scheduled' : `One runs every ${formatDuration(seconds).replace(/^1 /, '')}`;
