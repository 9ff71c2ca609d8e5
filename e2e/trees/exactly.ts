import fs from 'node:fs';
import { expect } from 'vitest';
import type { TestMirror } from '../rig/mirror.ts';
import { bash, must } from '../rig/process.ts';
import { differences } from '../rig/trees.ts';

let restores = 0;

/** Runs a script in the source, then ages what it wrote: SFTP waits for a file's second to be over. */
export async function change(mirror: TestMirror, script: string) {
  const age = `find . -type f -newermt '-1 minute' ! -newermt '+1 minute' -execdir touch -d '-1 hour' {} +`;
  await bash(`${script}\nPATH=/usr/bin:/bin ${age}`, mirror.tree);
}

export async function restored(mirror: TestMirror, options = {}) {
  const target = mirror.at(`restored-${++restores}`);
  expect(await mirror.restore(target, options)).toMatchObject({ failed: [], differing: [] });
  return target;
}

/** A sync and a verify that find nothing to do. */
export async function expectSettled(mirror: TestMirror) {
  expect(await mirror.sync()).toMatchObject({
    outcome: 'synced',
    snapshot: null,
    changedBytes: 0,
    setAside: [],
  });
  expect((await mirror.verify({ source: true })).problems).toEqual([]);
}

/** The source arrives, verifies and restores exactly. Returns the restored folder. */
export async function expectExact(mirror: TestMirror) {
  expect(await mirror.sync()).toMatchObject({ outcome: 'synced', setAside: [] });
  expect(mirror.differences()).toEqual([]);
  await expectSettled(mirror);
  const target = await restored(mirror);
  expect(differences(mirror.tree, target)).toEqual([]);
  return target;
}

/** Every entry of a tree in the words of `find -printf`. */
export async function listing(root: string, format: string) {
  const { stdout } = await must('find', [root, '-mindepth', '1', '-printf', `%P ${format}\\0`]);
  return stdout.split('\0').slice(0, -1).sort();
}

export const bytesOnDisk = (file: string) => fs.statSync(file).blocks * 512;

/** Names that break careless programs, each as a file and as a folder. */
export const ODD_NAMES = String.raw`
  long=$(printf 'n%.0s' {1..255}) wide=$(printf '映%.0s' {1..85}) colons=$(printf ':%.0s' {1..255})
  mkdir files folders
  for name in $'latin\xe9' $'latin\xe8' $'\xff\xfe' $'\xed\xa0\x80' $'two\nlines' $'\e[31m' "it's" '"quoted"' \
      '$HOME' '$(false)' -rf 'back\slash' '*' 'a:b?' ' ' 'space ' 'dot.' ... nul COM1.txt '~%41' __proto__ 🎬 \
      "$long" "$wide" "$colons" readme README ReadMe $'caf\xc3\xa9' $'cafe\xcc\x81' $'CAF\xc3\x89'; do
    printf 'file %s' "$name" > "files/$name"
    mkdir "folders/$name"
    printf 'inner %s' "$name" > "folders/$name/$name"
  done`;
