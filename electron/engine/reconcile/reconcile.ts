// Reconciling, from end to end: plan, share the work out, take the answers in, apply.
import { join } from 'node:path';
import type { ImportReport, MergeReport, PlanReport, SplitReport } from '#shared/docket.ts';
import type { Context } from '../context.ts';
import { diskPath, makeFolderAndParents, typedPath } from '../disk/files.ts';
import { Docket } from './docket/docket.ts';
import { makeDocket } from './docket/make.ts';
import type { ExamineOptions } from './plan/examine.ts';
import { checkOutside, checkWritable } from './sheet/files.ts';
import { type Intake, recordAnswers, takeIn } from './sheet/intake.ts';
import { CHANGED } from './sheet/outdated.ts';
import { publish } from './sheet/publish.ts';
import { shareOut, type SplitBy } from './sheet/split.ts';

export { type ApplyOptions, applyPlan } from './apply/apply.ts';
export { SheetFaults } from './sheet/intake.ts';

export interface PlanOptions extends ExamineOptions {
  /** Where to write the plan as CSV. */
  file?: string | undefined;
}

function reportOn(docket: Docket, file: string | undefined): PlanReport {
  const keptAs = file === undefined ? null : publish(docket, file);
  return { ...docket.summary, progress: docket.progress(), file: file ?? null, keptAs };
}

/** Changes neither the mirror nor the server. */
export async function planReconcile(
  name: string,
  options: PlanOptions,
  context: Context,
): Promise<PlanReport> {
  if (options.file !== undefined) checkWritable(context.home, options.file);
  return reportOn(await makeDocket(name, options, context), options.file);
}

/** Writes a kept plan, by default the newest, with the decisions so far. */
export function exportPlan(
  home: string,
  name: string,
  { plan, file }: { plan?: string | undefined; file: string },
): PlanReport {
  checkWritable(home, file);
  return reportOn(Docket.open(home, name, plan), file);
}

export function splitPlan(
  home: string,
  name: string,
  { plan, by, folder }: { plan?: string | undefined; by: SplitBy; folder: string },
): SplitReport {
  const docket = Docket.open(home, name, plan);
  checkOutside(home, folder);
  makeFolderAndParents(diskPath(typedPath(folder)), 0o777);
  const sheets = shareOut(docket.rows(), by).map(({ part, fileName, rows }) => {
    const file = join(folder, fileName);
    checkWritable(home, file);
    const keptAs = publish(docket, file, rows);
    const undecided = rows.filter(({ verdict, decision }) => verdict === 'review' && !decision).length;
    return { file, part, rows: rows.length, undecided, keptAs };
  });
  return { plan: docket.summary.plan, source: docket.summary.source, sheets };
}

function record({ docket, answers, changes, outdated, ...intake }: Intake): ImportReport {
  recordAnswers(docket, changes);
  const notes = [
    ...intake.notes,
    ...outdated.map(({ path, ...place }) => ({ ...place, message: `${path}: ${CHANGED}` })),
  ];
  const { plan, source } = docket.summary;
  return { plan, source, rows: answers.size, decided: changes.size, notes, progress: docket.progress() };
}

/** All or nothing: it throws `SheetFaults` with every fault. A folder stands for the sheets in it. */
export function importSheets(home: string, name: string, files: string[]): ImportReport {
  return record(takeIn(home, name, files));
}

/** Imports the sheets, and writes their whole plan with every decision. */
export function mergeSheets(home: string, name: string, files: string[], into: string): MergeReport {
  checkWritable(home, into);
  const intake = takeIn(home, name, files);
  const report = record(intake);
  const keptAs = publish(intake.docket, into);
  return { ...report, progress: intake.docket.progress(), file: into, keptAs };
}
