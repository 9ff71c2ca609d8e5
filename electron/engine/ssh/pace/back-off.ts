// Chooses how many bytes may be under way, from the round trip alone, in the spirit of LEDBAT (RFC 6817): whatever
// the round trip has above the shortest seen is a queue, and a video call waits in that same queue.
// Pure; times in milliseconds.
import { MINUTE_MS } from '../../time.ts';

export const TARGET_QUEUE_MS = 50;
const SMALLEST_WINDOW = 4096;
const FIRST_WINDOW = 8192;
/** Bytes a second. On a long line it gives a larger first window, and saves many slow trips. */
const FIRST_RATE = 100_000;
/** SSH's own. */
const LARGEST_WINDOW = 2 * 2 ** 20;
/** After this long, a route that has become slower is no longer mistaken for a queue. */
const REMEMBERED_MINUTES = 10;
/** How many trips it takes for a change to show. */
const LAG_TRIPS = 2;
const DEEPEST_CUT = 0.3;
const FASTEST_GROWTH = 1.5;
/** This many round trips with no queue mean that the line has room again. Each one more adds `HASTE` to the growth. */
const CALM_TRIPS = 3;
const HASTE = 0.02;

export interface Trip {
  /** When the answer came. */
  at: number;
  milliseconds: number;
  /** How long this process was too busy to notice the answer. That much of the trip may be no queue at all. */
  unheeded: number;
  /** Bytes a second since the trip before. */
  carried: number;
}

export class BackOff {
  private allowance = FIRST_WINDOW;
  private shortest: { since: number; milliseconds: number }[] = [];
  private previous = 0;
  /** The shorter of the last two, since one alone may only show that the server was busy. */
  private current = 0;
  private hasMetQueue = false;
  private calmTrips = 0;
  private drainingTrips = 0;
  /** These cannot show a deep cut yet, and acting on them would make it twice. */
  private blindTrips = 0;

  /** The round trip of the empty line. Zero until one has been timed. */
  get base(): number {
    return this.shortest.length > 0 ? Math.min(...this.shortest.map(({ milliseconds }) => milliseconds)) : 0;
  }

  /** Bytes that may be under way. */
  get window(): number {
    const share = this.drainingTrips > 0 ? (0.8 * this.base) / (this.base + TARGET_QUEUE_MS) : 1;
    return Math.max(SMALLEST_WINDOW, this.allowance * share);
  }

  /** Bytes a second that spread the window over a round trip. */
  get rate(): number {
    return (this.window * 1000) / Math.max(this.current, this.base + TARGET_QUEUE_MS / 2);
  }

  observe({ at, milliseconds, unheeded, carried }: Trip): void {
    const wasUsed = carried >= this.rate / 3;
    if (this.shortest.length === 0)
      this.allowance = Math.max(FIRST_WINDOW, (FIRST_RATE * milliseconds) / 1000);
    const isNewMinute = this.remember(at, milliseconds);
    const latest = Math.max(this.base, milliseconds - unheeded);
    this.current = Math.min(latest, this.previous || latest);
    this.previous = latest;

    // Its own queue is drained once a minute, or in time that would pass for the empty line, and grow.
    if (isNewMinute) this.drainingTrips = LAG_TRIPS;
    else if (this.drainingTrips > 0) this.drainingTrips--;
    else if (this.blindTrips > 0) this.blindTrips--;
    else {
      const wanted = this.allowance * this.factorAfter(latest, wasUsed);
      this.allowance = Math.min(LARGEST_WINDOW, Math.max(SMALLEST_WINDOW, wanted));
    }
  }

  /** Because of the lag, a step goes half of the way to the goal, unless others are suffering. */
  private factorAfter(latest: number, wasUsed: boolean): number {
    const goal = this.base + TARGET_QUEUE_MS;
    const isCalm = latest < goal - TARGET_QUEUE_MS / 2;
    if (this.current >= goal - TARGET_QUEUE_MS / 2) this.calmTrips = 0;
    if (this.current > goal) {
      this.hasMetQueue = true;
      if (this.current < goal + 4 * TARGET_QUEUE_MS) return Math.sqrt(goal / this.current);
      this.blindTrips = LAG_TRIPS;
      return Math.max(DEEPEST_CUT, goal / this.current);
    }
    // A window that was not used has not been tried, so it earns no growth.
    if (!wasUsed || latest >= goal) return 1;
    if (isCalm && !this.hasMetQueue) return FASTEST_GROWTH;
    if (isCalm) this.calmTrips++;
    const haste = HASTE * Math.max(0, this.calmTrips - CALM_TRIPS);
    return Math.min(FASTEST_GROWTH, Math.sqrt(goal / latest) + haste);
  }

  /** Returns whether a minute has just ended. */
  private remember(at: number, milliseconds: number): boolean {
    const latest = this.shortest.at(-1);
    if (latest && at - latest.since < MINUTE_MS) {
      latest.milliseconds = Math.min(latest.milliseconds, milliseconds);
      return false;
    }
    this.shortest = [...this.shortest, { since: at, milliseconds }].slice(-REMEMBERED_MINUTES);
    return latest !== undefined;
  }
}
