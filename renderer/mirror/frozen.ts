import type { MirrorStatus } from '#shared/status.ts';

/** No sync will run, whether its user or the policy says so. */
export function isFrozen({ paused, managed }: MirrorStatus): boolean {
  return paused || !!managed?.stopped;
}
