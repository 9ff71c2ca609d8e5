// Sorts a plan into what must be fetched and what can be moved, given what `current/` really holds.
import type { Mirror } from '../mirror/mirror.ts';
import { splitMoves } from '../plan/carries.ts';
import { asLocal } from '../plan/library.ts';
import type { Move, Replacement } from '../plan/plan.ts';
import type { Prospect } from '../prospect/prospect.ts';
import type { Survey } from '../store/survey.ts';
import type { Order } from '../transfer/fetcher.ts';
import type { FolderMove } from '../tree/diff.ts';
import { isFile, type LocatedFile } from '../tree/entry.ts';
import { filesOf } from '../tree/moves.ts';
import { ancestorsOf, type BytePath } from '../tree/names.ts';
import { Patterns } from '../tree/patterns.ts';
import { holdsEveryName } from '../tree/spelling.ts';
import { finder } from '../tree/walk.ts';
import { untrusted } from './local.ts';

/** Files up to this size go first, in the order of the tree. Larger ones follow, smallest first. */
const SMALL_BYTES = 8 << 20;
/** What is ready lands before a file of this size starts, so that a cache never keeps the day's scripts waiting. */
export const HUGE_BYTES = 16 << 20;

export interface Task extends Order {
  /** Rises through a sync: priority files, huge priority files, other files, other huge files. */
  rank: number;
  /** The version that it succeeds, for the guard to compare it with. */
  pair?: Replacement;
  /** That version's path goes with it: were it to linger, an interrupted sync would next take it for a loss. */
  vacates?: boolean;
  /** If the content proves the same, the old file can be moved rather than kept in history as well. */
  mayBeMove?: boolean;
  /** It puts back a file that went missing or was edited here. */
  mends?: boolean;
  /** Landing other files could disturb the version that it succeeds, so none may go ahead of it. */
  entangled?: boolean;
  /** Its content is on this disk, or likely to be, so it should cost the line nothing. */
  isHere?: boolean;
}

export type ReplacingTask = Task & { pair: Replacement };

/** Where `current/` is not as recorded, and the folders above. */
function flawedPaths({ flaws, extras }: Survey): Set<BytePath> {
  const paths = [...flaws.keys(), ...extras.map(({ folder }) => folder.path)];
  return new Set([...paths, ...ancestorsOf(paths)]);
}

export class Workload {
  /** Done by renaming. */
  readonly carries: Move[] = [];
  readonly carriedFolders: FolderMove[];
  /** The guard judges these. */
  readonly replacements: ReplacingTask[];
  private readonly others: Task[] = [];
  private readonly priority: Patterns;

  constructor(
    private readonly prospect: Prospect,
    found: Survey,
    { settings, traits }: Pick<Mirror, 'settings' | 'traits'>,
    accept: boolean,
  ) {
    const { plan, trees, scan, unread } = prospect;
    const scratch = new Patterns(settings.scratch);
    this.priority = new Patterns(settings.priority);
    const [wanted, onServer] = [finder(trees, plan.target), finder(trees, scan.root)];
    const lacking = untrusted(found);
    const lackingPaths = new Set(lacking.map((file) => file.path));
    // A scratch file never goes into history, so one that becomes scratch must go there now.
    const canCarry = (from: LocatedFile, to: LocatedFile): boolean =>
      !lackingPaths.has(from.path) && (scratch.covers(from.path) || !scratch.covers(to.path));
    const flawed = plan.moved.length > 0 ? flawedPaths(found) : new Set();
    const { folders, files } = splitMoves(trees, plan.moved, (move) => {
      if (flawed.has(move.from.path) || flawed.has(move.to.path)) return false;
      for (const { from, to } of scratch.rules.length > 0 ? filesOf(trees, move) : [])
        if (!canCarry(from, to)) return false;
      return true;
    });
    this.carriedFolders = folders;
    for (const move of [...plan.moves, ...files]) {
      if (canCarry(move.from, move.to)) this.carries.push(move);
      else this.others.push(this.taskFor(move.to, move.from));
    }
    // Until the last batch, an old file stays put unless a newcomer needs its name or that of a folder above it.
    const isLeftAlone = (path: BytePath): boolean =>
      holdsEveryName(traits) &&
      !wanted(path) &&
      [...ancestorsOf([path])].every((above) => (wanted(above)?.entry.kind ?? 'folder') === 'folder');
    this.replacements = plan.replacements.map((pair) => {
      const vacates = !plan.isOverwritten(pair.before);
      const mayBeMove = vacates && canCarry(pair.before, pair.after);
      const staysPut = pair.before.place === pair.after.place || isLeftAlone(pair.before.path);
      const entangled = pair.displaces !== undefined || !staysPut;
      return { ...this.taskFor(pair.after, pair.before), pair, vacates, mayBeMove, entangled };
    });

    for (const old of lacking) {
      const file = wanted(old.path);
      if (!isFile(file) || plan.hashOf(file) !== old.entry.hash) continue;
      const offline = unread.has(file.path) || !isFile(onServer(file.path));
      this.others.push({
        file,
        rank: this.rankOf(file),
        hash: old.entry.hash,
        basis: asLocal(old),
        offline,
        lenient: accept,
        mends: true,
      });
    }
  }

  *tasks(): Generator<Task> {
    if (this.priority.rules.length > 0) yield* this.smallFirst((file) => this.priority.covers(file.path));
    yield* this.smallFirst((file) => !this.priority.covers(file.path));
  }

  /** The size of each file that is to be written. */
  *sizes(): Generator<number> {
    for (const { file } of [...this.replacements, ...this.others]) yield file.entry.size;
    for (const file of this.prospect.plan.additions()) yield file.entry.size;
  }

  private *smallFirst(includes: (file: LocatedFile) => boolean): Generator<Task> {
    const large: Task[] = [];
    for (const task of this.unordered(includes)) {
      if (task.file.entry.size > SMALL_BYTES) large.push(task);
      else yield task;
    }
    yield* large.sort((a, b) => a.file.entry.size - b.file.entry.size);
  }

  private *unordered(includes: (file: LocatedFile) => boolean): Generator<Task> {
    yield* [...this.replacements, ...this.others].filter(({ file }) => includes(file));
    for (const file of this.prospect.plan.additions()) if (includes(file)) yield this.taskFor(file);
  }

  private rankOf({ path, entry }: LocatedFile): number {
    return (this.priority.covers(path) ? 0 : 2) + Number(entry.size >= HUGE_BYTES);
  }

  private taskFor(file: LocatedFile, predecessor?: LocatedFile): Task {
    const { plan, library, seed } = this.prospect;
    const hash = plan.hashOf(file);
    const twin = hash === undefined ? undefined : library.withHash(hash);
    const basis = twin ?? (predecessor ? asLocal(predecessor) : library.resembling(file));
    return {
      file,
      hash,
      basis,
      rank: this.rankOf(file),
      isHere: twin !== undefined || seed?.likelyHas(file),
    };
  }
}
