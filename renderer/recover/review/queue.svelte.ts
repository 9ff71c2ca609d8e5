import type { Result } from '#shared/api.ts';
import { type ReviewFilter, type Standing, unpackMark } from '#shared/api/review.ts';
import type { Failure } from '#shared/errors.ts';
import { plural } from '#shared/format.ts';
import type { Decision } from '#shared/reconcile.ts';
import type { Client } from '../../service/client.svelte.ts';
import { parentOf } from '../../ui/paths.ts';
import { Listing } from './listing.svelte.ts';
import { Outbox } from './outbox.svelte.ts';
import { decidedWords } from './wording.ts';

export const TO_REVIEW: ReviewFilter = { verdict: 'review', state: 'open' };

/** What the last key did, and to which row of the list. */
export interface Notice {
  words: string;
  index?: number;
  warns?: boolean;
}

/**
 * The list, the place in it, and everything that can be done there. Every action waits for the ones before it, so a
 * key that is typed ahead of the service lands on the row that it would have reached at any speed.
 */
export class Queue {
  filter = $state.raw(TO_REVIEW);
  listing = $state.raw(new Listing({ numbers: [], marks: '' }));
  cut = $state(false);
  chosen = $state(-1);
  /** As saved. */
  standing = $state.raw<Standing>();
  notice = $state.raw<Notice>();
  failure = $state.raw<Failure | null>(null);
  /** The rows that are about to be decided at once. No key acts while this is asked. */
  bulk = $state.raw<ReviewFilter>();
  readonly outbox: Outbox;
  readonly client: Client;
  readonly plan: { name: string; plan: string };
  #turn: Promise<unknown> = Promise.resolve();

  constructor(client: Client, plan: { name: string; plan: string }) {
    this.client = client;
    this.plan = plan;
    this.outbox = new Outbox(async (steps) => {
      const result = await client.call('decideRows', { ...plan, steps });
      if (result.ok) this.standing = result.value;
      return result;
    });
  }

  /** On what is left to decide, or with nothing left, on what was decided. */
  open(): void {
    this.#inTurn(async () => {
      await this.#load(TO_REVIEW);
      if (this.standing?.undecided === 0)
        await this.#load(this.standing.review > 0 ? { verdict: 'review' } : {});
    });
  }

  narrow(change: ReviewFilter): void {
    this.#inTurn(() => this.#load({ ...this.filter, ...change }));
  }

  show(filter: ReviewFilter): void {
    this.#inTurn(() => this.#load(filter));
  }

  /** By its number, in case the list has changed by its turn. */
  choose(number: number | undefined): void {
    this.#inTurn(() => (this.chosen = this.listing.numbers.indexOf(number ?? -1)));
  }

  move(step: number): void {
    this.#inTurn(() => {
      this.chosen = Math.min(this.listing.numbers.length - 1, Math.max(0, this.chosen + step));
    });
  }

  skip(): void {
    this.#inTurn(() => this.#moveOn());
  }

  decide(decision: Decision | null): void {
    this.#inTurn(() => {
      const { listing, chosen: index } = this;
      const number = listing.numbers[index];
      if (number === undefined || this.outbox.failure || this.failure) return;
      const mark = listing.mark(index);
      if (decision === 'merged' && !mark.canMerge) {
        this.notice = { index, words: 'no merge is proposed, so it is not decided', warns: true };
        return;
      }
      if (mark.decision !== decision) this.outbox.add({ number, decision });
      listing.set(index, decision);
      this.notice = { index, ...decidedWords({ ...mark, decision }) };
      if (decision) this.#moveOn();
    });
  }

  undo(): void {
    this.#inTurn(async () => {
      const undone = await this.#ask(() => this.client.call('undoDecision', this.plan));
      if (!undone) return;
      const { numbers, marks, standing } = undone;
      this.standing = standing;
      if (numbers.length === 0) return void (this.notice = { words: 'There is nothing to undo.' });
      const [first = -1] = numbers;
      const index = this.listing.numbers.indexOf(first);
      if (numbers.length === 1 && index >= 0) this.listing.set(index, unpackMark(marks).decision);
      else await this.#load(this.filter);
      this.chosen = this.listing.numbers.indexOf(first);
      this.notice =
        numbers.length === 1 && this.chosen >= 0
          ? { index: this.chosen, words: 'undone' }
          : { words: `Undone for ${plural(numbers.length, 'row')}.` };
    });
  }

  /** For the chosen row's folder, or else for the whole filter. */
  askBulk(scope: 'folder' | 'filter'): void {
    this.#inTurn(async () => {
      const numbers = scope === 'folder' ? this.listing.numbers.slice(this.chosen, this.chosen + 1) : [];
      const [row] =
        (await this.#ask(() => this.client.call('readReviewRows', { ...this.plan, numbers }))) ?? [];
      if (row) this.bulk = { ...this.filter, folder: parentOf(row.path) };
      else if (scope === 'filter' && !this.outbox.failure) this.bulk = this.filter;
    });
  }

  decideBulk(filter: ReviewFilter, decision: Decision, expected: number): void {
    this.bulk = undefined;
    this.#inTurn(async () => {
      const input = { ...this.plan, filter, decision, expected };
      const changed = await this.#ask(() => this.client.call('decideFilter', input));
      if (!changed) return;
      await this.#load(this.filter, changed.numbers[0]);
      this.notice = { words: `Decided ${plural(changed.numbers.length, 'row')} at once.` };
    });
  }

  discardUnsaved(): void {
    this.outbox.discard();
    this.narrow({});
  }

  async leave(): Promise<void> {
    await this.#turn;
    await this.outbox.flush();
    await this.client.call('leaveReview', {});
  }

  #inTurn(action: () => unknown): void {
    this.#turn = this.#turn.then(() => this.bulk ?? action()).catch(reportError);
  }

  /** With nothing left, no row stays chosen: one key too many must not change the last answer. */
  #moveOn(): void {
    this.chosen = this.listing.openAfter(this.chosen, 1)[0] ?? -1;
  }

  /** The service must have every decision before it is asked about them. */
  async #ask<Value>(call: () => Promise<Result<Value>>): Promise<Value | undefined> {
    if (!(await this.outbox.flush())) return undefined;
    const result = await call();
    this.failure = result.ok ? null : result.failure;
    return result.ok ? result.value : undefined;
  }

  async #load(filter: ReviewFilter, from = 0): Promise<void> {
    const found = await this.#ask(() => this.client.call('listReview', { ...this.plan, filter }));
    if (!found) return;
    this.filter = filter;
    this.listing = new Listing(found);
    this.cut = found.cut;
    this.standing = found.standing;
    this.notice = undefined;
    this.chosen = found.numbers.findLastIndex((number) => number < from);
    this.#moveOn();
  }
}
