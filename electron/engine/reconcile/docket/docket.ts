import { z } from 'zod';
import { choiceOf, type DocketProgress, type DocketRow } from '#shared/docket.ts';
import { hasCode, LifeboatError } from '#shared/errors.ts';
import { type Decision, DECISIONS, type PlanRow, type PlanSummary } from '#shared/reconcile.ts';
import type { Hash } from '../../hash.ts';
import type { Entry } from '../../tree/entry.ts';
import { type BytePath, join } from '../../tree/names.ts';
import type { Finding, Findings } from '../findings.ts';
import { type Answers, Decisions } from './decisions.ts';
import { Journal } from './journal.ts';
import { plansOn, readPart, readSummary, shelfOf, shelve } from './shelf.ts';

type Facts = Omit<Finding, 'row'>;

/** JSON has no integer as wide as a time. */
const stored = (entry: Entry | undefined): object | undefined =>
  entry && { ...entry, mtime: `${entry.mtime}` };

function* storedFacts(items: Finding[]): Generator<object> {
  for (const { path, mirror, server, merged } of items)
    yield { path, mirror: stored(mirror), server: stored(server), merged };
}

function revive(entry: Entry | undefined): void {
  if (entry) entry.mtime = BigInt(entry.mtime);
}

const appliedSchema = z.object({ ids: z.array(z.string()), choice: z.enum(DECISIONS) });

/** The plans that this account keeps for a mirror, newest first. It reads no rows, and so costs little. */
export function listPlans(home: string, name: string): PlanSummary[] {
  const shelf = shelfOf(home, name);
  return plansOn(shelf).flatMap((plan) => {
    try {
      return [{ ...readSummary(shelf, plan), name }];
    } catch (error) {
      if (hasCode(error, 'store-damaged')) return [];
      throw error;
    }
  });
}

const appliedLogIn = (folder: BytePath): Journal<z.infer<typeof appliedSchema>> =>
  new Journal(join(folder, 'applied'), appliedSchema);

/** The rows on which applying a plan has changed the server. It reads no rows. */
export function appliedIds(home: string, name: string, plan: string): Set<string> {
  const steps = appliedLogIn(join(shelfOf(home, name), plan)).news();
  return new Set(steps.flatMap(({ ids, choice }) => (choice === 'server' ? [] : ids)));
}

/** A plan with its decisions. It holds no file open, and each call sees what other processes have done. */
export class Docket {
  readonly summary: PlanSummary;
  private readonly folder: BytePath;
  private readonly all: DocketRow[];
  private readonly indexes = new Map<string, number>();
  private readonly decisions: Decisions;
  private readonly appliedLog: Journal<z.infer<typeof appliedSchema>>;
  private readonly appliedAs = new Map<string, Decision>();
  private facts: Facts[] | undefined;
  private merges: Map<Hash, string> | undefined;

  private constructor(shelf: BytePath, name: string, plan: string, rows?: PlanRow[]) {
    this.folder = join(shelf, plan);
    this.summary = { ...readSummary(shelf, plan), name };
    this.all = (rows ?? readPart<PlanRow>(this.folder, 'rows')).map((row, index) => {
      this.indexes.set(row.id, index);
      return Object.assign(row, { decision: null, applied: false });
    });
    this.decisions = new Decisions(join(shelf, 'decisions'));
    this.appliedLog = appliedLogIn(this.folder);
  }

  static keep(home: string, name: string, { summary, items, emptyFolders, merges }: Findings): Docket {
    const shelf = shelfOf(home, name);
    const rows = items.map(({ row }) => row);
    const plan = shelve(shelf, {
      summary: [summary],
      rows,
      facts: storedFacts(items),
      folders: emptyFolders.map(({ path }) => path),
      merges: Array.from(merges, ([hash, text]) => [hash, text.toString('base64')]),
    });
    return new Docket(shelf, name, plan, rows);
  }

  /** The newest, unless `plan` names one. */
  static open(home: string, name: string, plan?: string): Docket {
    const shelf = shelfOf(home, name);
    const found = plansOn(shelf).find((kept) => kept === (plan ?? kept));
    if (found) return new Docket(shelf, name, found);
    const which = plan === undefined ? 'no plan' : `no plan "${plan}"`;
    throw new LifeboatError('not-found', `This computer keeps ${which} for ${name}; make a plan first.`);
  }

  /** In the order of a walk. Later calls update these same objects. */
  rows(): readonly DocketRow[] {
    this.refresh();
    return this.all;
  }

  /** As of the last call that read or changed decisions. */
  row(id: string): DocketRow | undefined {
    return this.all[this.indexes.get(id) ?? -1];
  }

  /** The row with its byte path, entries and hashes. */
  finding(id: string): Finding {
    const [row, facts] = [this.row(id), this.readFacts()[this.indexes.get(id) ?? -1]];
    if (row && facts) return { ...facts, row };
    throw new LifeboatError('not-found', `Plan ${this.summary.plan} has no row "${id}".`);
  }

  /** The text that `merged` would give the row. */
  merged(id: string): Buffer | undefined {
    this.merges ??= new Map(readPart<[Hash, string]>(this.folder, 'merges'));
    const text = this.merges.get(this.finding(id).merged ?? '');
    return text === undefined ? undefined : Buffer.from(text, 'base64');
  }

  /**
   * One step, for any number of rows; null withdraws their decisions. Returns the rows that it changed, which
   * leaves out unknown ids, and rows with no merge for `merged`.
   */
  decide(ids: Iterable<string>, decision: Decision | null): string[] {
    this.refresh();
    const changed = [...new Set(ids)].filter((id) => {
      const row = this.row(id);
      return row && row.decision !== decision && (decision !== 'merged' || row.canMerge);
    });
    if (changed.length > 0) this.record([{ ids: changed, decision }]);
    return changed;
  }

  /** One step of answers that the caller has checked. */
  record(answers: Answers[]): void {
    this.decisions.record(answers);
    this.refresh();
  }

  /** The sheet that a row's decision came from. */
  sheetOf(id: string): string | undefined {
    return this.decisions.of(id)?.sheet;
  }

  /** Takes back the last step, and returns its rows. It does not undo an apply. */
  undo(): string[] {
    this.refresh();
    const last = this.decisions.lastStep((id) => this.indexes.has(id));
    if (!last) return [];
    this.decisions.undo(last.step);
    this.refresh();
    return last.answers.flatMap(({ ids }) => ids.filter((id) => this.indexes.has(id)));
  }

  markApplied(ids: string[], choice: Decision): void {
    if (ids.length > 0) this.appliedLog.append({ ids, choice });
  }

  /** What an apply last made of the row, whatever has been decided since. */
  appliedChoice(id: string): Decision | undefined {
    return this.appliedAs.get(id);
  }

  /** Lost folders that have no row. */
  emptyFolders(): BytePath[] {
    return readPart<BytePath>(this.folder, 'folders');
  }

  progress(): DocketProgress {
    const progress = { review: 0, undecided: 0, pending: 0, applied: 0 };
    for (const row of this.rows()) {
      const choice = choiceOf(row);
      if (row.verdict === 'review') progress.review++;
      if (choice === null) progress.undecided++;
      else if (choice !== 'server') progress[row.applied ? 'applied' : 'pending']++;
    }
    return { ...progress, canUndo: this.decisions.lastStep((id) => this.indexes.has(id)) !== undefined };
  }

  private readFacts(): Facts[] {
    if (this.facts) return this.facts;
    this.facts = readPart<Facts>(this.folder, 'facts');
    for (const { mirror, server } of this.facts) [mirror, server].forEach(revive);
    return this.facts;
  }

  private refresh(): void {
    const applied = this.appliedLog.news();
    for (const { ids, choice } of applied) for (const id of ids) this.appliedAs.set(id, choice);
    for (const { ids } of [...applied, ...this.decisions.refresh()]) for (const id of ids) this.update(id);
  }

  private update(id: string): void {
    const row = this.row(id);
    if (!row) return;
    const decision = this.decisions.of(id)?.decision ?? null;
    // Another plan, with another base, may have proposed a merge for the same versions.
    row.decision = decision === 'merged' && !row.canMerge ? null : decision;
    row.applied = this.appliedAs.get(id) === choiceOf(row);
  }
}
