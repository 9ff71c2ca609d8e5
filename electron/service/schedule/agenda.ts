import { hostname } from 'node:os';
import { type Failure, LifeboatError } from '#shared/errors.ts';
import type { LastSync, MirrorStatus } from '#shared/status.ts';
import { afterQuietHours } from '../../engine/mirror/line-rules.ts';
import { loadMirror } from '../../engine/mirror/mirror.ts';
import { layoutOf } from '../../engine/store/layout.ts';
import { readState } from '../../engine/store/state.ts';
import { HOUR_MS, isoTime } from '../../engine/time.ts';
import type { Chore } from '../jobs/tasks/schedule.ts';
import { dueChores } from './chores.ts';
import { staggerOf, type Timing } from './next-run.ts';

export type Work = 'sync' | 'drill' | Chore;

/** How long a mirror that someone else is using is left alone. */
const GIVE_WAY_MS = 15_000;
/** Whatever the record says, no work follows itself sooner than this. */
const SHORTEST_REST_MS = 250;
const FAILED_CHORE_MS = HOUR_MS;
/** A drill may restore the whole tree before it fails. */
const FAILED_DRILL_MS = 12 * HOUR_MS;

/** What the scheduler knows about one mirror that the mirror's own record cannot say. */
export class Agenda {
  requested = false;
  running: { work: Work; stop(): void } | undefined;
  /** On the steady clock, so that setting the time cannot stretch a rest. */
  private readonly restsUntil = new Map<Work, number>();
  /** A run that left no record, as on a read-only disk. It stands in until the record moves on. */
  private unrecorded: { lastSync: LastSync; over: string | undefined } | undefined;

  constructor(private readonly home: string) {}

  /** Undefined while its folder is away. */
  timing(status: MirrorStatus, wokeAt: number): Timing | undefined {
    try {
      const { registration, identity } = loadMirror(this.home, status.name);
      const { waiting } = status.line;
      const waitEnds = waiting ? Date.parse(waiting.until) : -Infinity;
      return {
        status: { ...status, lastSync: this.lastSync(status) },
        everySeconds: registration.everySeconds,
        liveWatch: registration.liveWatch,
        stagger: staggerOf(hostname(), identity.id),
        createdAt: Date.parse(identity.createdAt),
        wokeAt,
        requested: this.requested,
        lineOpensAt: (time) => afterQuietHours(registration.line, Math.max(time, waitEnds)),
      };
    } catch (error) {
      if (error instanceof LifeboatError) return undefined;
      throw error;
    }
  }

  dueChore({ folder, line }: MirrorStatus, timing: Timing, now: number): Chore | undefined {
    // The other chores never leave this computer.
    const mayStart = (chore: Chore): boolean =>
      this.restLeft(chore) === 0 && !(chore === 'compare' && line.waiting);
    return dueChores(timing, readState(layoutOf(folder)), now).find(mayStart);
  }

  restLeft(work: Work): number {
    return Math.max(0, (this.restsUntil.get(work) ?? 0) - performance.now());
  }

  /** `before` is what the work was started from. */
  ended(work: Work, before: Timing, took: number, failure: Failure | undefined): void {
    if (work !== 'drill') this.running = undefined;
    // A chore rests as long as it worked, which leaves the disk to others half of the time.
    let rest = work === 'sync' ? 0 : took;
    if (failure?.code === 'busy' || failure?.code === 'waiting') {
      rest = Math.min(GIVE_WAY_MS, (before.everySeconds ?? Infinity) * 1000);
      if (work === 'sync') this.requested ||= before.requested;
    } else if (failure && work === 'sync') this.noteFailure(before.status.lastSync, failure);
    else if (failure && failure.code !== 'cancelled')
      rest = work === 'drill' ? FAILED_DRILL_MS : FAILED_CHORE_MS;
    this.restsUntil.set(work, performance.now() + Math.max(rest, SHORTEST_REST_MS));
  }

  private noteFailure(previous: LastSync | null, error: Failure): void {
    if (error.code === 'paused') return;
    const failures = error.code === 'cancelled' ? 0 : (previous?.failures ?? 0) + 1;
    const over = previous && previous === this.unrecorded?.lastSync ? this.unrecorded.over : previous?.at;
    this.unrecorded = { lastSync: { at: isoTime(), outcome: 'failed', wireBytes: 0, error, failures }, over };
  }

  private lastSync({ lastSync }: MirrorStatus): LastSync | null {
    return this.unrecorded && this.unrecorded.over === lastSync?.at ? this.unrecorded.lastSync : lastSync;
  }
}
