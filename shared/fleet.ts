// Every machine's copies, as read from the fleet's folder. Times are ISO 8601. All text is untrusted.
import type { MirrorStatus, Verdict } from './status.ts';

export type CopyVerdict = Verdict | 'retired';

export const ENCRYPTIONS = ['encrypted', 'plain', 'unknown'] as const;

/** What a copy offers to recover from. */
export interface Offer {
  /** For `restore --at`, on that machine. */
  snapshot: string;
  /** When the snapshot was last known to match the server. */
  asOf: string;
  files: number;
  bytes: number;
  /** What is wrong with it, as phrases such as "has 3 damaged files". Empty if nothing is. */
  flaws: string[];
}

export interface FleetCopy {
  machine: string;
  mirror: string;
  source: string;
  /** On that machine. */
  folder: string;
  /** As of the reading: a copy that was fresh when reported goes stale by itself. */
  verdict: CopyVerdict;
  /** Null if it was never wholly synced, is retired, or its dates cannot be believed. */
  ageSeconds: number | null;
  staleAfterSeconds: number;
  files: number;
  bytes: number;
  paused: boolean;
  /** `error` is an error code. `confined` is whether the key that it used could only read; absent if unknown. */
  lastSync: {
    at: string;
    outcome: string;
    error?: string | undefined;
    confined?: boolean | undefined;
  } | null;
  lastVerify: { at: string; problemCount: number } | null;
  lastDrill: { at: string; problemCount: number } | null;
  encryption: (typeof ENCRYPTIONS)[number];
  /** Of Lifeboat, on that machine. */
  version: string;
  reportedAt: string;
  /** How far the machine's clock seemed behind when its report arrived; negative if ahead, 0 if about right. */
  clockSkewSeconds: number;
  best: boolean;
  /** Its place among the mirror's copies, from 1. Null, as is `offer`, if it has nothing to recover from. */
  rank: number | null;
  offer: Offer | null;
}

export interface BestCopy extends Offer {
  machine: string;
  /** Why it comes first, as a sentence. */
  reason: string;
  /** What to weigh before recovering from it, as sentences. */
  cautions: string[];
}

export interface FleetMirror {
  name: string;
  freshCopies: number;
  requiredCopies: number;
  best: BestCopy | null;
}

export const REPORT_FAULTS = [
  'corrupt',
  'oversized',
  'future-dated',
  'misnamed',
  'not-a-file',
  'unreadable',
  'newer-format',
] as const;

export interface ReportProblem {
  /** Its name in the fleet's folder. */
  file: string;
  kind: (typeof REPORT_FAULTS)[number];
  /** The cause, as a short phrase. */
  detail: string;
}

export interface FleetView {
  location: string;
  readAt: string;
  /** Null unless the reports are those kept from an earlier reading. Ages are still those of `readAt`. */
  savedAt: string | null;
  /** The ranking is as of this time, if one was asked for. Verdicts and ages are always those of now. */
  before: string | null;
  transport: 'helper' | 'sftp' | 'local';
  /** There is a mirror, each has the fresh copies that it needs, and the reports were read just now. */
  fine: boolean;
  mirrors: FleetMirror[];
  /** By mirror, then best first. */
  copies: FleetCopy[];
  /** Authorised machines with no report. */
  neverReported: string[];
  /** Machines whose report names no mirror. */
  withoutCopies: string[];
  problems: ReportProblem[];
  /** About the reading as a whole, as sentences. */
  warnings: string[];
}

/** What the key of the last sync may do. */
export function keyOf({
  lastSync,
}: Pick<FleetCopy, 'lastSync'> | MirrorStatus): 'confined' | 'unconfined' | 'unknown' {
  if (lastSync?.confined === undefined) return 'unknown';
  return lastSync.confined ? 'confined' : 'unconfined';
}

export const KEEP_THE_HOLD =
  'It is held because the server looked damaged, and is kept as it was. Tell its owner not to accept the change.';
export const NEEDS_ANOTHER_KEY =
  'Its own key can only read, so to restore to a server, lend it one that can write.';

export const holdsNoReport = ({ copies, withoutCopies }: FleetView): boolean =>
  copies.length + withoutCopies.length === 0;

/** How this machine's reporting goes. */
export interface Reporting {
  location: string;
  /** When a report last arrived there. */
  reportedAt: string | null;
  /** The latest attempt, if that failed. */
  fault: { at: string; message: string } | null;
}
