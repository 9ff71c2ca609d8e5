import { parentPort, workerData } from 'node:worker_threads';
import { toFailure } from '#shared/errors.ts';
import { QUERIES } from './queries.ts';
import type { Answer, Question } from './reader.ts';

async function answer({ id, query, input }: Question): Promise<Answer> {
  const run = QUERIES[query] as (input: unknown, home: string) => unknown;
  try {
    return { id, result: { ok: true, value: await run(input, workerData as string) } };
  } catch (error) {
    return { id, result: { ok: false, failure: toFailure(error) } };
  }
}

parentPort?.on('message', (question: Question) => {
  void answer(question).then((message) => parentPort?.postMessage(message));
});
