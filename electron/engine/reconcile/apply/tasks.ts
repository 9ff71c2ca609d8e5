// What a plan and its decisions ask of the server.
import type { Decision } from '#shared/reconcile.ts';
import { sha256 } from '../../hash.ts';
import type { Entry } from '../../tree/entry.ts';
import type { BytePath } from '../../tree/names.ts';
import type { Docket } from '../docket/docket.ts';

export interface Task {
  id: string;
  path: BytePath;
  choice: Decision;
  /** What the server held when the plan was made, and what it should hold. Undefined is nothing. */
  planned: Entry | undefined;
  wanted: Entry | undefined;
  merge: Buffer | undefined;
  /** An earlier apply proved it done, so whatever has happened there since is a person's work. */
  applied: boolean;
}

/** `choices` is by row id. To keep the server's is no task, unless an apply has already done otherwise. */
export function tasksOf(docket: Docket, choices: Map<string, Decision>): Task[] {
  const now = BigInt(Date.now()) * 1_000_000n;
  return [...choices].flatMap(([id, choice]): Task[] => {
    const earlier = docket.appliedChoice(id);
    if (choice === 'server' && (earlier ?? choice) === choice) return [];
    const { path, mirror, server } = docket.finding(id);
    const task = { id, path, choice, planned: server, merge: undefined, applied: earlier === choice };
    if (choice !== 'merged') return [{ ...task, wanted: choice === 'mirror' ? mirror : server }];
    const merge = docket.merged(id);
    if (!merge || server?.kind !== 'file') throw new Error('a row has lost its merge');
    return [
      {
        ...task,
        merge,
        wanted: { ...server, size: merge.length, hash: sha256(merge), mtime: now, linkGroup: 0 },
      },
    ];
  });
}

export function isClash({ planned, wanted }: Task): boolean {
  return !!planned && !!wanted && (planned.kind === 'folder') !== (wanted.kind === 'folder');
}
