import { hasCode } from '#shared/errors.ts';
import type { Context } from '../context.ts';
import { policyFor } from '../policy/policy.ts';
import { mirrorStatus } from '../status/status.ts';

/** With no fleet, nothing more is loaded. */
async function reportToFleet({ home, signal }: Context): Promise<void> {
  if (signal?.aborted || policyFor(home).fleet === undefined) return;
  await (await import('./publish.ts')).publishReport(home, { signal });
}

/** Reports once `run` has ended, well or badly, and so has let go of its mirror. Its result stands either way. */
export async function reportedAfter<Result>(context: Context, run: () => Promise<Result>): Promise<Result> {
  let ran = true;
  try {
    return await run();
  } catch (error) {
    ran = !hasCode(error, 'busy', 'waiting', 'cancelled', 'unknown-mirror', 'usage');
    throw error;
  } finally {
    if (ran) await reportToFleet(context).catch(() => undefined);
  }
}

/** For upkeep, which runs in many short slices: only one that finds or finishes something is worth a connection. */
export async function reportedIfChanged(
  name: string,
  context: Context,
  run: () => Promise<unknown>,
): Promise<void> {
  if (policyFor(context.home).fleet === undefined) return void (await run());
  const standing = (): string => {
    const { verdict, reason, lastVerify } = mirrorStatus(context.home, name);
    return JSON.stringify([verdict, verdict === 'damaged' && reason, lastVerify?.at]);
  };
  const before = standing();
  try {
    await run();
  } finally {
    if (standing() !== before) await reportToFleet(context).catch(() => undefined);
  }
}
