import type { DrillStatus } from './drill.ts';
import type { Failure } from './errors.ts';
import type { Hold } from './guard.ts';
import type { LineStatus } from './line.ts';
import type { Notice } from './notices.ts';
import type { Managed } from './policy.ts';
import type { Problem, Unread } from './reports.ts';

/** Worst first: a mirror gets the first that fits. */
export const VERDICTS = [
  'unavailable',
  'held',
  'damaged',
  'incomplete',
  'never-synced',
  'stale',
  'fresh',
] as const;

export type Verdict = (typeof VERDICTS)[number];

export interface LastVerify {
  at: string;
  files: number;
  bytes: number;
  problemCount: number;
  /** The first of the problems; `verify` itself names them all. */
  problems: Problem[];
}

/** How far the reading back of the copy and its history has come. A verify by hand is a whole round at once. */
export interface ReadBack {
  /** How much of this round has been read, from 0 to 1. Null between rounds. */
  share: number | null;
  /** Every byte has been read since this date: the start of the last whole round. */
  allReadSince: string | null;
  /** When the server last hashed its files to compare them with the copy. */
  comparedAt: string | null;
}

export interface LastSync {
  at: string;
  outcome: 'synced' | 'incomplete' | 'held' | 'failed';
  transport?: 'helper' | 'sftp';
  /** Whether its key could only read. Absent after a failure. */
  confined?: boolean | undefined;
  wireBytes: number;
  error?: Failure;
  endedAt?: string;
  /** How many syncs in a row have failed, this one included. */
  failures?: number;
}

/** Times are ISO 8601. */
export interface MirrorStatus {
  name: string;
  source: string;
  folder: string;
  verdict: Verdict;
  /** Why it has that verdict, as a sentence. */
  reason: string;
  /** The start of the last scan whose result was wholly mirrored. */
  mirroredAt: string | null;
  ageSeconds: number | null;
  staleAfterSeconds: number;
  /** Regular files in the copy, and their size. */
  files: number;
  bytes: number;
  /** By its owner, or by the policy. */
  paused: boolean;
  /** Absent if there is no policy. */
  managed?: Managed;
  line: LineStatus;
  lastSync: LastSync | null;
  lastVerify: LastVerify | null;
  readBack: ReadBack;
  drill: DrillStatus;
  hold: Hold | null;
  unreadCount: number;
  /** The first of the paths that the last sync could not copy. */
  unread: Unread[];
  notices: Notice[];
  /** What the system last said of its disk. Absent until a policy or a fleet has made Lifeboat ask. */
  encryption?: { state: 'encrypted' | 'plain' | 'unknown'; detail: string; at: string };
}
