import { LifeboatError } from '#shared/errors.ts';
import type { Context } from '../engine/context.ts';
import { TaskThread } from './jobs/task-thread.ts';
import type { TaskInput, TaskName, TaskOutput } from './jobs/tasks.ts';

const IDLE_MS = 10 * 60_000;

interface Current {
  id: string;
  thread: TaskThread;
  running: number;
  scanned: number;
  idle?: NodeJS.Timeout;
}

/** The thread, and in it the signed-in connection, of whoever is adding a mirror. A new one ends the last. */
export class Setup {
  private current: Current | undefined;

  constructor(private readonly context: Context) {}

  async begin(id: string, destination: TaskInput<'beginVisit'>): Promise<null> {
    void this.end();
    const current = (this.current = { id, thread: new TaskThread(), running: 0, scanned: 0 });
    return this.run(id, 'beginVisit', destination).catch(async (error: unknown) => {
      if (this.current === current) await this.end();
      throw error;
    });
  }

  async run<Name extends TaskName>(
    id: string,
    task: Name,
    input: TaskInput<Name>,
  ): Promise<TaskOutput<Name>> {
    const current = this.find(id);
    clearTimeout(current.idle);
    current.running++;
    try {
      return await current.thread.run(task, input, {
        ...this.context,
        onProgress: ({ files }) => (current.scanned = files),
      });
    } finally {
      if (--current.running === 0) current.idle = setTimeout(() => void this.end(id), IDLE_MS).unref();
    }
  }

  countScanned(id: string): number {
    return this.find(id).scanned;
  }

  /** Hands the thread to a job, which must close it. Leaving the screen no longer does. */
  release(id: string): TaskThread | undefined {
    if (this.current?.id !== id) return undefined;
    const { thread, idle } = this.current;
    clearTimeout(idle);
    this.current = undefined;
    return thread;
  }

  async end(id = this.current?.id): Promise<void> {
    if (id) await this.release(id)?.close();
  }

  private find(id: string): Current {
    if (this.current?.id === id) return this.current;
    throw new LifeboatError(
      'connection-lost',
      'Lifeboat has signed out of the server, as it does when left idle; connect again to carry on.',
    );
  }
}
