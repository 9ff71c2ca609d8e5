import { Worker } from 'node:worker_threads';
import type { Result } from '#shared/api.ts';
import { LifeboatError, toFailure } from '#shared/errors.ts';
import type { Progress } from '#shared/progress.ts';
import type { Context } from '../../engine/context.ts';
import { builtFile } from '../built-files.ts';
import type { TaskInput, TaskName, TaskOutput } from './tasks.ts';

export interface WorkerOrder {
  task: TaskName;
  input: unknown;
  home: string;
}

export type WorkerMessage = { progress: Progress } | { result: Result<unknown> };

/**
 * The engine's disk calls are synchronous, so each task gets a thread of its own. This settles only once the
 * thread is gone: by then its memory is back and its lock on the mirror is free for the next task.
 */
export async function runInWorker<Name extends TaskName>(
  task: Name,
  input: TaskInput<Name>,
  { home, signal, onProgress }: Context,
): Promise<TaskOutput<Name>> {
  if (signal?.aborted) throw new LifeboatError('cancelled', 'It was cancelled before it began.');
  const worker = new Worker(builtFile('node/worker.js'), {
    workerData: { task, input, home } satisfies WorkerOrder,
  });
  const cancel = (): void => worker.postMessage('cancel');
  signal?.addEventListener('abort', cancel);

  const result = await new Promise<Result<unknown>>((resolve) => {
    let outcome: Result<unknown> | undefined;
    worker.on('message', (message: WorkerMessage) => {
      if ('progress' in message) return onProgress?.(message.progress);
      outcome = message.result;
      void worker.terminate();
    });
    worker.on('error', (error) => (outcome ??= { ok: false, failure: toFailure(error) }));
    worker.on('exit', () =>
      resolve(outcome ?? { ok: false, failure: toFailure('a job ended without a result') }),
    );
  });

  signal?.removeEventListener('abort', cancel);
  if (result.ok) return result.value as TaskOutput<Name>;
  throw new LifeboatError(result.failure.code, result.failure.message, result.failure.details);
}
