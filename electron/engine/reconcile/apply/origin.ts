// Finds the plan behind sheets, making it again if this computer does not keep it.
import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import type { Context } from '../../context.ts';
import { Docket } from '../docket/docket.ts';
import { findAll } from '../docket/make.ts';
import type { ExamineOptions } from '../plan/examine.ts';
import { type Intake, takeIn, UnknownPlan } from '../sheet/intake.ts';

type Route = Pick<ExamineOptions, 'sshConfig' | 'hostKey'> & { source: string };

export function checkSource(source: string, expected: string): void {
  if (source === expected) return;
  const message = `This plan is of ${source}, not of ${expected}, so nothing was changed. To apply it there, add --server ${source}; otherwise plan again.`;
  throw new LifeboatError('bad-plan', printable(message));
}

/** An id is a digest of both versions and the verdict, so a row that matches means just what it meant before. */
async function remake(name: string, unknown: UnknownPlan, route: Route, context: Context): Promise<void> {
  const { origin, ids } = unknown;
  if (!origin) throw unknown;
  // A sheet never chooses the server.
  checkSource(origin.source, route.source);
  const findings = await findAll(
    name,
    { ...route, at: origin.snapshot, base: origin.base ?? undefined },
    context,
  );
  const wanted = new Set(ids);
  if (!findings.items.some(({ row }) => wanted.has(row.id)))
    throw new LifeboatError(
      'bad-plan',
      `No row of this plan fits ${route.source} as it is now, so nothing was changed. It has been applied from another computer, or was made from another copy than this ${name}; plan again to see what is left.`,
    );
  Docket.keep(context.home, name, { ...findings, summary: { ...findings.summary, remade: true } });
}

export async function takeInAnywhere(
  name: string,
  files: string[],
  route: Route,
  context: Context,
): Promise<Intake> {
  try {
    return takeIn(context.home, name, files, route.source);
  } catch (error) {
    if (!(error instanceof UnknownPlan)) throw error;
    await remake(name, error, route, context);
  }
  return takeIn(context.home, name, files, route.source);
}
