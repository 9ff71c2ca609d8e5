// What one apply has done, across reconnects.
import type { ApplyReport } from '#shared/docket.ts';
import type { PathTrouble, Proof } from '#shared/restore.ts';
import { Shortfalls } from '../../restore/shortfalls.ts';
import type { Change, Outcome } from '../../target/target.ts';
import { isFolder } from '../../tree/entry.ts';
import { type BytePath, display } from '../../tree/names.ts';
import type { Arrangement } from './arrange.ts';
import { isFinished, type Standing } from './assess.ts';
import type { Task } from './tasks.ts';

type Counts = Pick<ApplyReport, 'restored' | 'overwritten' | 'merged' | 'removed' | 'bytes'>;
export type Tally = Counts & Pick<ApplyReport, 'folders' | 'alreadyDone' | 'skipped' | 'failed'>;

const NO_COPY = 'the mirror holds no sound copy of it; run verify --repair';

function count(tasks: Task[]): Counts {
  const counts = { restored: 0, overwritten: 0, merged: 0, removed: 0, bytes: 0 };
  for (const { planned, wanted, merge } of tasks) {
    const isGone = !wanted || wanted.kind === 'folder';
    counts[merge ? 'merged' : isGone ? 'removed' : planned ? 'overwritten' : 'restored']++;
    if (wanted?.kind === 'file') counts.bytes += wanted.size;
  }
  return counts;
}

const troubleOf = ({ task, detail }: { task: Task; detail: string }): PathTrouble => ({
  path: display(task.path),
  detail,
});

/** What would happen, if nothing went wrong. */
export function forecast(
  standings: Standing[],
  { steps, blocked, removals, newFolders }: Arrangement,
): Tally {
  return {
    ...count(steps.map(({ task }) => task)),
    folders: { made: newFolders.length, removed: removals.filter(isFolder).length },
    alreadyDone: standings.filter(isFinished).length,
    skipped: [...standings.filter((one) => one.state === 'skipped'), ...blocked].map(troubleOf),
    failed: [],
  };
}

export class Ledger {
  readonly shortfalls = new Shortfalls();
  /** The ids of the tasks that this apply has set out to do. */
  private readonly begun = new Set<string>();
  private readonly refusals = new Map<BytePath, Extract<Outcome, { done: false }>>();
  private readonly folders = { made: 0, removed: 0 };
  private failedFolders: PathTrouble[] = [];

  begin({ steps }: Arrangement): void {
    for (const { task } of steps) this.begun.add(task.id);
    this.refusals.clear();
    this.failedFolders = [];
  }

  skip(path: BytePath, detail: string): void {
    this.refusals.set(path, { done: false, cause: 'changed', detail });
  }

  note(change: Change, outcome: Outcome): void {
    const { action, path } = change;
    if (outcome.done) {
      for (const kind of outcome.shortfalls ?? []) this.shortfalls.add(kind, path);
      if (action === 'make-folder') this.folders.made++;
      if (action === 'remove' && isFolder(change.found)) this.folders.removed++;
    } else {
      if (!this.refusals.has(path)) this.refusals.set(path, outcome);
      if (action === 'make-folder') this.failedFolders.push({ path: display(path), detail: outcome.detail });
    }
  }

  /** `standings` are the last of every task. Only what they prove counts as done, whatever the target said. */
  close(standings: Standing[], { blocked }: Arrangement): { tally: Tally; proof: Omit<Proof, 'method'> } {
    const obstacles = new Map(blocked.map(({ task, detail }) => [task.id, detail]));
    const made: Task[] = [];
    const rest = { alreadyDone: 0, skipped: [] as PathTrouble[], failed: [...this.failedFolders] };
    const proof = { files: 0, bytes: 0, links: 0, unproved: [] as PathTrouble[] };
    for (const standing of standings) {
      const { task, state } = standing;
      const { id, path, wanted } = task;
      const refusal = this.refusals.get(path);
      const obstacle = obstacles.get(id);
      if (state === 'proved' && wanted?.kind === 'link') proof.links++;
      if (state === 'proved' && wanted?.kind === 'file') {
        proof.files++;
        proof.bytes += wanted.size;
      }
      if (state === 'proved' && this.begun.has(id)) made.push(task);
      else if (isFinished(standing)) rest.alreadyDone++;
      else if (obstacle) rest.skipped.push(troubleOf({ task, detail: obstacle }));
      else if (refusal) {
        const detail = refusal.cause === 'no-copy' ? NO_COPY : refusal.detail;
        rest[refusal.cause === 'changed' ? 'skipped' : 'failed'].push(troubleOf({ task, detail }));
      } else if (state === 'skipped' && !this.begun.has(id)) rest.skipped.push(troubleOf(standing));
      else
        rest.failed.push(
          troubleOf({
            task,
            detail: 'it was changed as decided, but the server could not prove that afterwards',
          }),
        );
    }
    return { tally: { ...count(made), ...rest, folders: this.folders }, proof };
  }
}
