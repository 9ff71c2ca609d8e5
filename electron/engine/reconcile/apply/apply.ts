import type { ApplyReport } from '#shared/docket.ts';
import { LifeboatError } from '#shared/errors.ts';
import { groupBy } from '../../collections.ts';
import type { Context } from '../../context.ts';
import { Meter } from '../../meter.ts';
import { loadMirror } from '../../mirror/mirror.ts';
import { Keeper } from '../../replaced/keeper.ts';
import { onTarget, routeOf } from '../../restore/destination.ts';
import { reading } from '../../store/reader.ts';
import { snapshotId } from '../../store/snapshot.ts';
import { Sources } from '../../store/sources.ts';
import { isoTime } from '../../time.ts';
import { Patterns } from '../../tree/patterns.ts';
import { Docket } from '../docket/docket.ts';
import { recordAnswers, takeIn } from '../sheet/intake.ts';
import { Desk } from './desk.ts';
import { Order } from './order.ts';
import { checkSource, takeInAnywhere } from './origin.ts';
import { writeReport } from './report.ts';
import { type Result, Run } from './run.ts';
import { tasksOf } from './tasks.ts';

export interface ApplyOptions {
  /** Sheets, or folders of them. Only their rows are touched. */
  files?: string[] | undefined;
  /** With no `files`, every row of this plan is applied, or of the newest. */
  plan?: string | undefined;
  /** The server that the plan must be of: by default the mirror's, or with no `files`, the plan's own. */
  source?: string | undefined;
  sshConfig?: string | undefined;
  hostKey?: string | undefined;
  dryRun?: boolean | undefined;
  ignoreSpace?: boolean | undefined;
  /** The `mark` of the dry run that the person agreed to. */
  asShown?: string | undefined;
  /** Is shown what will be done, if anything will. False stops the apply, with nothing changed or recorded. */
  confirm?: ((coming: ApplyReport) => Promise<boolean>) | undefined;
}

function checkUnchanged(shown: string, { mark }: Order): void {
  if (mark === shown) return;
  throw new LifeboatError(
    'decisions-changed',
    'The decisions are no longer those that were summed up, so nothing was changed; look at a new summary first.',
  );
}

/** Restores the `restore` rows and carries out the decisions. It can be run again, and then does what is left. */
export async function applyPlan(name: string, options: ApplyOptions, context: Context): Promise<ApplyReport> {
  const { files, dryRun = false, ignoreSpace = false, asShown, confirm } = options;
  const { home } = context;
  const startedAt = isoTime();
  const mirror = loadMirror(home, name);
  const { layout } = mirror;
  const route = { ...options, source: options.source ?? mirror.settings.source };
  const intake = files && (await takeInAnywhere(name, files, route, context));
  const docket = intake?.docket ?? Docket.open(home, name, options.plan);
  const { source } = docket.summary;
  checkSource(source, options.source ?? (files ? mirror.settings.source : source));
  const order = new Order(docket, intake);
  if (asShown !== undefined) checkUnchanged(asShown, order);
  const tasks = tasksOf(docket, order.given);
  // A row that has been excluded since the plan must not look as if it were gone.
  const patterns = new Patterns(mirror.settings.excludes);
  const excludes = tasks.some(({ path }) => patterns.covers(path)) ? [] : mirror.settings.excludes;
  const desk = new Desk(home, name, source);

  const agree = async (coming: Result | undefined): Promise<void> => {
    if (coming && confirm && !(await confirm(order.report(coming, true))))
      throw new LifeboatError('cancelled', 'Nothing was changed.');
    // The look takes minutes and the question may wait for hours, while people go on deciding.
    const latest = files && confirm ? takeIn(home, name, files, source) : intake;
    if (confirm || asShown !== undefined)
      checkUnchanged(order.mark, new Order(latest?.docket ?? docket, latest));
    if (latest) recordAnswers(docket, latest.changes);
  };
  const apply = (meter: Meter): Promise<ApplyReport> =>
    reading(layout, async (catalog) => {
      const snapshot = catalog
        .snapshots()
        .find(({ number }) => snapshotId(number) === docket.summary.snapshot);
      if (!snapshot)
        throw new LifeboatError(
          'bad-plan',
          `This plan is of snapshot ${docket.summary.snapshot}, which has been pruned since, so nothing was changed; plan again.`,
        );
      const keeper = new Keeper(layout, { target: source, by: 'reconcile' }, meter);
      const emptyFolders = order.coversRestores ? docket.emptyFolders() : [];
      const sources = new Sources(layout, meter);
      const run = new Run({
        source,
        tasks,
        emptyFolders,
        excludes,
        desk,
        catalog,
        snapshot,
        sources,
        keeper,
        meter,
        dryRun,
        ignoreSpace,
        agree,
      });
      const result = await onTarget(routeOf(mirror, { ...options, source }), context, meter, (target) =>
        run.on(target),
      );
      const report = order.report(result, dryRun);
      if (dryRun) return report;
      const fresh = result.finished.filter(({ applied }) => !applied);
      for (const [choice, some] of groupBy(fresh, (task) => task.choice))
        docket.markApplied(
          some.map(({ id }) => id),
          choice,
        );
      const proved = {
        ...report,
        proof: result.proof,
        shortfalls: run.ledger.shortfalls.all,
        replaced: keeper.info?.id ?? null,
      };
      return writeReport(proved, {
        home,
        snapshot,
        startedAt,
        meter,
        transport: result.transport,
        replaced: keeper.info,
      });
    });
  return Meter.during(context, (meter) => (dryRun ? apply(meter) : desk.alone(() => apply(meter))));
}
