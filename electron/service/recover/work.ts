import type { ApplyOutcome, Recovery, Work } from '#shared/api/recover.ts';
import { hasCode } from '#shared/errors.ts';
import type { Room } from '#shared/restore.ts';
import type { Context } from '../../engine/context.ts';
import { runInWorker } from '../jobs/run-in-worker.ts';
import { undo } from './undo.ts';

const given = (text: string): string | undefined => text || undefined;

/** Whoever was shown that the disk seems too small, and went on, means it. */
const wasWarned = (shown: Room | null): boolean => Boolean(shown?.lackingBytes);

/** Does one piece of a recovery's work, and returns what it adds to the record. */
export async function carryOut(
  work: Work,
  name: string,
  recovery: Recovery,
  context: Context,
): Promise<Partial<Recovery>> {
  const { target, at, paths, base } = recovery;
  const way = { name, sshConfig: given(recovery.sshConfig), hostKey: given(recovery.hostKey) };
  switch (work) {
    case 'preview':
    case 'fill':
    case 'overwrite': {
      const manner = {
        dryRun: work === 'preview',
        overwrite: work === 'overwrite',
        ignoreSpace: wasWarned(recovery.restore),
      };
      return {
        restore: await runInWorker('restore', { ...way, ...manner, target, at: given(at), paths }, context),
      };
    }
    case 'compare': {
      const trees = { source: target, at: given(at), base: given(base) };
      return { plan: await runInWorker('planReconcile', { ...way, ...trees }, context), apply: null };
    }
    case 'check':
    case 'apply': {
      const order = { ...way, plan: recovery.plan?.plan };
      const check = (): Promise<ApplyOutcome> =>
        runInWorker('applyPlan', { ...order, dryRun: true }, context);
      if (work === 'check') return { apply: await check() };
      const agreed = { asShown: recovery.apply?.mark ?? '', ignoreSpace: wasWarned(recovery.apply) };
      try {
        return { apply: await runInWorker('applyPlan', { ...order, ...agreed }, context) };
      } catch (error) {
        if (!hasCode(error, 'decisions-changed')) throw error;
        return { apply: { ...(await check()), isRenewed: true }, step: 'check' };
      }
    }
    case 'undo':
      return undo(way, recovery, context);
  }
}
