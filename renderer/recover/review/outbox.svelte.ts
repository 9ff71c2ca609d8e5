import type { Result } from '#shared/api.ts';
import { MAX_STEPS, type Step } from '#shared/api/review.ts';
import type { Failure } from '#shared/errors.ts';

/** Decisions on their way to the disk, in order. One leaves only once the service says that it is saved. */
export class Outbox {
  steps = $state.raw<Step[]>([]);
  failure = $state.raw<Failure | null>(null);
  readonly #send: (steps: Step[]) => Promise<Result<unknown>>;
  #sending = Promise.resolve(true);

  constructor(send: (steps: Step[]) => Promise<Result<unknown>>) {
    this.#send = send;
  }

  add(step: Step): void {
    this.steps = [...this.steps, step];
    void this.flush();
  }

  /** True once all are saved. */
  flush(): Promise<boolean> {
    return (this.#sending = this.#sending.then(() => this.#drain()));
  }

  discard(): void {
    this.steps = [];
    this.failure = null;
  }

  async #drain(): Promise<boolean> {
    while (this.steps.length > 0) {
      const batch = this.steps.slice(0, MAX_STEPS);
      const result = await this.#send(batch);
      this.failure = result.ok ? null : result.failure;
      if (!result.ok) return false;
      this.steps = this.steps.filter((step) => !batch.includes(step));
    }
    return true;
  }
}
