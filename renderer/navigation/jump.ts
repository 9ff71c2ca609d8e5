import type { Place } from '../ui/paths.ts';
import { mirrorRoute } from './routes.ts';

export type Jump = Place & { snapshot: string };

let pending: Jump | undefined;

/** Opens the Files screen at one version of one file. */
export function jumpToFile(mirror: string, jump: Jump): void {
  pending = jump;
  location.hash = mirrorRoute(mirror, 'files');
}

export function takeJump(): Jump | undefined {
  const jump = pending;
  pending = undefined;
  return jump;
}
