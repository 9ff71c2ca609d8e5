// When a mirror syncs next. It depends on the mirror's own record and the clock, so a restart changes nothing and
// a sync from the command line counts. Times are in milliseconds.
import { createHash } from 'node:crypto';
import type { ErrorCode, Failure } from '#shared/errors.ts';
import type { LastSync, MirrorStatus } from '#shared/status.ts';
import type { Outlook } from '#shared/unattended.ts';
import { CLOCK_SLACK_MS, HOUR_MS, MINUTE_MS } from '../../engine/time.ts';

/** Time to finish setting up a new mirror before its first copy begins. */
const FIRST_RUN_MS = 2 * MINUTE_MS;
const FIRST_RETRY_MS = MINUTE_MS;
const LONGEST_RETRY_MS = HOUR_MS;
/** Trying again does not mend these, and a server may ban an address that keeps being refused. */
const NEEDS_OWNER: ErrorCode[] = ['sign-in-needed', 'host-key-unknown', 'host-key-changed'];
const GENTLEST_RETRY_MS = 6 * HOUR_MS;
/** After waking, the network may take this long to come back. */
const SETTLING_MS = 3 * MINUTE_MS;
const LONGEST_CATCH_UP_MS = 30 * MINUTE_MS;

export interface Timing {
  status: Pick<
    MirrorStatus,
    'verdict' | 'paused' | 'lastSync' | 'mirroredAt' | 'ageSeconds' | 'staleAfterSeconds'
  >;
  everySeconds: number | null;
  /** It is synced by itself then too, so it gets upkeep even with no schedule. */
  liveWatch: boolean;
  /** Where in each interval this mirror's turn comes, from 0 to 1. */
  stagger: number;
  createdAt: number;
  /** When the service started, or the computer last woke. */
  wokeAt: number;
  /** A sync has been asked for ahead of its turn. */
  requested: boolean;
  /** The first time, from the given one, that is outside quiet hours and within the data budget. */
  lineOpensAt?: (time: number) => number;
}

export interface NextRun {
  /** Not after `now` when it is due, and null when nothing is planned. */
  at: number | null;
  retry: Outlook['retry'];
}

/** The same for one mirror on one machine, so that a studio's machines do not all call on the hour. */
export function staggerOf(machine: string, mirrorId: string): number {
  return createHash('sha256').update(`${machine}\n${mirrorId}`).digest().readUInt32BE() / 2 ** 32;
}

/** A cancel is its owner's choice, and is no reason to hurry back. */
function failureOf(lastSync: LastSync | null): Failure | undefined {
  return lastSync?.error?.code === 'cancelled' ? undefined : lastSync?.error;
}

const endOf = ({ at, endedAt = at }: LastSync): number => Date.parse(endedAt);

function retryDelay({ everySeconds, wokeAt }: Timing, lastSync: LastSync, failure: Failure): number {
  const every = (everySeconds ?? 3600) * 1000;
  if (NEEDS_OWNER.includes(failure.code)) return Math.max(every, GENTLEST_RETRY_MS);
  const doublings = endOf(lastSync) < wokeAt + SETTLING_MS ? 0 : (lastSync.failures ?? 1) - 1;
  return Math.min(FIRST_RETRY_MS * 2 ** doublings, LONGEST_RETRY_MS, every);
}

/** How far the clock has been set back since a good sync: the copy's age has kept count, and the clock has not. */
function clockLoss({ lastSync, mirroredAt, ageSeconds }: Timing['status'], now: number): number {
  if (lastSync?.outcome !== 'synced' || mirroredAt === null || ageSeconds === null) return 0;
  const loss = ageSeconds * 1000 - (now - Date.parse(mirroredAt));
  return loss > CLOCK_SLACK_MS ? loss : 0;
}

function nextTurn({ status, stagger }: Timing, lastSync: LastSync, every: number): number {
  const began = Date.parse(lastSync.at);
  const offset = Math.floor(stagger * every);
  const earliest = Math.max(began + every / 2, endOf(lastSync));
  const turn = Math.ceil((earliest - offset) / every) * every + offset;
  // Getting back in step after a sync by hand is not worth going stale for.
  return turn < began + status.staleAfterSeconds * 1000 ? turn : Math.min(turn, began + every);
}

export function nextRun(timing: Timing, now: number): NextRun {
  const due = dueRun(timing, now);
  if (due.at === null) return due;
  const wanted = Math.max(due.at, now);
  const allowed = timing.lineOpensAt?.(wanted) ?? wanted;
  return allowed > wanted ? { ...due, at: allowed } : due;
}

function dueRun(timing: Timing, now: number): NextRun {
  const { status, everySeconds, createdAt, requested } = timing;
  const { lastSync } = status;
  if (status.paused || status.verdict === 'unavailable' || (everySeconds === null && !requested))
    return { at: null, retry: null };
  // A date in the future means that the clock was set back. Waiting for it could take years.
  const after = (time: number, planned: number): number => (time > now + CLOCK_SLACK_MS ? now : planned);

  const failure = failureOf(lastSync);
  if (lastSync && failure) {
    const at = after(endOf(lastSync), endOf(lastSync) + retryDelay(timing, lastSync, failure));
    return { at, retry: { attempt: lastSync.failures ?? 1, failure } };
  }
  if (requested || everySeconds === null) return { at: now, retry: null };
  const every = everySeconds * 1000;
  const at = lastSync
    ? after(endOf(lastSync), nextTurn(timing, lastSync, every) - clockLoss(status, now))
    : after(createdAt, createdAt + Math.min(every, FIRST_RUN_MS));
  return { at, retry: null };
}

/** Whether a mirror that fell behind during sleep may yet put that right by itself, so that an alarm can wait. */
export function isCatchingUp(timing: Timing, now: number): boolean {
  const { status, wokeAt } = timing;
  const { at, retry } = nextRun(timing, now);
  if (at === null || now > wokeAt + LONGEST_CATCH_UP_MS) return false;
  const ended = status.lastSync ? endOf(status.lastSync) : -Infinity;
  if (retry && !NEEDS_OWNER.includes(retry.failure.code) && ended < wokeAt + SETTLING_MS) return true;
  return at <= now && (ended < wokeAt || ended > now);
}
