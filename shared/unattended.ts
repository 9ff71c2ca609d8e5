// What the service is doing for a mirror by itself. Times are ISO 8601.
import type { Failure } from './errors.ts';

export interface Outlook {
  /** Null if the mirror is synced only by hand, is paused or is unavailable. */
  nextRunAt: string | null;
  /** Set while `nextRunAt` is a retry. */
  retry: { attempt: number; failure: Failure } | null;
}

export interface WatchState {
  /** How the server's changes are noticed, while live watch is on. */
  live: { state: 'connecting' | 'notified' | 'rescanning' | 'down'; delaySeconds: number | null } | null;
  /** A mass deletion that is under way, or that no sync has judged yet. */
  alarm: { at: string; files: number; examples: string[] } | null;
  /** Edits noticed in `current/` since the last sync. */
  localEdits: { count: number; examples: string[] } | null;
}
