import type { CallInput } from '#shared/api.ts';
import {
  type Changed,
  type Marked,
  packMark,
  type ReviewOutputs,
  type Standing,
} from '#shared/api/review.ts';
import type { DocketRow } from '#shared/docket.ts';
import { LifeboatError } from '#shared/errors.ts';
import { plural } from '#shared/format.ts';
import { MAX_ROWS } from '#shared/pages.ts';
import type { Context } from '../../engine/context.ts';
import { loadMirror } from '../../engine/mirror/mirror.ts';
import { compareVersions } from '../../engine/reconcile/compare/compare.ts';
import { ServerCopies } from '../../engine/reconcile/compare/copies.ts';
import { ServerLink } from '../../engine/reconcile/compare/link.ts';
import { Docket } from '../../engine/reconcile/docket/docket.ts';
import type { Finding } from '../../engine/reconcile/findings.ts';
import { routeOf } from '../../engine/restore/destination.ts';
import { Recoveries } from '../recoveries.ts';
import { countRows, removes, sift } from './sieve.ts';

/** One open plan, as the window sees it: rows are named by their place in it. */
export class Review {
  private readonly docket: Docket;
  private readonly rows: readonly DocketRow[];
  private readonly link: ServerLink;
  private readonly copies: ServerCopies;

  constructor(
    private readonly home: string,
    readonly name: string,
    readonly plan: string,
  ) {
    this.docket = Docket.open(home, name, plan);
    this.rows = this.docket.rows();
    this.link = new ServerLink(() => {
      // A reinstalled server's key is accepted only for the recovery in which someone confirmed it.
      const hostKey = new Recoveries(home).of(name).hostKey || undefined;
      return routeOf(loadMirror(home, name), { ...this.docket.summary, hostKey });
    });
    this.copies = new ServerCopies(this.link);
  }

  list({ filter }: CallInput<'listReview'>): ReviewOutputs['listReview'] {
    const numbers = sift(this.docket.rows(), filter);
    const cut = numbers.length > MAX_ROWS;
    return { ...this.marked(numbers.slice(0, MAX_ROWS)), cut, standing: this.standing() };
  }

  count({ filter }: CallInput<'countReview'>): ReviewOutputs['countReview'] {
    return countRows(this.docket.rows(), filter);
  }

  read({ numbers }: CallInput<'readReviewRows'>): ReviewOutputs['readReviewRows'] {
    return numbers.map((number) => ({ ...this.row(number), number }));
  }

  decide({ steps }: CallInput<'decideRows'>): Standing {
    const checked = steps.map(({ number, decision }) => {
      const { id, path, canMerge } = this.row(number);
      if (decision !== 'merged' || canMerge) return { id, decision };
      throw new LifeboatError(
        'usage',
        `No merge is proposed for "${path}"; choose the mirror or the server.`,
      );
    });
    for (const { id, decision } of checked) this.docket.decide([id], decision);
    return this.standing();
  }

  decideFilter({ filter, decision, expected }: CallInput<'decideFilter'>): Changed {
    const ids = sift(this.docket.rows(), filter).map((number) => this.row(number).id);
    if (ids.length === expected) return this.changed(this.docket.decide(ids, decision));
    throw new LifeboatError(
      'busy',
      `Someone else has decided some of these, so that they are now ${plural(ids.length, 'row')}. Nothing was decided; look again.`,
    );
  }

  undo(): Changed {
    return this.changed(this.docket.undo());
  }

  fetch(
    { number, ahead, retry }: CallInput<'fetchServerCopy'>,
    context: Context,
  ): Promise<ReviewOutputs['fetchServerCopy']> {
    const upcoming = ahead.map((next) => this.finding(next));
    return this.copies.want(this.finding(number), upcoming, retry, context);
  }

  compare({ number, unfolded }: CallInput<'compareRow'>): Promise<ReviewOutputs['compareRow']> {
    const finding = this.finding(number);
    const merged = finding.row.canMerge ? this.docket.merged(finding.row.id) : undefined;
    return compareVersions(this.home, this.name, finding, {
      server: this.copies.of(finding),
      merged,
      unfolded,
    });
  }

  close(): Promise<void> {
    return this.link.close();
  }

  private row(number: number): DocketRow {
    const row = this.rows[number];
    if (row) return row;
    throw new LifeboatError('not-found', `Plan ${this.plan} has no row ${number}; reload the window.`);
  }

  private finding(number: number): Finding {
    return this.docket.finding(this.row(number).id);
  }

  private standing(): Standing {
    const { review, undecided, canUndo } = this.docket.progress();
    return { review, undecided, canUndo };
  }

  private marked(numbers: number[]): Marked {
    const markOf = (row: DocketRow): string =>
      packMark({ decision: row.decision, canMerge: row.canMerge, removes: removes(row) });
    return { numbers, marks: numbers.map((number) => markOf(this.row(number))).join('') };
  }

  private changed(ids: string[]): Changed {
    const changed = new Set(ids);
    const numbers = this.rows.flatMap(({ id }, number) => (changed.has(id) ? [number] : []));
    return { ...this.marked(numbers), standing: this.standing() };
  }
}
