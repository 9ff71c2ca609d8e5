// A hold's life: what starts it, what lifts it, and what it reports meanwhile.
import type { Difference, Finding, Hold } from '#shared/guard.ts';
import { chunks } from '../collections.ts';
import type { Plan } from '../plan/plan.ts';
import type { Remote, Scan } from '../remote/remote.ts';
import { snapshotId } from '../store/snapshot.ts';
import type { Store } from '../store/store.ts';
import { isoTime } from '../time.ts';
import { isFile, type LocatedFile } from '../tree/entry.ts';
import { type BytePath, parentOf, ROOT } from '../tree/names.ts';
import { finder } from '../tree/walk.ts';
import type { Ledger } from './ledger.ts';
import { pinExpiry, withPin } from './pins.ts';
import { byFolder } from './tally.ts';
import type { Watch } from './watch.ts';

const CHECKED_AT_ONCE = 32;

function differences(plan: Plan, watch: Watch): Difference[] {
  const lists: Record<Difference['kind'], { path: BytePath; size: number }[]> = {
    missing: [],
    different: [],
    older: [],
    new: [],
  };
  const add = (kind: Difference['kind'], file: LocatedFile): void => {
    if (watch.isWatched(file)) lists[kind].push({ path: file.path, size: file.entry.size });
  };
  for (const file of plan.gone) add('missing', file);
  for (const { before, after } of plan.replacements)
    add(after.entry.mtime < before.entry.mtime ? 'older' : 'different', after);
  for (const file of plan.additions()) add('new', file);
  return (Object.keys(lists) as Difference['kind'][])
    .filter((kind) => lists[kind].length > 0)
    .map((kind) => ({ kind, files: lists[kind].length, folders: byFolder(lists[kind]) }));
}

/** Starts a hold, or renews one. With no `findings` it keeps those that started it. */
export function hold(
  store: Store,
  ledger: Ledger,
  plan: Plan,
  scan: Scan,
  watch: Watch,
  findings: Finding[],
): Hold {
  const earlier = store.state.hold;
  const pinned = store.catalog.head()?.number ?? 0;
  const marked = findings.length > 0 ? watch.marks.map((mark) => mark.path) : [];
  ledger.affected = [...new Set([...(earlier ? ledger.affected : []), ...marked])];
  if (!earlier) ledger.disksChanged = scan.volumes !== store.state.volumes;
  ledger.save();
  const checkedAt = isoTime();
  const renewed: Hold = {
    since: earlier?.since ?? checkedAt,
    snapshot: snapshotId(pinned),
    findings: findings.length > 0 ? findings : (earlier?.findings ?? []),
    checkedAt,
    differences: differences(plan, watch),
  };
  const pin = {
    snapshot: pinned,
    reason: renewed.findings[0]?.message ?? '',
    until: null,
    by: 'hold',
  } as const;
  store.update({ hold: renewed, pins: withPin(store.state.pins, pin) });
  return renewed;
}

export function release(store: Store, ledger: Ledger): void {
  const pins = store.state.pins.map((pin) =>
    pin.by === 'hold' && pin.until === null ? { ...pin, until: pinExpiry() } : pin,
  );
  store.update({ hold: null, pins });
  ledger.affected = [];
  ledger.save();
}

/** The disks are those of the last good sync again, and show it: a restored file never gets its old stamp. */
function sameDiskIsBack(store: Store, ledger: Ledger, plan: Plan, scan: Scan): boolean {
  if (!ledger.disksChanged || scan.volumes === undefined || scan.volumes !== store.state.volumes)
    return false;
  const [recorded, now] = [finder(plan.trees, plan.head), finder(plan.trees, scan.root)];
  return ledger.affected.some((path) => {
    const [before, after] = [recorded(path), now(path)];
    return isFile(before) && isFile(after) && before.entry.stamp === after.entry.stamp;
  });
}

/** Whether the cause of a hold is over. The plan is then judged like any other. */
export async function mayLift(
  store: Store,
  ledger: Ledger,
  plan: Plan,
  scan: Scan,
  watch: Watch,
  remote: Remote,
): Promise<boolean> {
  if (sameDiskIsBack(store, ledger, plan, scan)) return true;
  // With the list of affected files lost, nothing can show that they are back.
  if (ledger.affected.length === 0)
    return store.state.hold?.findings.every(({ files }) => files === 0) ?? true;
  const affected = new Set(ledger.affected);
  const matters = (file: LocatedFile): boolean => affected.has(file.path) && watch.isWatched(file);
  const unread = new Set(scan.unread.map(({ path }) => path));
  const isUnread = (path: BytePath): boolean =>
    unread.has(path) || (path !== ROOT && isUnread(parentOf(path)));
  if (plan.gone.some(matters) || (unread.size > 0 && ledger.affected.some(isUnread))) return false;

  const doubtful = plan.replacements.filter(({ before }) => matters(before));
  if (doubtful.some(({ before, after }) => before.entry.size !== after.entry.size || plan.hashOf(after)))
    return false;
  // Only SFTP, or a file that could not be read, leaves any in doubt. They are downloaded, up to the first that differs.
  for (const pairs of chunks(doubtful, CHECKED_AT_ONCE)) {
    const answers = await remote.hash(pairs.map(({ after }) => after));
    if (
      answers.some(
        (answer, index) => typeof answer === 'string' || answer.hash !== pairs[index]?.before.entry.hash,
      )
    )
      return false;
  }
  return true;
}
