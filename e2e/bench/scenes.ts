import fs from 'node:fs';
import path from 'node:path';
import { bash, must } from '../rig/process.ts';
import { curves, type Dice, film, scatterEdits, write } from '../rig/trees.ts';

export const MiB = 1 << 20;

/** Builds a tree in `root`, and returns its workloads: changes to be made in order, each followed by a sync. */
export type Scene = (root: string, roll: Dice) => Workloads | Promise<Workloads>;
export type Workloads = Record<string, () => unknown>;

/** What `reorganise` needs: one whole sequence, and some of the next. */
const FEWEST_FILM_FILES = 3000;
const FEWEST_WORKDAY_FILES = 240;
const CHUNK_BYTES = 16 * MiB;

/** 200 files edited, 20 added and 20 deleted. */
function workday(root: string, roll: Dice, names: string[]) {
  const take = () => path.join(root, names.splice(roll.below(names.length), 1)[0]);
  for (let count = 0; count < 200; count++) {
    const file = take();
    const lines = fs.readFileSync(file, 'utf8').split(/(?<=\n)/);
    lines.splice(roll.below(lines.length), 1, curves(roll, 2));
    fs.writeFileSync(file, lines.join(''));
  }
  for (let count = 0; count < 20; count++)
    fs.renameSync(write(root, 'new', curves(roll, 30)), `${take()}.new`);
  for (let count = 0; count < 20; count++) fs.rmSync(take());
}

function writeNoise(root: string, name: string, roll: Dice, size: number) {
  const file = write(root, name, '');
  for (let left = Math.floor(size); left > 0; left -= CHUNK_BYTES)
    fs.appendFileSync(file, roll.bytes(Math.min(left, CHUNK_BYTES)));
  return file;
}

/** Small text files, 25 to a folder. */
export const smallFiles =
  (count: number): Scene =>
  (root, roll) => {
    const names = film(root, roll, Math.max(FEWEST_WORKDAY_FILES, count));
    return {
      idle() {},
      workday: () => workday(root, roll, names),
      reorganise: () => bash('mkdir reel1 && mv seq0 reel1/opening && cp -a seq1 seq1_alt', root),
    };
  };

export const filmScene = (scale: number) => smallFiles(Math.max(FEWEST_FILM_FILES, 100_000 * scale));

export const oneFolder =
  (count: number): Scene =>
  (root, roll) => {
    const length = Math.max(FEWEST_WORKDAY_FILES, count);
    const names = Array.from({ length }, (_, index) => `frames/beauty.${index}.scn`);
    for (const name of names) write(root, name, curves(roll, 4 + roll.below(40)));
    return { idle() {}, workday: () => workday(root, roll, names) };
  };

/** Two files that do not compress. */
export const mediaScene =
  (scale: number): Scene =>
  (root, roll) => {
    writeNoise(root, 'caches/crowd.abc', roll, 512 * MiB * scale);
    writeNoise(root, 'work/hero_v012.blend', roll, 64 * MiB * scale);
    const edited = (name: string) => scatterEdits(fs.readFileSync(path.join(root, name)), roll, 20);
    return {
      'big-edit': () => write(root, 'caches/crowd.abc', edited('caches/crowd.abc')),
      'version-up': () => write(root, 'publish/hero_v013.blend', edited('work/hero_v012.blend')),
    };
  };

/** It does not compress, and is edited in place, since it may be larger than memory. */
export const oneFile =
  (size: number): Scene =>
  (root, roll) => {
    const file = writeNoise(root, 'caches/ocean.vdb', roll, size);
    return {
      overwrite() {
        const descriptor = fs.openSync(file, 'r+');
        for (let count = 0; count < 20; count++)
          fs.writeSync(descriptor, roll.bytes(4096), 0, 4096, roll.below(Math.floor(size)));
        fs.closeSync(descriptor);
      },
    };
  };

/** Makes `root` hold a published npm package, rewriting only the files that differ. */
async function checkOut(root: string, spec: string) {
  const unpacked = fs.mkdtempSync(`${root}-package-`);
  const { stdout } = await must('npm', ['pack', '--prefer-offline', '--loglevel=error', spec], {
    cwd: unpacked,
  });
  await must('tar', ['xzf', stdout.trim()], { cwd: unpacked });
  await must('rsync', ['-rlc', '--delete', `${unpacked}/package/`, root]);
  fs.rmSync(unpacked, { recursive: true });
}

export const releaseScene: Scene = async (root) => {
  await checkOut(root, 'three@0.185.0');
  return { release: () => checkOut(root, 'three@0.186.0') };
};
