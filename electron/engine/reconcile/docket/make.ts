import type { Context } from '../../context.ts';
import type { Findings } from '../findings.ts';
import { examine, type ExamineOptions } from '../plan/examine.ts';
import { reviewChangedBack } from './changed-back.ts';
import { Docket } from './docket.ts';

/** What the planner finds, in the light of what has been applied before. */
export async function findAll(name: string, options: ExamineOptions, context: Context): Promise<Findings> {
  const findings = await examine(name, options, context);
  reviewChangedBack(context.home, name, findings);
  return findings;
}

/** The findings are large, and end with this call. */
export async function makeDocket(name: string, options: ExamineOptions, context: Context): Promise<Docket> {
  return Docket.keep(context.home, name, await findAll(name, options, context));
}
