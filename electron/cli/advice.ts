// What the window's main button offers, as a command to type.
import type { Job } from '#shared/jobs.ts';
import type { MirrorStatus } from '#shared/status.ts';
import { describeProgress } from './progress.ts';
import { quoted } from './wording.ts';

export type Running = Pick<Job, 'mirror' | 'kind' | 'progress'>;

export const NEEDS_THE_APP =
  'It syncs by itself only while the app or "lifeboat serve" runs; "lifeboat service install" keeps that running.';

export function describeRunning({ kind, progress }: Running): string {
  return `A ${kind} is running${progress ? `: ${describeProgress({ ...progress, currentPath: null })}` : '.'}`;
}

/** A hold, an unread path and a failed drill come with advice of their own. */
export function adviceOn(mirror: MirrorStatus): string[] {
  const { verdict, paused, managed, drill, unreadCount, lastSync } = mirror;
  const name = quoted(mirror.name);
  if (verdict === 'damaged')
    return drill.failing ? [] : [`To mend the copy: lifeboat verify ${name} --repair`];
  if (verdict === 'held' || verdict === 'unavailable' || managed?.stopped) return [];
  if (paused) return [`To let it sync again: lifeboat resume ${name}`];
  if (verdict === 'fresh' || unreadCount > 0) return [];
  const isUntended = verdict === 'stale' && !lastSync?.error && !mirror.line.waiting;
  return [`To bring it up to date: lifeboat sync ${name}`, ...(isUntended ? [NEEDS_THE_APP] : [])];
}
