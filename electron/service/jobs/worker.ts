import { parentPort, workerData } from 'node:worker_threads';
import { LifeboatError, toFailure } from '#shared/errors.ts';
import type { Context } from '../../engine/context.ts';
import type { WorkerMessage, WorkerOrder } from './run-in-worker.ts';
import { TASKS } from './tasks.ts';

const { task, input, home } = workerData as WorkerOrder;
const send = (message: WorkerMessage): void => parentPort?.postMessage(message);
const run = TASKS[task] as (input: unknown, context: Context) => Promise<unknown>;

const cancellation = new AbortController();
parentPort?.once('message', () => cancellation.abort(new LifeboatError('cancelled', 'It was cancelled.')));

run(input, { home, signal: cancellation.signal, onProgress: (progress) => send({ progress }) }).then(
  (value) => send({ result: { ok: true, value } }),
  (error: unknown) => send({ result: { ok: false, failure: toFailure(error) } }),
);
