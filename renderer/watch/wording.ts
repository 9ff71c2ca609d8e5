import { formatDuration, plural } from '#shared/format.ts';
import type { LiveState } from '#shared/unattended.ts';

const CAUSES: Record<NonNullable<LiveState['cause']>, string> = {
  network: 'the server keeps this tree on a network disk',
  'no-inotify': 'the server cannot report changes',
  'out-of-watches': 'the tree has more folders than the server can watch',
};

/** Rounded up, since it is a promise. */
function within(seconds: number): string {
  return seconds < 120 ? plural(seconds, 'second') : plural(Math.ceil(seconds / 60), 'minute');
}

export function liveLine({ state, delaySeconds, cause, waiting }: LiveState): string {
  if (state === 'connecting') return 'Live watch is starting.';
  if (waiting) return 'Files are being deleted on the server. Live watch will sync once that stops.';
  if (!cause || delaySeconds === null) return 'Live watch sees changes on the server as they happen.';
  return `Live watch sees changes within about ${within(delaySeconds)}. It rescans, because ${CAUSES[cause]}.`;
}

export function nextAttempt({ retryAt }: LiveState, now: number): string {
  if (!retryAt) return 'It will try again once that is put right and a sync has succeeded.';
  const seconds = Math.ceil((Date.parse(retryAt) - now) / 1000);
  return seconds > 0 ? `It will try again in ${formatDuration(seconds)}.` : 'It is trying again.';
}
