// The one snapshot that a copy puts forward. Pure. Times are in milliseconds.
import { FUTURE_MS } from './clocks.ts';
import type { ReportedCopy, SnapshotRow } from './report.ts';

export interface Contender {
  machine: string;
  copy: ReportedCopy;
  writtenAt: number;
  /** How far the machine's clock seemed behind. */
  skew: number;
  /** It has reported within its own limit of staleness. */
  isHeard: boolean;
}

export interface Candidate {
  machine: string;
  number: number;
  takenAt: number;
  files: number;
  bytes: number;
  /** The last time that it is known to have matched the server, as far as it could read. */
  asOf: number;
  /** The last time that nothing was unread: the copy holds all that it did then. Undefined if there never was one. */
  wholeAt: number | undefined;
  /** The first copy never finished. */
  unfinished: boolean;
  unread: number;
  excludes: string[];
  damage: number;
  isAway: boolean;
  /** Its clock is so slow that it may date from after the time asked for. */
  mayBeLate: boolean;
  /** The copy's finished snapshots before it, oldest first. */
  earlier: SnapshotRow[];
}

/** Undefined if the copy has nothing, or nothing from before `before`. */
export function candidateOf(
  { machine, copy, writtenAt, skew }: Contender,
  before = Infinity,
): Candidate | undefined {
  if (copy.verdict === 'retired') return undefined;
  const head = copy.snapshots.at(-1);
  const mirroredAt = copy.mirroredAt === null ? undefined : Date.parse(copy.mirroredAt);
  // A sync that changes nothing adds no snapshot, and confirms the newest.
  const confirmed = (row: SnapshotRow): number | undefined =>
    row === head && !row[4]?.partial ? mirroredAt : undefined;
  // A snapshot dated after its own report was taken while the clock ran ahead.
  const dateOf = (row: SnapshotRow): number =>
    row[1] > writtenAt + FUTURE_MS ? (confirmed(row) ?? Infinity) : row[1];
  const takenBefore = (lag: number): SnapshotRow[] =>
    copy.snapshots.filter((row) => dateOf(row) + lag < before);
  // A slow clock makes a snapshot seem earlier than it was, and a fast one makes it seem newer.
  const surely = takenBefore(Math.max(0, skew));
  const settle = (time: number): number => Math.min(time + Math.min(0, skew), before);

  const rows = surely.length > 0 ? surely : takenBefore(0);
  const finished = rows.filter((row) => !row[4]?.partial);
  const row = finished.at(-1) ?? rows.at(-1);
  if (!row) return undefined;
  const [number, , files, bytes, { partial = false, unread = 0, excludes = -1 } = {}] = row;
  const lastMatch = (one: SnapshotRow): number => Math.max(dateOf(one), confirmed(one) ?? 0);
  const looked = row === head && copy.lastSync?.outcome === 'incomplete' ? Date.parse(copy.lastSync.at) : 0;
  const whole = finished.findLast((one) => !one[4]?.unread);
  const wholeTimes = [whole && lastMatch(whole), confirmed(row)].filter((time) => time !== undefined);
  return {
    ...{ machine, number, files, bytes, unread, takenAt: dateOf(row) },
    asOf: settle(Math.max(lastMatch(row), unread > 0 ? Math.min(looked, writtenAt) : 0)),
    wholeAt: wholeTimes.length > 0 ? settle(Math.max(...wholeTimes)) : undefined,
    unfinished: partial,
    excludes: copy.excludes[excludes] ?? [],
    damage: Math.max(copy.damage, copy.verdict === 'damaged' ? 1 : 0),
    isAway: copy.verdict === 'unavailable',
    mayBeLate: surely.length === 0,
    earlier: finished.slice(0, -1),
  };
}
