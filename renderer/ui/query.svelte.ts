import { untrack } from 'svelte';
import type { Result } from '#shared/api.ts';
import type { Failure } from '#shared/errors.ts';

/**
 * An answer that is asked for again whenever anything that `ask` reads changes. The old one stays until the new one
 * comes. Make it while a component starts.
 */
export class Query<Value> {
  value = $state.raw<Value>();
  failure = $state.raw<Failure | null>(null);
  loading = $state(true);
  #round = $state(0);

  constructor(ask: () => Promise<Result<Value>> | undefined) {
    $effect(() => {
      void this.#round;
      let wanted = true;
      const answer = ask();
      this.loading = answer !== undefined;
      void answer?.then((result) => {
        if (!wanted) return;
        this.loading = false;
        this.failure = result.ok ? null : result.failure;
        this.value = result.ok ? result.value : undefined;
      });
      return () => (wanted = false);
    });
  }

  again(): void {
    untrack(() => this.#round++);
  }
}
