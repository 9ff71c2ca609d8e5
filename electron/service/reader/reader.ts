import { Worker } from 'node:worker_threads';
import type { Result } from '#shared/api.ts';
import { LifeboatError, toFailure } from '#shared/errors.ts';
import { builtFile } from '../built-files.ts';
import type { QueryInput, QueryName, QueryOutput } from './queries.ts';

const IDLE_MS = 20_000;
/** Under steady browsing V8 would let the nursery alone grow to 32 MB, and keep it. */
const LIMITS = { maxYoungGenerationSizeMb: 6 };

export interface Question {
  id: number;
  query: QueryName;
  input: unknown;
}

export interface Answer {
  id: number;
  result: Result<unknown>;
}

interface Thread {
  worker: Worker;
  waiting: Map<number, (result: Result<unknown>) => void>;
}

/** One thread for browsing. It stays while someone browses, and then ends, which gives its memory back. */
export class Reader {
  private thread: Thread | undefined;
  private idle: NodeJS.Timeout | undefined;
  private asked = 0;

  constructor(
    private readonly home: string,
    private readonly script = builtFile('node/reader.js'),
  ) {}

  async ask<Name extends QueryName>(query: Name, input: QueryInput<Name>): Promise<QueryOutput<Name>> {
    clearTimeout(this.idle);
    const thread = (this.thread ??= this.start());
    const id = ++this.asked;
    const result = await new Promise<Result<unknown>>((resolve) => {
      thread.waiting.set(id, resolve);
      thread.worker.postMessage({ id, query, input } satisfies Question);
    });
    thread.waiting.delete(id);
    if (thread.waiting.size === 0 && thread === this.thread)
      this.idle = setTimeout(() => this.stop(thread), IDLE_MS).unref();
    if (result.ok) return result.value as QueryOutput<Name>;
    throw new LifeboatError(result.failure.code, result.failure.message, result.failure.details);
  }

  private start(): Thread {
    const worker = new Worker(this.script, { workerData: this.home, resourceLimits: LIMITS });
    const thread: Thread = { worker, waiting: new Map() };
    const fail = (cause: unknown): void => {
      this.stop(thread);
      for (const resolve of thread.waiting.values()) resolve({ ok: false, failure: toFailure(cause) });
    };
    thread.worker.on('message', ({ id, result }: Answer) => thread.waiting.get(id)?.(result));
    thread.worker.on('error', fail);
    thread.worker.on('exit', () => fail('the reader ended without an answer'));
    // It only reads, so the service may end without waiting for it.
    thread.worker.unref();
    return thread;
  }

  private stop(thread: Thread): void {
    if (this.thread === thread) this.thread = undefined;
    void thread.worker.terminate();
  }
}
