import { join } from 'node:path';
import type { CallInput, CallOutput } from '#shared/api.ts';
import type { ApplyOutcome, PlanOutcome, ProofOutcome, RestoreOutcome } from '#shared/api/recover.ts';
import type { PlanSummary } from '#shared/reconcile.ts';
import { isWhole, type Proof, type ReplacedInfo, type RestoreOptions } from '#shared/restore.ts';
import { listBases } from '../../../engine/bases/bases.ts';
import type { Context } from '../../../engine/context.ts';
import { diskPath, makeFolderAndParents } from '../../../engine/disk/files.ts';
import { listReplacedRuns } from '../../../engine/history/browse.ts';
import { restoreMirror } from '../../../engine/index.ts';
import { listPlans } from '../../../engine/reconcile/docket/docket.ts';
import {
  type ApplyOptions,
  applyPlan,
  exportPlan,
  importSheets,
  type PlanOptions,
  planReconcile,
  SheetFaults,
  splitPlan,
} from '../../../engine/reconcile/reconcile.ts';
import { checkOutside } from '../../../engine/reconcile/sheet/files.ts';
import { excerpt } from '../summary.ts';

/** With no `since`, it is empty. */
export interface Period {
  since: string | null | undefined;
  until?: string | undefined;
}

type Named<Options = unknown> = { name: string } & Options;

const outcomeOf = (plan: PlanSummary): PlanOutcome => ({ ...plan, unread: excerpt(plan.unread) });
const shortened = (proof: Proof | null): ProofOutcome | null =>
  proof && { ...proof, unproved: excerpt(proof.unproved) };

export const RECOVER_TASKS = {
  async restore({ name, ...options }: Named<RestoreOptions>, context: Context): Promise<RestoreOutcome> {
    // No plan comes before an overwrite or an undo, so a wrong guess at the room would leave no way on.
    const ignoreSpace = options.overwrite || options.ignoreSpace;
    const report = await restoreMirror(name, { ...options, ignoreSpace }, context);
    const { differing, failed, unread, proof } = report;
    return {
      ...report,
      differing: excerpt(differing),
      failed: excerpt(failed),
      unread: excerpt(unread),
      proof: shortened(proof),
      whole: isWhole(report),
    };
  },

  planReconcile: async ({ name, ...options }: Named<PlanOptions>, context: Context): Promise<PlanOutcome> =>
    outcomeOf(await planReconcile(name, options, context)),

  async applyPlan({ name, ...options }: Named<ApplyOptions>, context: Context): Promise<ApplyOutcome> {
    const report = await applyPlan(name, options, context);
    const { skipped, failed, unread, proof } = report;
    return {
      ...report,
      skipped: excerpt(skipped),
      failed: excerpt(failed),
      unread: excerpt(unread),
      proof: shortened(proof),
    };
  },

  listBases: ({ name }: Named, { home }: Context) => listBases(home, name),

  /** The newest, unless `plan` names one. */
  findPlan({ name, plan }: Named<{ plan?: string }>, { home }: Context): PlanOutcome | null {
    const found = listPlans(home, name).find((each) => each.plan === (plan ?? each.plan));
    return found ? outcomeOf(found) : null;
  },

  listReplaced: ({ name }: Named, { home }: Context): ReplacedInfo[] => listReplacedRuns(home, name),

  replacedBetween({ name, since, until }: Named<Period>, { home }: Context): ReplacedInfo[] {
    if (!since) return [];
    return listReplacedRuns(home, name).filter(
      ({ takenAt }) => takenAt >= since && (!until || takenAt < until),
    );
  },

  saveSheets(
    { name, plan, folder, by }: CallInput<'saveSheets'> & { plan: string },
    { home }: Context,
  ): CallOutput<'saveSheets'> {
    if (by !== 'whole') return excerpt(splitPlan(home, name, { plan, by, folder }).sheets);
    const file = join(folder, 'plan.csv');
    checkOutside(home, folder);
    makeFolderAndParents(diskPath(folder), 0o777);
    return excerpt([{ file, undecided: exportPlan(home, name, { plan, file }).progress.undecided }]);
  },

  readSheets({ name, path }: CallInput<'readSheets'>, { home }: Context): CallOutput<'readSheets'> {
    try {
      const { rows, decided, notes } = importSheets(home, name, [path]);
      return { rows, decided, notes: excerpt(notes) };
    } catch (error) {
      if (error instanceof SheetFaults) return { errors: excerpt(error.faults) };
      throw error;
    }
  },
};
