import { createContext } from 'svelte';
import type { CallInput, CallName, CallOutput, Overview, Result, ServiceEvent } from '#shared/api.ts';
import type { Backend } from '#shared/backend.ts';
import type { Failure } from '#shared/errors.ts';

const TICK_MILLISECONDS = 1000;
const REREAD_SECONDS = 2;
/** Counted in ticks and not by the clock, so that waking from sleep is not mistaken for silence. */
const PATIENCE_TICKS = 8;

const UNREACHABLE: Failure = {
  code: 'unavailable',
  message:
    'Lifeboat’s service is not answering. If you started it in a terminal, start it again and open the new address.',
};

/** The window's view of the service: the latest overview, and whether it can still be believed. */
export class Client {
  overview = $state.raw<Overview | null>(null);
  /** Why the overview is out of date. While this is set, no mirror may look healthy. */
  outage = $state.raw<Failure | null>(null);
  /** Added to each age, so that it ticks between readings. */
  secondsSinceRead = $state(0);
  now = $state(Date.now());

  readonly pickPath: Backend['pickPath'];
  readonly #backend: Backend;
  #readAt = 0;
  #asked = 0;
  #answered = 0;
  #unansweredTicks = 0;

  constructor(backend: Backend) {
    this.#backend = backend;
    this.pickPath = backend.pickPath;
  }

  /** Follows the service until the returned function is called. */
  follow(): () => void {
    const unsubscribe = this.#backend.subscribe((event) => this.#receive(event));
    const timer = setInterval(() => this.#tick(), TICK_MILLISECONDS);
    void this.refresh();
    return () => {
      unsubscribe();
      clearInterval(timer);
    };
  }

  /** Never rejects: an unreachable service is a failure like any other. */
  async call<Name extends CallName>(name: Name, input: CallInput<Name>): Promise<Result<CallOutput<Name>>> {
    try {
      // Electron cannot clone Svelte's proxies.
      return await this.#backend.call(name, $state.snapshot(input) as CallInput<Name>);
    } catch {
      return { ok: false, failure: UNREACHABLE };
    }
  }

  /** A call that changes something. By the time it resolves, the overview shows the change. */
  async act<Name extends CallName>(name: Name, input: CallInput<Name>): Promise<Failure | null> {
    const result = await this.call(name, input);
    await this.refresh();
    return result.ok ? null : result.failure;
  }

  async refresh(): Promise<void> {
    const turn = ++this.#asked;
    const result = await this.call('overview', {});
    // Answers can overtake each other.
    if (turn < this.#answered) return;
    this.#answered = turn;
    this.#unansweredTicks = 0;
    this.outage = result.ok ? null : result.failure;
    if (!result.ok) return;
    this.overview = result.value;
    this.now = this.#readAt = Date.now();
    this.secondsSinceRead = 0;
  }

  #tick(): void {
    this.now = Date.now();
    // Ticks keep an age growing if the clock is set back, and the clock catches it up after sleep.
    this.secondsSinceRead = Math.max(this.secondsSinceRead + 1, (this.now - this.#readAt) / 1000);
    if (this.#answered < this.#asked) {
      if (++this.#unansweredTicks >= PATIENCE_TICKS) this.outage = UNREACHABLE;
    } else if (this.outage || this.secondsSinceRead >= REREAD_SECONDS) {
      // The command line may have changed a mirror, and sends no event.
      void this.refresh();
    }
  }

  #receive(event: ServiceEvent): void {
    if (event.name === 'changed') return void this.refresh();
    if (!this.overview) return;
    const jobs = this.overview.jobs.map((job) =>
      job.id === event.jobId ? { ...job, progress: event.progress } : job,
    );
    this.overview = { ...this.overview, jobs };
  }
}

export const [useClient, provideClient] = createContext<Client>();
