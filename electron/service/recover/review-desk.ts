import type { Context } from '../../engine/context.ts';
import { TaskThread } from '../jobs/task-thread.ts';
import type { TaskInput, TaskName, TaskOutput } from '../jobs/tasks.ts';

const IDLE_MS = 10 * 60_000;

interface Sitting {
  thread: TaskThread;
  running: number;
}

/**
 * The thread that holds the open plan and the connection to the server while someone reviews. Nothing lives only in
 * it, so the next call after its end simply starts another.
 */
export class ReviewDesk {
  private sitting: Sitting | undefined;
  private idle: NodeJS.Timeout | undefined;
  private idleMs = IDLE_MS;

  constructor(private readonly context: Context) {}

  async run<Name extends TaskName>(task: Name, input: TaskInput<Name>): Promise<TaskOutput<Name>> {
    clearTimeout(this.idle);
    this.idleMs = IDLE_MS;
    if (this.sitting?.thread.hasEnded) this.sitting = undefined;
    const sitting = (this.sitting ??= { thread: new TaskThread(), running: 0 });
    sitting.running++;
    try {
      return await sitting.thread.run(task, input, this.context);
    } finally {
      sitting.running--;
      this.endWhenIdle();
    }
  }

  /** Another window may still be reviewing, so its calls are left to finish, and its next one calls this off. */
  leave(): null {
    this.idleMs = 0;
    this.endWhenIdle();
    return null;
  }

  /** A thread takes its tasks in order, so every decision sent before this is saved first. */
  async end(): Promise<void> {
    clearTimeout(this.idle);
    const thread = this.sitting?.thread;
    this.sitting = undefined;
    await thread?.run('leaveReview', undefined, this.context).catch(() => undefined);
    await thread?.close();
  }

  private endWhenIdle(): void {
    clearTimeout(this.idle);
    if (this.sitting?.running === 0) this.idle = setTimeout(() => void this.end(), this.idleMs).unref();
  }
}
