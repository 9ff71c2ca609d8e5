import type { Result } from '#shared/api.ts';
import type { Comparison } from '#shared/api/review.ts';
import { oneAtATime } from './one-at-a-time.ts';
import type { Queue } from './queue.svelte.ts';

interface Wanted {
  number: number;
  ahead: number[];
  unfolded: boolean;
}

/** Gets the versions of the chosen row: what is at hand at once, and the server's when it has come. */
export class Viewer {
  receivedBytes = $state(0);
  #wanted = $state.raw<Wanted>();
  #answer = $state.raw<{ number: number; result: Result<Comparison> }>();
  #retry = false;
  readonly #queue: Queue;

  constructor(queue: Queue) {
    this.#queue = queue;
  }

  /** Never another row's. */
  of(number: number): Result<Comparison> | undefined {
    return this.#answer?.number === number ? this.#answer.result : undefined;
  }

  show(wanted: Wanted | undefined): void {
    this.#wanted = wanted;
    this.receivedBytes = 0;
    void this.#compare().then(this.#fetch);
  }

  unfold(): void {
    if (this.#wanted) this.show({ ...this.#wanted, unfolded: true });
  }

  retry(): void {
    this.#retry = true;
    void this.#fetch();
    this.show(this.#wanted);
  }

  readonly #compare = oneAtATime(async () => {
    if (!this.#wanted) return;
    const [{ client, plan }, { number, unfolded }] = [this.#queue, this.#wanted];
    this.#answer = { number, result: await client.call('compareRow', { ...plan, number, unfolded }) };
  });

  readonly #fetch = oneAtATime(async () => {
    if (!this.#wanted) return;
    const [{ client, plan }, { number, ahead }, retry] = [this.#queue, this.#wanted, this.#retry];
    this.#retry = false;
    const news = await client.call('fetchServerCopy', { ...plan, number, ahead, retry });
    if (this.#wanted?.number !== number) return;
    const shown = this.of(number);
    if (!news.ok) this.#answer = { number, result: news };
    else if (!news.value.settled) {
      this.receivedBytes = news.value.receivedBytes;
      void this.#fetch();
    } else if (!shown?.ok || ['fetching', 'failed'].includes(shown.value.server.kind)) void this.#compare();
  });
}
