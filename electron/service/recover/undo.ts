import type { Recovery, RestoreOutcome } from '#shared/api/recover.ts';
import { LifeboatError } from '#shared/errors.ts';
import type { ReplacedInfo, RestoreOptions } from '#shared/restore.ts';
import type { Context } from '../../engine/context.ts';
import { runInWorker } from '../jobs/run-in-worker.ts';
import type { Period } from '../jobs/tasks/recover.ts';

type Way = { name: string } & Pick<RestoreOptions, 'sshConfig' | 'hostKey'>;

/** An undo that carries on must not begin by undoing its own first half. */
export function undoable({ replacingSince, undoingSince }: Recovery): Period {
  return { since: replacingSince, until: undoingSince };
}

function added(before: RestoreOutcome | null, next: RestoreOutcome): RestoreOutcome {
  if (!before) return next;
  const proof = next.proof && {
    ...next.proof,
    files: next.proof.files + (before.proof?.files ?? 0),
    links: next.proof.links + (before.proof?.links ?? 0),
  };
  return { ...next, proof, restored: before.restored + next.restored, bytes: before.bytes + next.bytes };
}

/** Puts back all that a recovery has replaced or removed. */
export async function undo(way: Way, recovery: Recovery, context: Context): Promise<Partial<Recovery>> {
  const replaced = (period: Period): Promise<ReplacedInfo[]> =>
    runInWorker('replacedBetween', { name: way.name, ...period }, context);
  let restore: RestoreOutcome | null = null;
  // Newest first, so that a file replaced twice ends as it was before the first time.
  for (const { id, target } of await replaced(undoable(recovery))) {
    restore = added(
      restore,
      await runInWorker('restore', { ...way, target, at: id, overwrite: true }, context),
    );
    if (!restore.whole) break;
  }
  if (!restore) throw new LifeboatError('not-found', 'Nothing that this recovery replaced is kept any more.');
  const shown = {
    restore,
    displaced: await replaced({ since: recovery.undoingSince }),
    plan: null,
    apply: null,
  };
  return restore.whole ? { ...shown, replacingSince: null, undoingSince: undefined } : shown;
}
