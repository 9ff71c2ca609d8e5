import type { SecretRequest } from '#shared/secrets.ts';
import type { AskSecret } from '../../engine/caller.ts';

const keyOf = ({ kind, subject }: SecretRequest): string => `${kind} ${subject}`;

/** One job's use of the keyring. */
export interface Loan {
  /** Undefined if nobody and nothing could answer. */
  ask: AskSecret | undefined;
  /** The sign-in failed. A server that hangs up never asks again, so this is the only word of that refusal. */
  refuseLast(): void;
}

/** Passphrases and passwords, in memory alone, so that scheduled syncs can sign in until Lifeboat quits. */
export class Keyring {
  readonly #secrets = new Map<string, string>();

  keep(request: SecretRequest, secret: string): void {
    if (request.kind !== 'code') this.#secrets.set(keyOf(request), secret);
  }

  get size(): number {
    return this.#secrets.size;
  }

  forgetAll(): void {
    this.#secrets.clear();
  }

  /** Answers from memory where it can, and otherwise asks `person`, if there is one. */
  lend(person: AskSecret | undefined): Loan {
    let last: SecretRequest | undefined;
    const ask: AskSecret = async (request, withdrawn) => {
      if (request.kind === 'notice') return person?.(request, withdrawn);
      if (request.retry) this.#secrets.delete(keyOf(request));
      const secret = this.#secrets.get(keyOf(request)) ?? (await person?.(request, withdrawn));
      last = secret === undefined ? undefined : request;
      return secret;
    };
    return {
      ask: person || this.size > 0 ? ask : undefined,
      refuseLast: () => void (last && this.#secrets.delete(keyOf(last))),
    };
  }
}

/** One for the process, so that every job has it, whoever starts that job. */
export const keyring = new Keyring();
