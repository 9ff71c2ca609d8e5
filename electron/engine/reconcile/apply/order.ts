import { type ApplyReport, choiceOf, type DocketRow } from '#shared/docket.ts';
import type { Decision } from '#shared/reconcile.ts';
import { sha256 } from '../../hash.ts';
import type { Docket } from '../docket/docket.ts';
import type { Intake } from '../sheet/intake.ts';
import { CHANGED } from '../sheet/outdated.ts';
import type { Result } from './run.ts';

const MARK_LENGTH = 10;

/** A plan as it stands at one moment, since the window may go on deciding. */
export class Order {
  /** By id: of every row that has a choice, and of those that were given. */
  private readonly choices = new Map<string, Decision>();
  readonly given = new Map<string, Decision>();
  /** Lost empty folders have no row. They go with the last of the `restore` rows, and not with one person's share. */
  readonly coversRestores: boolean;
  /** A digest of the changes that it asks for. To leave a row as it is adds nothing to that. */
  readonly mark: string;
  private readonly rows: readonly DocketRow[];

  constructor(
    private readonly docket: Docket,
    private readonly intake: Intake | undefined,
  ) {
    this.rows = docket.rows();
    const isGiven = (id: string): boolean => intake?.answers.has(id) ?? true;
    for (const row of this.rows) {
      const choice = choiceOf({
        verdict: row.verdict,
        decision: (intake?.changes.get(row.id) ?? row).decision,
      });
      if (choice) this.choices.set(row.id, choice);
      if (choice && isGiven(row.id)) this.given.set(row.id, choice);
    }
    const changes = [...this.given].flatMap(([id, choice]) => {
      if (choice === 'server') return [];
      return `${id} ${choice === 'merged' ? docket.finding(id).merged : choice}`;
    });
    this.mark = sha256(changes.join('\n')).slice(0, MARK_LENGTH);
    this.coversRestores = this.rows.every(
      ({ id, verdict, applied }) =>
        verdict !== 'restore' || applied || isGiven(id) || this.choices.get(id) === 'server',
    );
  }

  report({ tally, finished, room }: Result, dryRun: boolean): ApplyReport {
    const { name, plan, source, snapshot, base, unread } = this.docket.summary;
    const done = new Set(finished.map(({ id }) => id));
    const isPending = ([id, choice]: [string, Decision]): boolean =>
      choice !== 'server' &&
      !done.has(id) &&
      (this.given.has(id) || this.docket.appliedChoice(id) !== choice);
    const undecided = this.rows.length - this.choices.size;
    const pending = [...this.choices].filter(isPending).length;
    const outdated = (this.intake?.outdated ?? []).map(({ path }) => ({ path, detail: CHANGED }));
    const skipped = [...outdated, ...tally.skipped];
    return {
      ...{ name, plan, source, snapshot, base, dryRun, ...tally, skipped, undecided, pending, unread },
      ...room,
      mark: this.mark,
      kept: [...this.given.values()].filter((choice) => choice === 'server').length,
      notes: this.intake?.notes ?? [],
      ...{ replaced: null, report: null, proof: null, shortfalls: [] },
      complete: undecided + pending + skipped.length + tally.failed.length === 0,
    };
  }
}
