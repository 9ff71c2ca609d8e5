import { hasCode, LifeboatError } from '#shared/errors.ts';
import type { Caller } from '../caller.ts';
import type { Traits } from '../disk/traits.ts';
import { Meter } from '../meter.ts';
import type { Layout } from './layout.ts';
import type { Lock } from './lock.ts';
import { Store } from './store.ts';

const POLL_MS = 100;

/** Stops `job`, by the signal of the context that it is given, once another wants the lock. It then rejects with `busy`. */
export async function untilWanted<Context extends Caller, Result>(
  lock: Lock,
  context: Context,
  job: (context: Context) => Promise<Result>,
): Promise<Result> {
  const wanted = new AbortController();
  const poll = setInterval(() => {
    try {
      if (lock.isWanted()) wanted.abort(new LifeboatError('cancelled', 'It gave way to another job.'));
    } catch {
      // The job meets the same fault of the disk, and reports it.
    }
  }, POLL_MS);
  const signal = AbortSignal.any([wanted.signal, ...(context.signal ? [context.signal] : [])]);
  try {
    return await job({ ...context, signal, unattended: true });
  } catch (error) {
    if (!hasCode(error, 'cancelled') || !wanted.signal.aborted) throw error;
    throw new LifeboatError('busy', 'It gave way to another job, and carries on afterwards.');
  } finally {
    clearInterval(poll);
  }
}

/**
 * Work that nobody is waiting for. It rejects with `busy` if the mirror has a writer, and also when it has stopped
 * to let another one in. `job` must use the context that it is given, whose signal tells it to stop.
 */
export function writeInBackground<Context extends Caller, Result>(
  mirror: { layout: Layout; traits: Traits },
  context: Context,
  job: (store: Store, meter: Meter, context: Context) => Promise<Result>,
): Promise<Result> {
  const yielding = (store: Store): Promise<Result> =>
    untilWanted(store.lock, context, (own) => Meter.during(own, (meter) => job(store, meter, own)));
  return Store.write(mirror, yielding, { background: true });
}
