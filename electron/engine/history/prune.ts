// When history is pruned, and how far.
import { hasCode } from '#shared/errors.ts';
import { plural } from '#shared/format.ts';
import { disk } from '../disk/disk.ts';
import { removeAll } from '../disk/files.ts';
import { livePins } from '../guard/pins.ts';
import type { Meter } from '../meter.ts';
import type { Mirror } from '../mirror/mirror.ts';
import { statusOf } from '../status/status.ts';
import { catchUp, writeCheckpoint } from '../store/books.ts';
import type { Store } from '../store/store.ts';
import { DAY_MS, isoTime } from '../time.ts';
import { belowFloor, Pruning } from './pruning.ts';

export function whyNotPrune(mirror: Mirror): 'held' | 'damaged' | null {
  const { verdict } = statusOf(mirror);
  return verdict === 'held' || verdict === 'damaged' ? verdict : null;
}

function noticeShortening(store: Store, count: number): void {
  if (count === 0) return;
  const notices = store.state.notices.filter((notice) => notice.kind !== 'history-shortened');
  store.update({ notices });
  store.notify(
    'history-shortened',
    `To stay within its space, history lost its oldest ${plural(count, 'snapshot')} early.`,
  );
}

/** With `calendarOnly`, the floor and the cap are left for later. */
export async function prune(
  mirror: Mirror,
  store: Store,
  meter: Meter,
  { calendarOnly = false } = {},
): Promise<void> {
  meter.begin('pruning');
  const pruning = new Pruning(mirror, store);
  const shortened = calendarOnly ? 0 : pruning.shorten(0);
  if (!(await pruning.apply(meter))) return;
  noticeShortening(store, shortened);
  try {
    if (pruning.kept.length < pruning.all.length) writeCheckpoint(store.layout, store.catalog);
    catchUp(store.layout, store.catalog);
  } catch (error) {
    // Shrinking the books takes room first. It can wait.
    if (!hasCode(error, 'disk-full')) throw error;
    removeAll(store.layout.draftRecord);
  }
  if (!calendarOnly) store.update({ prunedAt: isoTime(), pins: livePins(store.state.pins) });
}

/** After a sync: once a day, and whenever space is short. It never packs. */
export async function pruneIfDue(
  mirror: Mirror,
  store: Store,
  changed: boolean,
  meter: Meter,
): Promise<void> {
  const since = Date.now() - Date.parse(store.state.prunedAt ?? mirror.identity.createdAt);
  const cramped = changed && (mirror.settings.retention.maxBytes !== null || belowFloor(mirror, 0) > 0);
  if ((Math.abs(since) < DAY_MS && !cramped) || whyNotPrune(mirror)) return;
  await prune(mirror, store, meter);
}

/** Makes room for `coming` bytes from history, unless even all of it would not do. Returns what is still lacking. */
export async function freeUp(mirror: Mirror, store: Store, coming: number, meter: Meter): Promise<number> {
  const lacking = (): number => Math.max(0, coming - disk.space(mirror.layout.root).free);
  if (belowFloor(mirror, coming) <= 0 || whyNotPrune(mirror)) return lacking();
  const pruning = new Pruning(mirror, store);
  if (pruning.freedBy(Infinity) < lacking()) return lacking();
  const shortened = pruning.shorten(coming);
  if (await pruning.apply(meter)) noticeShortening(store, shortened);
  return lacking();
}
