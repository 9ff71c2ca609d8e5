// Sorts a plan into what must be fetched and what can be moved, given what `current/` really holds.
import { asLocal } from '../plan/library.ts';
import type { Move, Replacement } from '../plan/plan.ts';
import type { Survey } from '../store/survey.ts';
import type { Order } from '../transfer/fetcher.ts';
import { isFile, type LocatedFile } from '../tree/entry.ts';
import type { Patterns } from '../tree/patterns.ts';
import { finder } from '../tree/walk.ts';
import { untrusted } from './local.ts';
import type { Prospect } from './prospect.ts';

/** Files up to this size go first, so that one huge cache never keeps the day's scripts waiting. */
const SMALL_BYTES = 8 << 20;

export interface Task extends Order {
  /** The version that it succeeds, for the guard to compare it with. */
  pair?: Replacement;
  /** That version's path goes with it: were it to linger, an interrupted sync would next take it for a loss. */
  vacates?: boolean;
  /** If the content proves the same, the old file can be moved rather than kept in history as well. */
  mayBeMove?: boolean;
  /** It puts back a file that went missing or was edited here. */
  mends?: boolean;
}

export class Workload {
  /** Done by renaming. */
  readonly carries: Move[] = [];
  /** These are all staged and judged before anything is committed. */
  readonly replacements: Task[];
  private readonly others: Task[] = [];

  constructor(
    private readonly prospect: Prospect,
    found: Survey,
    scratch: Patterns,
    accept: boolean,
  ) {
    const { plan, trees, scan, unread } = prospect;
    const lacking = untrusted(found);
    const lackingPaths = new Set(lacking.map((file) => file.path));
    // A scratch file never goes into history, so one that becomes scratch must go there now.
    const canCarry = (from: LocatedFile, to: LocatedFile): boolean =>
      !lackingPaths.has(from.path) && (scratch.covers(from.path) || !scratch.covers(to.path));
    for (const move of plan.moves) {
      if (canCarry(move.from, move.to)) this.carries.push(move);
      else this.others.push(this.taskFor(move.to, move.from));
    }
    this.replacements = plan.replacements.map((pair) => {
      const vacates = !plan.isOverwritten(pair.before);
      const mayBeMove = vacates && canCarry(pair.before, pair.after);
      return { ...this.taskFor(pair.after, pair.before), pair, vacates, mayBeMove };
    });

    const [wanted, onServer] = [finder(trees, plan.target), finder(trees, scan.root)];
    for (const old of lacking) {
      const file = wanted(old.path);
      if (!isFile(file) || plan.hashOf(file) !== old.entry.hash) continue;
      const offline = unread.has(file.path) || !isFile(onServer(file.path));
      this.others.push({
        file,
        hash: old.entry.hash,
        basis: asLocal(old),
        offline,
        lenient: accept,
        mends: true,
      });
    }
  }

  *tasks(): Generator<Task> {
    yield* this.replacements;
    yield* this.others;
    const large: LocatedFile[] = [];
    for (const file of this.prospect.plan.additions()) {
      if (file.entry.size > SMALL_BYTES) large.push(file);
      else yield this.taskFor(file);
    }
    for (const file of large.sort((a, b) => a.entry.size - b.entry.size)) yield this.taskFor(file);
  }

  /** The size of each file that is to be written. */
  *sizes(): Generator<number> {
    for (const { file } of [...this.replacements, ...this.others]) yield file.entry.size;
    for (const file of this.prospect.plan.additions()) yield file.entry.size;
  }

  private taskFor(file: LocatedFile, predecessor?: LocatedFile): Task {
    const { plan, library } = this.prospect;
    const hash = plan.hashOf(file);
    const twin = hash === undefined ? undefined : library.withHash(hash);
    return { file, hash, basis: twin ?? (predecessor ? asLocal(predecessor) : library.resembling(file)) };
  }
}
