import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { listEdits } from '../../electron/engine/index.ts';
import type { TestMirror } from './mirror.ts';
import { curves, dice, differences, write } from './trees.ts';

let seconds = 1.7e9;
let made = 0;

/** Gives a file a date of its own, later than the last. It is long past, so SFTP need not wait for it to settle. */
export function redate(file: string) {
  fs.utimesSync(file, seconds, (seconds += 10));
  return file;
}

export const put = (root: string, name: string, data: string | Uint8Array) => redate(write(root, name, data));
export const read = (root: string, name: string) => fs.readFileSync(path.join(root, name), 'utf8');
export const shell = (cwd: string, script: string) => execFileSync('sh', ['-ec', script], { cwd });

/** A copy of a folder as it is now, exact to the nanosecond. */
export function keepCopy(mirror: TestMirror, folder = mirror.tree) {
  const copy = mirror.at(`copy-${++made}`);
  execFileSync('cp', ['-a', folder, copy]);
  return copy;
}

/** Returns the mirror's folder to a state that `keepCopy` saved. */
export function putBack({ folder }: TestMirror, saved: string) {
  execFileSync('sh', ['-ec', 'chmod -R u+w "$1"; rm -r "$1"; cp -a "$0" "$1"', saved, folder]);
}

/** Restores a snapshot, and says how that differs from `tree`. */
export async function restoredDifferences(mirror: TestMirror, at: string, tree: string) {
  const target = mirror.at(`restored-${++made}`);
  await mirror.restore(target, { at });
  return differences(tree, target);
}

/** What has been set aside, as `path: content`. */
export function setAside({ home, name }: TestMirror) {
  const show = (file: string) =>
    fs.lstatSync(file).isSymbolicLink() ? `-> ${fs.readlinkSync(file)}` : fs.readFileSync(file, 'utf8');
  return listEdits(home, name)
    .map((edit) => `${edit.path}: ${show(edit.location)}`)
    .sort();
}

export async function expectSound(mirror: TestMirror) {
  expect(mirror.differences()).toEqual([]);
  expect((await mirror.verify()).problems).toEqual([]);
  expect(mirror.status().verdict).toBe('fresh');
}

export const LOCAL_EDITS = ['docs/mine.txt: added here', 'docs/plan.txt: edited here'];

/** Syncs a small tree, then changes it in every way there is, and meddles with the copy. Returns the first tree. */
export async function busyDay(mirror: TestMirror) {
  const { tree, current } = mirror;
  const roll = dice('busy day');
  const names = 'edited gone moved remoded was-file was-folder/inner locked/edited locked/gone docs/plan.txt';
  for (const name of names.split(' ')) put(tree, name, curves(roll, name === 'edited' ? 400 : 3));
  put(tree, 'shot/take', 'a take');
  shell(tree, 'ln -s edited link; chmod 555 locked');
  await mirror.sync();
  const before = keepCopy(mirror);

  shell(
    tree,
    'chmod 755 locked; rm -r gone was-file was-folder locked/gone; ln -sfn docs link; chmod 600 remoded',
  );
  for (const name of ['edited', 'locked/edited']) put(tree, name, read(tree, name) + curves(roll, 2));
  for (const name of ['was-file/new', 'was-folder', 'new/deep/file']) put(tree, name, curves(roll, 3));
  shell(tree, 'mv moved locked/moved; mv shot docs/shot; chmod 555 locked new/deep');
  write(current, 'docs/plan.txt', 'edited here');
  write(current, 'docs/mine.txt', 'added here');
  return before;
}
