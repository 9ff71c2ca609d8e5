// Notices a tree that changes faster than the line can carry.
import { formatBytes, formatDuration } from '#shared/format.ts';
import type { Stint } from '../store/state.ts';
import type { Store } from '../store/store.ts';

/** A sync shorter than this was not held up by the line. */
const LONG_SECONDS = 300;
/** A sync that ended, and left the line idle for longer than this share of the time, had room to spare. */
const IDLE_SHARE = 0.25;
/** One large delivery makes the backlog grow once. */
const IN_A_ROW = 2;

function lostGround(stint: Stint, next: Pick<Stint, 'at' | 'due'>): boolean {
  const idle = 1 - (stint.seconds * 1000) / (next.at - stint.at);
  return next.due > stint.due && (!stint.finished || idle <= IDLE_SHARE);
}

/** The warning, if each of the last long syncs was followed by more to fetch than it began with. Pure. */
export function fallingBehind(stints: Stint[], now: Pick<Stint, 'at' | 'due'>): string | undefined {
  const [first] = stints;
  if (!first || stints.length < IN_A_ROW) return undefined;
  if (!stints.every((stint, index) => lostGround(stint, stints[index + 1] ?? now))) return undefined;
  const time = formatDuration((now.at - first.at) / 1000);
  return `The tree is changing faster than the line can carry: in ${time}, the files waiting to be fetched grew from ${formatBytes(first.due)} to ${formatBytes(now.due)}. Exclude what can be made again, mark what matters as priority, or give the mirror more of the line.`;
}

/** The stints to remember after this one. A short one that failed, as when offline, says nothing. */
export function withStint(stints: Stint[], stint: Stint): Stint[] {
  if (stint.seconds >= LONG_SECONDS) return [...stints, stint].slice(-IN_A_ROW);
  return stint.finished ? [] : stints;
}

/** Raises the warning, or with no `message` takes it down. */
export function noticeBacklog(store: Store, message: string | undefined): void {
  const others = store.state.notices.filter(({ kind }) => kind !== 'outpaced');
  if (others.length < store.state.notices.length) store.update({ notices: others });
  if (message) store.notify('outpaced', message);
}
