// What the service is doing for a mirror by itself. Times are ISO 8601.
import type { Failure } from './errors.ts';

export interface Outlook {
  /** Null if the mirror is synced only by hand, is paused or is unavailable. */
  nextRunAt: string | null;
  /** Set while `nextRunAt` is a retry. */
  retry: { attempt: number; failure: Failure } | null;
}

/** Why the server's tree, or part of it, is rescanned rather than listened to. */
export const RESCAN_CAUSES = ['network', 'no-inotify', 'out-of-watches'] as const;

export interface LiveState {
  state: 'connecting' | 'notified' | 'rescanning' | 'down';
  /** How long a change can go unseen, while rescanning. */
  delaySeconds: number | null;
  cause?: (typeof RESCAN_CAUSES)[number];
  /** Files are being deleted, so no sync is asked for yet. */
  waiting?: boolean;
  /** While down. With no `retryAt`, it waits for a sync to succeed or a setting to change. */
  failure?: Failure;
  retryAt?: string;
}

export interface WatchState {
  /** How the server's changes are noticed, while live watch is on. */
  live: LiveState | null;
  /** A mass deletion that is under way, or that no sync has judged yet. */
  alarm: { at: string; files: number; examples: string[] } | null;
  /** Edits noticed in `current/` that are still there. */
  localEdits: { count: number; examples: string[] } | null;
  /** The folders of `current/` that are watched, once the watches are set, and whether those are all. */
  localWatch?: { folders: number; complete: boolean };
}
