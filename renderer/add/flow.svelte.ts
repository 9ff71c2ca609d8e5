import type { CallInput, CallName, CallOutput } from '#shared/api.ts';
import type { Place, ScannedSource } from '#shared/api/setup.ts';
import type { Failure } from '#shared/errors.ts';
import type { Client } from '../service/client.svelte.ts';
import { type Draft, EMPTY_DRAFT } from './draft.ts';

export const STEPS = ['Server', 'Folder', 'Leave out', 'Your copy', 'Start'] as const;

export type Step = (typeof STEPS)[number];

/** Where someone is in adding a mirror. It shows the answer to its latest call alone. */
export class Flow {
  step = $state<Step>('Server');
  draft = $state<Draft>(structuredClone(EMPTY_DRAFT));
  scanned = $state.raw<ScannedSource | null>(null);
  place = $state.raw<Place | null>(null);
  failure = $state.raw<Failure | null>(null);
  /** What is being waited for, if anything. */
  waiting = $state<string | null>(null);

  readonly setupId = crypto.randomUUID();
  readonly #client: Client;
  #turn = 0;
  #lastSource = '';

  constructor(client: Client) {
    this.#client = client;
  }

  /** Undefined if the call failed, or the person has moved on. */
  async call<Name extends CallName>(
    name: Name,
    input: Omit<CallInput<Name>, 'setupId'>,
    waiting: string | null,
  ): Promise<CallOutput<Name> | undefined> {
    const turn = ++this.#turn;
    this.waiting = waiting;
    this.failure = null;
    const result = await this.#client.call(name, { ...input, setupId: this.setupId } as CallInput<Name>);
    if (turn !== this.#turn) return undefined;
    this.waiting = null;
    if (result.ok) return result.value;
    if (result.failure.code === 'connection-lost') this.goTo('Server');
    this.failure = result.failure;
    return undefined;
  }

  /** Sizes the chosen folder. What was unticked in another folder does not carry over. */
  async scan(): Promise<void> {
    const scanned = await this.call('scanSource', { path: this.draft.path }, 'Sizing the folder…');
    if (!scanned) return;
    if (scanned.source !== this.#lastSource) this.draft.unticked = [];
    this.#lastSource = scanned.source;
    this.scanned = scanned;
  }

  goTo(step: Step): void {
    this.#turn++;
    // The service lets go of a scan as soon as it is asked to look elsewhere.
    if (step === 'Server' || step === 'Folder') this.scanned = null;
    this.step = step;
    this.waiting = this.failure = null;
  }

  /** Signs out. */
  end(): void {
    this.#turn++;
    void this.#client.call('endSetup', { setupId: this.setupId });
  }
}
