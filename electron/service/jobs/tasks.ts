import type { Context } from '../../engine/context.ts';
import { addMirror, openMirror, syncMirror, verifyMirror } from '../../engine/index.ts';
import { summarise } from './summary.ts';

/** The engine's work that a worker thread can be given. The service imports only the types of this file. */
export const TASKS = {
  add: addMirror,
  open: openMirror,
  sync: async ({ name, hostKey }: { name: string; hostKey?: string }, context: Context) =>
    summarise(await syncMirror(name, { hostKey }, context)),
  // What verify finds is in the mirror's status.
  verify: async ({ name }: { name: string }, context: Context) => {
    await verifyMirror(name, {}, context);
    return null;
  },
};

export type TaskName = keyof typeof TASKS;
export type TaskInput<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[0];
export type TaskOutput<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;
