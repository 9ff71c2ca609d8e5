import type { CallInput, CallName } from '#shared/api.ts';
import type { Failure } from '#shared/errors.ts';
import type { Client } from '../service/client.svelte.ts';

/** What a screen's buttons do to one mirror, and why the last of them did not work. */
export class Controls {
  refusal = $state.raw<Failure | null>(null);
  acting = $state(false);

  readonly #client: Client;
  readonly #name: () => string;

  constructor(client: Client, name: () => string) {
    this.#client = client;
    this.#name = name;
  }

  /** Resolves to whether it worked. */
  async act<Name extends CallName>(call: Name, input: CallInput<Name>): Promise<boolean> {
    this.acting = true;
    this.refusal = await this.#client.act(call, input);
    this.acting = false;
    return this.refusal === null;
  }

  sync(options: Omit<CallInput<'startSync'>, 'name'> = {}): Promise<boolean> {
    return this.act('startSync', { name: this.#name(), ...options });
  }

  verify(options: Omit<CallInput<'startVerify'>, 'name'> = {}): Promise<boolean> {
    return this.act('startVerify', { name: this.#name(), ...options });
  }

  drill(options: Omit<CallInput<'startDrill'>, 'name'> = {}): Promise<boolean> {
    return this.act('startDrill', { name: this.#name(), ...options });
  }

  cancel(jobId: string): Promise<boolean> {
    return this.act('cancelJob', { jobId });
  }

  pause(): Promise<boolean> {
    return this.act('pauseMirror', { name: this.#name() });
  }

  async resume(): Promise<boolean> {
    return (await this.act('resumeMirror', { name: this.#name() })) && this.catchUp();
  }

  async exclude(path: string): Promise<boolean> {
    return (await this.act('excludePath', { name: this.#name(), path })) && this.catchUp();
  }

  async unguardPackages(): Promise<boolean> {
    return (await this.act('unguardPackages', { name: this.#name() })) && this.catchUp();
  }

  /** The schedule may have got there first, which is as good. */
  async catchUp(): Promise<boolean> {
    await this.sync();
    if (this.refusal?.code === 'busy') this.refusal = null;
    return this.refusal === null;
  }
}
