import type { Failure } from '#shared/errors.ts';
import { type FleetView, holdsNoReport } from '#shared/fleet.ts';
import type { Client } from '../service/client.svelte.ts';
import { type Place, rememberPlace } from './place.ts';

const REREAD_SECONDS = 5 * 60;
/** By now a new reading should have come, whatever kept it. */
const OLD_SECONDS = REREAD_SECONDS + 60;
/** Trying these again unasked cannot help, and refused sign-ins can lock an account. */
const NEEDS_A_PERSON: Failure['code'][] = [
  'sign-in-needed',
  'host-key-unknown',
  'host-key-changed',
  'cancelled',
];
const EMPTIED: Failure = { code: 'not-found', message: 'The folder holds no report now.' };

/** The latest reading of a fleet's folder, and how far it can still be believed. It outlives the screen. */
export class Reading {
  view = $state.raw<FleetView | null>(null);
  /** Why the latest attempt brought nothing. */
  failure = $state.raw<Failure | null>(null);
  /** Since `view` was read. */
  seconds = $state(0);
  /** Typed. Null stands for the policy's. */
  place = $state.raw<Place | null>(null);
  /** What was last asked for. The time that the ranking on screen has is `view.before`. */
  before = $state<string>();

  readonly #client: Client;
  #jobId = $state<string>();
  #viewOf = '';
  #readAt = 0;
  #triedAt = 0;

  constructor(client: Client) {
    this.#client = client;
  }

  get isRunning(): boolean {
    return this.#jobId !== undefined;
  }

  /** While this holds, nothing in the view may look healthy. */
  get isOld(): boolean {
    if (this.failure || this.#client.outage || this.view?.savedAt) return true;
    return this.seconds > OLD_SECONDS;
  }

  /** Seconds since the reports left their host. */
  get age(): number {
    return this.view?.savedAt ? Math.max(0, (this.now - Date.parse(this.view.savedAt)) / 1000) : this.seconds;
  }

  /** On the clock that the view's dates were judged by, which a browser's need not agree with. */
  get now(): number {
    return Date.parse(this.view?.readAt ?? '') + this.seconds * 1000;
  }

  async read(options: { hostKey?: string; unattended?: boolean } = {}): Promise<void> {
    this.#cancel();
    const subject = JSON.stringify(this.place ?? this.#client.overview?.policy?.fleet);
    if (subject !== this.#viewOf) [this.view, this.failure, this.#viewOf] = [null, null, subject];
    const jobId = (this.#jobId = crypto.randomUUID());
    const wanted = { ...this.place, before: this.before };
    const result = await this.#client.call('readFleet', { jobId, ...wanted, ...options });
    if (jobId !== this.#jobId) return;
    const isOnScreen = this.view !== null && this.view.before === (this.before ?? null);
    const kept = (result.ok ? holdsNoReport(result.value) : !isOnScreen)
      ? await this.#client.call('readFleet', { jobId: crypto.randomUUID(), ...wanted, last: true })
      : undefined;
    if (jobId !== this.#jobId) return;
    this.#jobId = undefined;
    this.#triedAt = Date.now();
    if (result.ok) this.failure = kept?.ok ? EMPTIED : null;
    else this.failure = result.failure;
    const shown = kept?.ok ? kept : result;
    if (!shown.ok) return;
    [this.view, this.seconds, this.#readAt] = [shown.value, 0, Date.now()];
    if (this.place) rememberPlace(this.place);
  }

  stop(): void {
    if (this.#cancel()) this.failure = { code: 'cancelled', message: 'The reading was stopped.' };
  }

  /** Keeps ages moving and the view new, until the returned function is called. */
  follow(): () => void {
    this.#age(0);
    const timer = setInterval(() => this.#tick(), 1000);
    return () => {
      clearInterval(timer);
      this.#cancel();
    };
  }

  #cancel(): boolean {
    const jobId = this.#jobId;
    this.#jobId = undefined;
    if (jobId) void this.#client.call('cancelJob', { jobId });
    return jobId !== undefined;
  }

  /** Ticks keep an age growing if the clock is set back, and the clock catches it up after sleep. */
  #age(ticks: number): void {
    this.seconds = Math.max(this.seconds + ticks, (Date.now() - this.#readAt) / 1000);
  }

  #tick(): void {
    if (!this.view) return;
    this.#age(1);
    if (this.isRunning || document.hidden || (this.failure && NEEDS_A_PERSON.includes(this.failure.code)))
      return;
    if (Math.abs(Date.now() - this.#triedAt) >= REREAD_SECONDS * 1000) void this.read({ unattended: true });
  }
}
