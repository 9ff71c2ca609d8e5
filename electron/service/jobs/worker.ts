import { parentPort } from 'node:worker_threads';
import { LifeboatError, toFailure } from '#shared/errors.ts';
import type { AskSecret } from '../../engine/caller.ts';
import type { Context } from '../../engine/context.ts';
import { capHeapGrowth } from '../../engine/heap.ts';
import type { FromWorker, ToWorker, WorkerOrder } from './task-thread.ts';
import { TASKS } from './tasks.ts';

capHeapGrowth();

const cancellations = new Map<number, AbortController>();
/** A sign-in asks one question at a time. */
const awaitedAnswers = new Map<number, (answer: string | undefined) => void>();
const send = (message: FromWorker): void => parentPort?.postMessage(message);

async function carryOut(id: number, { task, input, home, canAsk }: WorkerOrder): Promise<void> {
  const run = TASKS[task] as (input: unknown, context: Context) => unknown;
  const cancellation = new AbortController();
  cancellations.set(id, cancellation);
  const askSecret: AskSecret = (question, withdrawn) =>
    new Promise((resolve) => {
      if (withdrawn?.aborted) return resolve(undefined);
      awaitedAnswers.set(id, resolve);
      withdrawn?.addEventListener('abort', () => {
        if (awaitedAnswers.get(id) === resolve) send({ id, withdrawn: true });
        resolve(undefined);
      });
      send({ id, question });
    });
  try {
    const value = await run(input, {
      home,
      signal: cancellation.signal,
      onProgress: (progress) => send({ id, progress }),
      askSecret: canAsk ? askSecret : undefined,
    });
    send({ id, result: { ok: true, value } });
  } catch (error) {
    send({ id, result: { ok: false, failure: toFailure(error) } });
  } finally {
    cancellations.delete(id);
    awaitedAnswers.delete(id);
  }
}

parentPort?.on('message', (message: ToWorker) => {
  if ('order' in message) void carryOut(message.id, message.order);
  else if ('answer' in message) awaitedAnswers.get(message.id)?.(message.answer);
  else cancellations.get(message.id)?.abort(new LifeboatError('cancelled', 'It was cancelled.'));
});
