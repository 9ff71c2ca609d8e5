import { LifeboatError } from '#shared/errors.ts';
import { formatBytes } from '#shared/format.ts';
import { diskFull } from '../disk/disk.ts';
import { leavesOf } from '../disk/files.ts';
import { freeUp } from '../history/prune.ts';
import type { Meter } from '../meter.ts';
import type { Mirror } from '../mirror/mirror.ts';
import { arrivals } from '../plan/arrivals.ts';
import type { Plan } from '../plan/plan.ts';
import type { Prospect } from '../prospect/prospect.ts';
import { dropLeftoversExcept } from '../store/leftovers.ts';
import type { Staging } from '../store/staging.ts';
import type { Store } from '../store/store.ts';
import type { Survey } from '../store/survey.ts';
import type { LocatedFile } from '../tree/entry.ts';
import { untrusted } from './local.ts';

/** Where the server cannot say which files are sparse, a huge one may need next to no room. */
const SURELY_DENSE_BYTES = 1 << 30;

/** The guard compares the server with the copy, so it cannot see a tree vanish before any of it has landed. */
export function refuseIfEmptied({ layout }: Store, { head, target }: Plan): void {
  if (head.tree.files > 0 || target.tree.files > 0 || leavesOf(layout.leftovers).next().done) return;
  throw new LifeboatError(
    'source-missing',
    "The folder on the server has no files, though some were being fetched from it, and those are kept; check that the server's disk is mounted, or sync with --accept to mirror the empty folder.",
  );
}

/** Leftovers count as room, which holds only for those that this sync will take up. */
export function dropUnwantedLeftovers({ layout }: Store, plan: Plan, found: Survey): void {
  function* wanted(): Generator<LocatedFile> {
    yield* untrusted(found);
    for (const { after } of arrivals(plan)) yield after;
  }
  dropLeftoversExcept(layout, wanted());
}

/** Refuses a sync that cannot fit, before it has cost any time on the line. Returns the size of the work. */
export async function makeRoom(
  mirror: Mirror,
  store: Store,
  staging: Staging,
  sizes: Iterable<number>,
  { scan: { holes }, seed }: Prospect,
  meter: Meter,
): Promise<{ files: number; bytes: number }> {
  const total = { files: 0, bytes: 0 };
  let needed = -(holes ?? 0) - (seed?.bytes ?? 0);
  for (const size of sizes) {
    total.files++;
    total.bytes += size;
    needed += holes === undefined ? Math.min(size, SURELY_DENSE_BYTES) : size;
  }
  const short = needed > 0 ? await freeUp(mirror, store, needed - staging.leftoverBytes(), meter) : 0;
  if (short > 0) throw diskFull(mirror.registration.folder, ` (${formatBytes(short)} more is needed)`);
  return total;
}
