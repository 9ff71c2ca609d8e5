import type { Result } from '#shared/api.ts';
import type { Failure } from '#shared/errors.ts';
import { type Page, PAGE_ROWS } from '#shared/pages.ts';
import { Query } from './query.svelte.ts';

type Ask<Answer> = (offset: number) => Promise<Result<Answer>> | undefined;

/** A long list, fetched a page at a time as its rows are wanted. `ask` is followed as a `Query`'s is. */
export class Pages<Row, Extra = unknown> {
  readonly #ask: Ask<Page<Row> & Extra>;
  readonly #first: Query<Page<Row> & Extra>;
  /** Later pages belong to one first page, and go when it does. */
  #later = $state.raw<{ of?: Page<Row>; pages: Record<number, Row[]>; failure?: Failure }>({ pages: {} });
  #asked: Record<number, Page<Row>> = {};

  constructor(ask: Ask<Page<Row> & Extra>) {
    this.#ask = ask;
    this.#first = new Query(() => ask(0));
  }

  get first(): (Page<Row> & Extra) | undefined {
    return this.#first.value;
  }

  get total(): number {
    return this.first?.total ?? 0;
  }

  get loading(): boolean {
    return this.#first.loading;
  }

  get failure(): Failure | null {
    return this.#first.failure ?? (this.#later.of === this.first ? this.#later.failure : null) ?? null;
  }

  again(): void {
    this.#first.again();
  }

  /** Undefined until its page has come, which this asks for. */
  row(index: number): Row | undefined {
    const { first } = this;
    if (!first || index < PAGE_ROWS) return first?.rows[index];
    const page = Math.floor(index / PAGE_ROWS);
    const rows = this.#later.of === first ? this.#later.pages[page] : undefined;
    if (!rows && !this.loading && this.#asked[page] !== first) {
      this.#asked[page] = first;
      queueMicrotask(() => void this.#fetch(page, first));
    }
    return rows?.[index % PAGE_ROWS];
  }

  async #fetch(page: number, of: Page<Row>): Promise<void> {
    const result = await this.#ask(page * PAGE_ROWS);
    if (!result || of !== this.first) return;
    const pages = this.#later.of === of ? this.#later.pages : {};
    this.#later = result.ok
      ? { of, pages: { ...pages, [page]: result.value.rows } }
      : { of, pages, failure: result.failure };
  }
}
