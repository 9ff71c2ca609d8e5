import { SvelteMap } from 'svelte/reactivity';
import { type Mark, type Marked, packMark, unpackMark } from '#shared/api/review.ts';
import type { Decision } from '#shared/reconcile.ts';

/** The rows that a filter found. A row that is decided keeps its place, so nothing shifts under a fast hand. */
export class Listing {
  readonly numbers: number[];
  readonly #marks: string;
  /** By index. */
  readonly #changed = new SvelteMap<number, string>();

  constructor({ numbers, marks }: Marked) {
    this.numbers = numbers;
    this.#marks = marks;
  }

  mark(index: number): Mark {
    return unpackMark(this.#changed.get(index) ?? this.#marks.charAt(index));
  }

  set(index: number, decision: Decision | null): void {
    this.#changed.set(index, packMark({ ...this.mark(index), decision }));
  }

  /** The first `count` rows without a decision that follow `index`, going round past the end. */
  openAfter(index: number, count: number): number[] {
    const { length } = this.numbers;
    const found: number[] = [];
    for (let step = 1; step <= length && found.length < count; step++) {
      const at = (index + step) % length;
      if (this.mark(at).decision === null) found.push(at);
    }
    return found;
  }
}
