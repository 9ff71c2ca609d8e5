import type { Context } from '../../engine/context.ts';
import { TaskThread } from './task-thread.ts';
import type { TaskInput, TaskName, TaskOutput } from './tasks.ts';

/**
 * The engine's disk calls are synchronous, so each task gets a thread of its own. This settles only once the
 * thread is gone: by then its memory is back and its lock on the mirror is free for the next task.
 */
export function runInWorker<Name extends TaskName>(
  task: Name,
  input: TaskInput<Name>,
  context: Context,
): Promise<TaskOutput<Name>> {
  const thread = new TaskThread();
  return thread.run(task, input, context).finally(() => thread.close());
}
