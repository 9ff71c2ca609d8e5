import { randomUUID } from 'node:crypto';
import type { Question } from '#shared/secrets.ts';
import type { AskSecret } from '../../engine/caller.ts';
import type { Keyring } from './keyring.ts';

/** What jobs are waiting to be told by whoever is at the window. */
export class Questions {
  private readonly waiting = new Map<string, { question: Question; settle(answer?: string): void }>();

  constructor(
    private readonly keyring: Keyring,
    private readonly onChange: () => void,
  ) {}

  list(): Question[] {
    return [...this.waiting.values()].map(({ question }) => question);
  }

  /** For a job that a person started. */
  readonly ask: AskSecret = (request, withdrawn) =>
    new Promise((resolve) => {
      if (withdrawn?.aborted) return resolve(undefined);
      const id = randomUUID();
      const settle = (answer?: string): void => {
        if (this.waiting.delete(id)) this.onChange();
        resolve(answer);
      };
      withdrawn?.addEventListener('abort', () => settle());
      this.waiting.set(id, { question: { ...request, id }, settle });
      this.onChange();
    });

  /** Null declines. A question that has just gone is no error: the answer and the job's end may cross. */
  answer(id: string, answer: string | null, keep: boolean): void {
    const entry = this.waiting.get(id);
    if (entry && answer !== null && keep) this.keyring.keep(entry.question, answer);
    entry?.settle(answer ?? undefined);
  }
}
