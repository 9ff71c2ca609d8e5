import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { practiceMirrorFolder } from '../engine/policy/practice.ts';

export { practiceMirrorFolder };

export const studioFolder = (home: string): string => join(home, 'practice', 'studio');
export const filmFolder = (studio: string): string => join(studio, 'served', 'film');

/** The practice mirror is known by its folder: a real mirror may have any name. */
export function isPracticeMirror(home: string, folder: string): boolean {
  const own = practiceMirrorFolder(home);
  return folder === own || (existsSync(own) && folder === realpathSync(own));
}
