import type { RestoreOptions, RestorePlan, RestoreReport } from '#shared/restore.ts';
import type { Context } from '../context.ts';
import { disk } from '../disk/disk.ts';
import { diskPath } from '../disk/files.ts';
import { Meter } from '../meter.ts';
import { loadMirror, type Mirror } from '../mirror/mirror.ts';
import { isSameFolder } from '../remote/local/entries.ts';
import { Keeper } from '../replaced/keeper.ts';
import { reading } from '../store/reader.ts';
import type { Place } from '../target/open.ts';
import { isoTime } from '../time.ts';
import { type BytePath, display, join, ROOT } from '../tree/names.ts';
import { connectFlagsOf, labelOf, onTarget, placeOf } from './destination.ts';
import { checkReportFile, withReport } from './report/write.ts';
import { type Result, Run } from './run.ts';
import { Unfinished } from './unfinished.ts';
import { type Choice, findWanted, type Wanted } from './wanted.ts';

export interface RestoreRequest extends RestoreOptions, Choice {
  /** Shown the plan once, before anything is written. False ends the restore as cancelled. */
  approve?: ((plan: RestorePlan) => boolean | Promise<boolean>) | undefined;
  /** The target will be thrown away, so no report is written and no later run resumes it. */
  scratch?: boolean | undefined;
}

/** A target above the mirror must not lead into it, whatever the tree's folders are called. */
function barring({ layout }: Mirror, place: Place): (path: BytePath) => boolean {
  if (!('folder' in place)) return () => false;
  const [folder, mirror] = [diskPath(place.folder), disk.exactStats(layout.root)];
  return (path) => {
    const stats = disk.exactStats(join(folder, path));
    return stats !== undefined && isSameFolder(stats, mirror);
  };
}

/** Brings a snapshot, or paths of it, back to a local folder or a server, and has that prove what it holds. */
export async function restoreMirror(
  name: string,
  request: RestoreRequest,
  context: Context,
): Promise<RestoreReport> {
  const { home } = context;
  const { dryRun = false, overwrite = false, scratch = false, approve = () => true } = request;
  // A drill has sized its own scratch space.
  const { ignoreSpace = scratch } = request;
  const mirror = loadMirror(home, name);
  const place = placeOf(mirror, home, request);
  const target = labelOf(place);
  checkReportFile(request.report);
  const startedAt = isoTime();

  const restore = (wanted: Wanted, meter: Meter): Promise<Result> => {
    const { id: snapshot, takenAt, partial, unread, excludes } = wanted;
    const paths = wanted.paths.includes(ROOT) ? [] : wanted.paths.map(display);
    const subject = { name, snapshot, takenAt, target, paths, overwrite, partial, unread, excludes };
    const unfinished = scratch ? new Unfinished() : Unfinished.of(home, mirror.identity.id, target);
    const onId = (id: string): void => {
      unfinished.replaced = id;
      unfinished.save();
    };
    const resumed = overwrite && unfinished.replaced !== snapshot ? unfinished.replaced : undefined;
    const keeper = new Keeper(mirror.layout, { target, by: 'restore', id: resumed, onId }, meter);
    const isBarred = barring(mirror, place);
    const run = new Run({
      subject,
      wanted,
      dryRun,
      ignoreSpace,
      isBarred,
      approve,
      keeper,
      unfinished,
      meter,
    });
    return onTarget(place, context, meter, (reached) => run.on(reached));
  };
  const report = await Meter.during(context, async (meter): Promise<RestoreReport> => {
    const result = await reading(mirror.layout, (catalog) =>
      restore(findWanted(mirror, catalog, request, meter), meter),
    );
    const cost = { seconds: meter.seconds, wireBytes: meter.wireBytes() };
    return { ...result, startedAt, ...cost, connectFlags: connectFlagsOf(place, request), report: null };
  });
  const isDue = request.report !== undefined || !(dryRun || scratch);
  return isDue ? withReport(report, home, request.report) : report;
}
