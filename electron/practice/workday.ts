import { appendFileSync, existsSync, mkdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as contents from './contents.ts';
import { AUTOSAVES, cutList, SHOTS } from './film.ts';
import { frame } from './pictures.ts';
import { Random } from './random.ts';

export interface Workday {
  edited: number;
  added: number;
  removed: number;
}

const SHOTS_A_DAY = 4;
/** A sync reads again next time whatever is dated within moments of its scan, so the work is dated earlier. */
const USUAL_AGE_SECONDS = 600;
const LEAST_AGE_SECONDS = 5;

/**
 * Does the given day's work: nothing in it should alarm the guard, however many days follow.
 * Edited files only grow, so that SFTP, which sees sizes and whole seconds, never misses one.
 */
export function work(tree: string, day: number): Workday {
  const random = new Random(`day ${day}`);
  const now = Math.floor(Date.now() / 1000);
  const done: Workday = { edited: 0, added: 0, removed: 0 };
  const numbered = (value: number): string => String(value).padStart(3, '0');

  // The tree is there to be played with, so any file may be gone.
  const extend = (path: string, more: string): void => {
    const file = join(tree, path);
    const before = statSync(file, { throwIfNoEntry: false });
    if (!before?.isFile()) return;
    const later = Math.max(now - USUAL_AGE_SECONDS, Math.floor(before.mtimeMs / 1000) + 1);
    const date = Math.min(later, now - LEAST_AGE_SECONDS);
    appendFileSync(file, more);
    utimesSync(file, date, date);
    done.edited++;
  };
  const add = (path: string, content: string | Buffer): void => {
    const file = join(tree, path);
    if (existsSync(file)) return;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content, { mode: 0o644 });
    utimesSync(file, now - USUAL_AGE_SECONDS, now - USUAL_AGE_SECONDS);
    done.added++;
  };

  for (const shot of random.sample(SHOTS, SHOTS_A_DAY)) {
    extend(`${shot}/animation/polish.anim`, contents.keyframes(random, random.between(3, 12)));
    extend(`${shot}/lighting.usda`, contents.lights(random, 1));
    extend(`${shot}/notes.md`, contents.remarks(random, 2));
    add(`dailies/day_${numbered(day)}/${shot.split('/').slice(1).join('_')}.png`, frame(random));
  }

  add(`${AUTOSAVES}/cut_${numbered(day)}.txt`, cutList(random));
  const previousAutosave = join(tree, AUTOSAVES, `cut_${numbered(day - 1)}.txt`);
  if (existsSync(previousAutosave)) {
    rmSync(previousAutosave, { recursive: true });
    done.removed++;
  }
  return done;
}
