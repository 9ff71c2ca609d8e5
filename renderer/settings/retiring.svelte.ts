import { createContext } from 'svelte';
import type { CallOutput, Result } from '#shared/api.ts';
import type { Client } from '../service/client.svelte.ts';

export interface Retirement {
  name: string;
  /** Null while it runs. */
  result: Result<CallOutput<'retireMirror'>> | null;
}

/** The copies retired from this window. A mirror's own screen goes with it, so the outcome is kept here. */
export class Retirements {
  list = $state.raw<Retirement[]>([]);
  readonly #client: Client;

  constructor(client: Client) {
    this.#client = client;
  }

  isRunning(name: string): boolean {
    return this.list.some((each) => each.name === name && !each.result);
  }

  async retire(name: string, evenIfHeld: boolean): Promise<void> {
    this.#note({ name, result: null });
    const result = await this.#client.call('retireMirror', { name, evenIfHeld });
    await this.#client.refresh();
    this.#note({ name, result });
  }

  dismiss(name: string): void {
    this.list = this.list.filter((each) => each.name !== name);
  }

  #note(retirement: Retirement): void {
    this.dismiss(retirement.name);
    this.list = [...this.list, retirement];
  }
}

export const [useRetirements, provideRetirements] = createContext<Retirements>();
