import type { AskedSubject, DoctorOutputs } from '#shared/api/doctor.ts';
import { type Check, notRun } from '#shared/doctor.ts';
import type { Failure } from '#shared/errors.ts';
import type { Client } from '../service/client.svelte.ts';

const FOLLOW_MS = 200;

/** One screen's test of a connection. It shows its latest run alone. */
export class ConnectionTest {
  steps = $state.raw<Check[]>(notRun());
  result = $state.raw<(DoctorOutputs['testConnection'] & { jobId: string }) | null>(null);
  /** Why the test itself could not run. */
  refusal = $state.raw<Failure | null>(null);

  readonly #client: Client;
  #jobId = $state<string>();

  constructor(client: Client) {
    this.#client = client;
  }

  get isRunning(): boolean {
    return this.#jobId !== undefined;
  }

  get hasBegun(): boolean {
    return this.isRunning || this.result !== null || this.refusal !== null;
  }

  async run(
    subject: AskedSubject,
    options: { hostKey?: string; serverCommands?: boolean } = {},
  ): Promise<void> {
    this.clear();
    const jobId = (this.#jobId = crypto.randomUUID());
    const answer = this.#client.call('testConnection', { jobId, subject, ...options });
    void this.#follow(jobId);
    const result = await answer;
    if (jobId !== this.#jobId) return;
    this.#jobId = undefined;
    this.steps = result.ok ? result.value.checkup.steps : notRun();
    if (result.ok) this.result = { ...result.value, jobId };
    else this.refusal = result.failure;
  }

  /** Stops a run, and forgets what was found. */
  clear(): void {
    if (this.#jobId) void this.#client.call('cancelJob', { jobId: this.#jobId });
    this.#jobId = undefined;
    this.steps = notRun();
    this.result = this.refusal = null;
  }

  async #follow(jobId: string): Promise<void> {
    while (jobId === this.#jobId) {
      const soFar = await this.#client.call('followTest', { jobId });
      if (jobId === this.#jobId && soFar.ok && soFar.value) this.steps = soFar.value;
      await new Promise((resolve) => setTimeout(resolve, FOLLOW_MS));
    }
  }
}
