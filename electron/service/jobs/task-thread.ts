import { Worker } from 'node:worker_threads';
import type { Result } from '#shared/api.ts';
import { LifeboatError, toFailure } from '#shared/errors.ts';
import type { Progress } from '#shared/progress.ts';
import type { SecretRequest } from '#shared/secrets.ts';
import type { Context } from '../../engine/context.ts';
import { builtFile } from '../built-files.ts';
import { keyring } from '../secrets/keyring.ts';
import type { TaskInput, TaskName, TaskOutput } from './tasks.ts';

export interface WorkerOrder {
  task: TaskName;
  input: unknown;
  home: string;
  canAsk: boolean;
}

type Report =
  { progress: Progress } | { question: SecretRequest } | { withdrawn: true } | { result: Result<unknown> };
type Command = { order: WorkerOrder } | { cancel: true } | { answer: string | undefined };

/** `id` tells apart the tasks of one thread. */
export type FromWorker = Report & { id: number };
export type ToWorker = Command & { id: number };

/** A worker thread that takes tasks until it is closed. They may overlap, and share what they keep in it. */
export class TaskThread {
  private readonly worker = new Worker(builtFile('node/worker.js'));
  private readonly listeners = new Map<number, (report: Report) => void>();
  private lastId = 0;
  /** Set once the thread can take no more. */
  private ending: Result<never> | undefined;

  constructor() {
    this.worker.on('message', (message: FromWorker) => this.listeners.get(message.id)?.(message));
    this.worker.on('error', (error) => (this.ending ??= { ok: false, failure: toFailure(error) }));
    this.worker.on('exit', () => {
      const result = (this.ending ??= { ok: false, failure: toFailure('a job ended without a result') });
      for (const listener of this.listeners.values()) listener({ result });
    });
  }

  get hasEnded(): boolean {
    return this.ending !== undefined;
  }

  async run<Name extends TaskName>(
    task: Name,
    input: TaskInput<Name>,
    { home, signal, onProgress, askSecret }: Context,
  ): Promise<TaskOutput<Name>> {
    if (signal?.aborted) throw new LifeboatError('cancelled', 'It was cancelled before it began.');
    const id = ++this.lastId;
    const send = (command: Command): void => this.worker.postMessage({ ...command, id } satisfies ToWorker);
    const ended = new AbortController();
    const loan = keyring.lend(askSecret);
    let question: AbortController | undefined;
    const ask = async (request: SecretRequest): Promise<void> => {
      question?.abort();
      question = new AbortController();
      const withdrawn = question.signal;
      const answer = await loan.ask?.(request, withdrawn);
      // It would be taken for the answer to the next question.
      if (!withdrawn.aborted) send({ answer });
    };
    signal?.addEventListener('abort', () => send({ cancel: true }), { signal: ended.signal });

    const result = await new Promise<Result<unknown>>((resolve) => {
      if (this.ending) return resolve(this.ending);
      this.listeners.set(id, (report) => {
        if ('progress' in report) onProgress?.(report.progress);
        else if ('result' in report) resolve(report.result);
        else if ('withdrawn' in report) question?.abort();
        else void ask(report.question);
      });
      send({ order: { task, input, home, canAsk: loan.ask !== undefined } });
    });

    this.listeners.delete(id);
    ended.abort();
    question?.abort();
    if (result.ok) return result.value as TaskOutput<Name>;
    const { code, message, details } = result.failure;
    if (code === 'sign-in-needed') loan.refuseLast();
    throw new LifeboatError(code, message, details);
  }

  /** Resolves once the thread is gone, and its sockets and locks with it. */
  async close(): Promise<void> {
    this.ending ??= { ok: false, failure: { code: 'cancelled', message: 'It was cancelled.' } };
    await this.worker.terminate();
  }
}
