import { hasCode, LifeboatError } from '#shared/errors.ts';
import type { PlanSummary } from '#shared/reconcile.ts';
import type { Context } from '../../context.ts';
import { chooseSnapshot } from '../../history/when.ts';
import { Meter } from '../../meter.ts';
import { loadMirror } from '../../mirror/mirror.ts';
import { Patience } from '../../reach/patience.ts';
import { withSource } from '../../reach/reach.ts';
import { routeOf } from '../../restore/destination.ts';
import type { Catalog } from '../../store/catalog.ts';
import { reading } from '../../store/reader.ts';
import { snapshotId } from '../../store/snapshot.ts';
import { Sources } from '../../store/sources.ts';
import { readState } from '../../store/state.ts';
import { isoTime } from '../../time.ts';
import { display } from '../../tree/names.ts';
import type { Findings } from '../findings.ts';
import { openBase } from './base.ts';
import { gatherEvidence, type Inquiry } from './evidence.ts';
import { reachVerdicts } from './verdicts.ts';

const NEXT_STEP = 'Planning changes nothing, so plan again when the link is back.';

export interface ExamineOptions {
  /** A snapshot or a time. By default the snapshot that the hold pinned, or else the newest. */
  at?: string | undefined;
  /** A recorded listing (`b3`), a snapshot (`s12`) or a local folder. */
  base?: string | undefined;
  /** In place of the mirror's own, for a server that was reinstalled or replaced. */
  source?: string | undefined;
  sshConfig?: string | undefined;
  hostKey?: string | undefined;
}

async function findingsOf(
  inquiry: Inquiry,
  server: Pick<PlanSummary, 'source' | 'sshConfig'>,
): Promise<Findings> {
  const { mirror, snapshot, base } = inquiry;
  const plannedAt = isoTime();
  const evidence = await gatherEvidence(inquiry);
  const { counts, ...found } = await reachVerdicts(inquiry, evidence);
  const summary = {
    name: mirror.name,
    plannedAt,
    ...server,
    snapshot: snapshotId(snapshot.number),
    takenAt: snapshot.takenAt,
    base: base?.label ?? null,
    counts,
    unread: evidence.unread.sort().map(display),
  };
  return { summary, ...found };
}

/** A folder that is gone may be a disk that is not mounted, so it is never taken for one that is empty. */
function explained(error: unknown, name: string, source: string): unknown {
  if (!hasCode(error, 'source-missing')) return error;
  const advice = `The copy is intact. If the folder is truly lost there is nothing to reconcile, and "lifeboat restore ${name} ${source}" makes it again.`;
  return new LifeboatError(error.code, `${error.message} ${advice}`);
}

/** Compares the mirror, the server and a base, and gives each file a verdict. It changes none of the three. */
export async function examine(name: string, options: ExamineOptions, context: Context): Promise<Findings> {
  const mirror = loadMirror(context.home, name);
  const state = readState(mirror.layout);
  const route = routeOf(mirror, options);
  const { source } = route.settings;
  const server = { source, ...(options.sshConfig && { sshConfig: route.registration.sshConfig }) };

  async function inquire(catalog: Catalog, meter: Meter): Promise<Findings> {
    const snapshots = catalog.snapshots();
    const pinned = snapshots.find(({ number }) => snapshotId(number) === state.hold?.snapshot);
    const snapshot =
      options.at === undefined && pinned ? pinned : chooseSnapshot(name, snapshots, options.at);
    const lent = { mirror, state, catalog, snapshot, sources: new Sources(mirror.layout, meter), meter };
    const base = options.base === undefined ? undefined : await openBase(options.base, lent);
    return new Patience(context, meter, undefined, NEXT_STEP).carry((again, connected) =>
      withSource(route, again, meter, (remote) => {
        connected();
        return findingsOf({ ...lent, base, remote }, server);
      }),
    );
  }
  try {
    return await Meter.during(context, (meter) =>
      reading(mirror.layout, (catalog) => inquire(catalog, meter)),
    );
  } catch (error) {
    throw explained(error, name, source);
  }
}
