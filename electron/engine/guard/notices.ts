// What is worth a word, and a pin, without being worth a hold.
import { formatBytes, formatDuration, plural } from '#shared/format.ts';
import type { Notice } from '#shared/notices.ts';
import type { Plan } from '../plan/plan.ts';
import { type Snapshot, snapshotId } from '../store/snapshot.ts';
import type { Store } from '../store/store.ts';
import { DAY_MS } from '../time.ts';
import { type BytePath, display, parentOf, ROOT } from '../tree/names.ts';
import { finder } from '../tree/walk.ts';
import type { Mark } from './judge.ts';
import { pinExpiry, withPin } from './pins.ts';

const LARGE_FOLDER = { files: 25, bytes: 100e6 };
/** A folder is lost when this share of its files is. */
const LOST_SHARE = 0.9;
const QUIET_DAYS = 7;
const BUSY = { days: 5, within: 14 };

function lostFolders(plan: Plan, gone: Mark[]): { path: BytePath; files: number; bytes: number }[] {
  const losses = new Map<BytePath, { files: number; bytes: number }>();
  for (const { path, size } of gone) {
    for (let folder = parentOf(path); folder !== ROOT; folder = parentOf(folder)) {
      const { files = 0, bytes = 0 } = losses.get(folder) ?? {};
      losses.set(folder, { files: files + 1, bytes: bytes + size });
    }
  }
  const find = finder(plan.trees, plan.head);
  return [...losses]
    .filter(([path, { files, bytes }]) => {
      if (files < LARGE_FOLDER.files && bytes < LARGE_FOLDER.bytes) return false;
      const entry = find(path)?.entry;
      return entry?.kind === 'folder' && files >= entry.tree.files * LOST_SHARE;
    })
    .map(([path, loss]) => ({ path, ...loss }))
    .sort((a, b) => b.files - a.files || a.path.length - b.path.length);
}

/** Pins the snapshot from before a plan that passed the guard, if it lost a large folder or changed a file silently. */
export function pinIfUneasy(store: Store, plan: Plan, marks: Mark[], snapshot: number): void {
  const raise = (kind: Notice['kind'], reason: string): void => {
    const pins = withPin(store.state.pins, { snapshot, reason, until: pinExpiry(), by: 'guard' });
    store.notify(
      kind,
      `${reason} Snapshot ${snapshotId(snapshot)}, from before that, is pinned for 90 days.`,
      { pins },
      snapshotId(snapshot),
    );
  };
  const [lost] = lostFolders(
    plan,
    marks.filter((mark) => mark.sign === 'gone' && !mark.shortLived),
  );
  if (lost)
    raise(
      'lost-folder',
      `The folder ${display(lost.path)} lost ${plural(lost.files, 'file')} (${formatBytes(lost.bytes)}) on the server.`,
    );
  const silent = marks.filter((mark) => mark.sign === 'silent-change');
  if (silent[0]) {
    raise(
      'silent-change',
      `${plural(silent.length, 'file')}, such as ${display(silent[0].path)}, changed on the server under the same size and date.`,
    );
  }
}

/** For how many seconds a source that used to change most days has not changed; undefined if that is not so. */
export function quietSeconds(snapshots: Pick<Snapshot, 'takenAt'>[], now: number): number | undefined {
  const times = snapshots.map((snapshot) => Date.parse(snapshot.takenAt));
  const last = times.at(-1) ?? now;
  const busyDays = new Set(
    times.filter((time) => last - time < BUSY.within * DAY_MS).map((time) => Math.floor(time / DAY_MS)),
  );
  return busyDays.size >= BUSY.days && now - last >= QUIET_DAYS * DAY_MS ? (now - last) / 1000 : undefined;
}

/** Raised once, and it stands until the source changes again. */
export function noticeQuiet(store: Store, changed: boolean): void {
  const others = store.state.notices.filter((notice) => notice.kind !== 'quiet-source');
  const standing = others.length < store.state.notices.length;
  if (changed && standing) store.update({ notices: others });
  if (changed || standing) return;
  const seconds = quietSeconds(store.catalog.snapshots(), Date.now());
  if (seconds === undefined) return;
  store.notify(
    'quiet-source',
    `The source used to change most days, and then went quiet for ${formatDuration(seconds)}. Check that the project has not moved.`,
  );
}
