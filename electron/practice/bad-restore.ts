// The worst case in small: a backup that is old and partly spoilt, and a week's work on top of it.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import * as contents from './contents.ts';
import { SHOTS } from './film.ts';
import { frame } from './pictures.ts';
import { Random } from './random.ts';

const NEVER_BACKED_UP = ['sequences/sq030_rescue', 'assets/characters', 'assets/props/lantern'];
const SPOILT = SHOTS.filter((shot) => shot.includes('sq020'));
const SOUND = SHOTS.filter((shot) => shot.includes('sq010'));
const BACKUP_AGE_SECONDS = 120 * 86_400;
/** A sync reads again next time whatever is dated within moments of its scan. */
const WORK_AGE_SECONDS = 5;

type Change = (before: Buffer) => Buffer | string;

function save(file: string, content: Buffer | string, ageSeconds: number): void {
  const date = Math.floor(Date.now() / 1000) - ageSeconds;
  fs.mkdirSync(dirname(file), { recursive: true });
  fs.writeFileSync(file, content, { mode: 0o644 });
  fs.utimesSync(file, date, date);
}

/** The tree is there to be played with, so any file may be gone. */
function change(file: string, how: Change, ageSeconds: number): void {
  if (fs.statSync(file, { throwIfNoEntry: false })?.isFile())
    save(file, how(fs.readFileSync(file)), ageSeconds);
}

export function restoreBadly(tree: string): void {
  const random = new Random(`backup ${Date.now()}`);
  const faults: Record<string, Change> = {
    'cache/spray.points': () => '',
    'camera.csv': (before) => Buffer.alloc(before.length),
    'animation/polish.anim': (before) => before.subarray(0, before.length >> 1),
    'notes.md': () => `# Review notes\n\n${contents.remarks(random, 1)}`,
    'preview/frame.1001.png': () => frame(random),
  };
  for (const path of NEVER_BACKED_UP) fs.rmSync(join(tree, path), { recursive: true, force: true });
  for (const shot of SPOILT) {
    for (const [path, fault] of Object.entries(faults))
      change(join(tree, shot, path), fault, BACKUP_AGE_SECONDS);
  }
}

/** Mostly new work that needs nobody, and three things that do: a text, a picture and a deletion. */
export function workAWeek(tree: string): void {
  const random = new Random(`week ${Date.now()}`);
  const edit = (path: string, how: Change): void => change(join(tree, path), how, WORK_AGE_SECONDS);
  for (const [index, shot] of SOUND.entries()) {
    edit(`${shot}/animation/polish.anim`, (before) => `${before}${contents.keyframes(random, 8)}`);
    save(join(tree, `dailies/after_the_restore/take_${index + 1}.png`), frame(random), WORK_AGE_SECONDS);
  }
  edit(`${SPOILT[0]}/notes.md`, (before) => `${before}${contents.remarks(random, 2)}`);
  edit(`${SPOILT[1]}/preview/frame.1001.png`, () => frame(random));
  fs.rmSync(join(tree, 'scripts/list_models.sh'), { force: true });
}
