import { hostname } from 'node:os';
import { type Failure, LifeboatError } from '#shared/errors.ts';
import type { LastSync, MirrorStatus } from '#shared/status.ts';
import { loadMirror, type Mirror } from '../../engine/mirror/mirror.ts';
import { isoTime } from '../../engine/time.ts';
import { staggerOf, type Timing } from './next-run.ts';

/** What the scheduler knows about one mirror that the mirror's own record cannot say. */
export class Agenda {
  requested = false;
  /** On the steady clock, so that setting the time cannot stretch a rest. */
  private readonly restsUntil = { sync: 0, upkeep: 0 };
  /** A run that left no record, as on a read-only disk. It stands in until the record moves on. */
  private unrecorded: { lastSync: LastSync; over: string | undefined } | undefined;

  constructor(
    private readonly home: string,
    private readonly name: string,
  ) {}

  /** Undefined while its folder is away. */
  mirror(): Mirror | undefined {
    try {
      return loadMirror(this.home, this.name);
    } catch (error) {
      if (error instanceof LifeboatError) return undefined;
      throw error;
    }
  }

  timing({ registration, identity }: Mirror, status: MirrorStatus, wokeAt: number): Timing {
    return {
      status: { ...status, lastSync: this.lastSync(status) },
      everySeconds: registration.everySeconds,
      stagger: staggerOf(hostname(), identity.id),
      createdAt: Date.parse(identity.createdAt),
      wokeAt,
      requested: this.requested,
    };
  }

  /** `before` is the status from which the run began. */
  noteFailure(before: MirrorStatus, error: Failure): void {
    const failures = (this.lastSync(before)?.failures ?? 0) + 1;
    const lastSync = { at: isoTime(), outcome: 'failed', wireBytes: 0, error, failures } as const;
    this.unrecorded = { lastSync, over: before.lastSync?.at };
  }

  rest(from: 'sync' | 'upkeep', milliseconds: number): void {
    this.restsUntil[from] = performance.now() + milliseconds;
  }

  restLeft(from: 'sync' | 'upkeep'): number {
    return Math.max(0, this.restsUntil[from] - performance.now());
  }

  private lastSync({ lastSync }: MirrorStatus): LastSync | null {
    return this.unrecorded && this.unrecorded.over === lastSync?.at ? this.unrecorded.lastSync : lastSync;
  }
}
