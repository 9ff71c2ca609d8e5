import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { put, shell } from '../rig/scene.ts';
import { inside, named, rot, threeSnapshots, versionFile } from '../history/past.ts';
import { useSite } from '../rig/mirror.ts';

const { addMirror } = useSite();

test('verify names each missing, extra or damaged file, in the copy and in history, and exits 4', async () => {
  const mirror = await addMirror();
  await threeSnapshots(mirror);
  rot(path.join(mirror.current, 'shots/still.scn'));
  shell(
    mirror.current,
    'rm -r final; echo more >> new.txt; ln -sfn elsewhere latest; mkdir -p mine/deep; touch mine/deep/a b',
  );
  rot(versionFile(mirror, 'first plan.txt'));
  fs.rmSync(versionFile(mirror, 'first gone.txt'));
  const { code, body } = await mirror.cli.json('verify', 'film');
  expect(code).toBe(4);
  expect(named(body.problems)).toEqual([
    'damaged latest',
    'damaged new.txt',
    'damaged shots/still.scn',
    'extra b',
    'extra mine/deep/a',
    'history-damaged plan.txt',
    'history-missing gone.txt',
    'missing final',
    'missing final/moved.scn',
  ]);
});

test('litter and a changed date are not damage', async () => {
  const mirror = await addMirror();
  await threeSnapshots(mirror);
  shell(mirror.current, 'touch .DS_Store shots/Thumbs.db plan.txt');
  expect(await mirror.verify()).toMatchObject({ problems: [], files: 8 });
});

test('what cannot be read is named, and does not stop the verify', async () => {
  const mirror = await addMirror();
  await threeSnapshots(mirror);
  fs.chmodSync(path.dirname(versionFile(mirror, 'first gone.txt')), 0);
  shell(mirror.current, 'chmod 0 plan.txt shots; mkdir -m 0 mine');
  expect(named((await mirror.verify()).problems)).toEqual([
    'damaged plan.txt',
    'damaged shots',
    'damaged shots/still.scn',
    'extra mine',
    'history-missing gone.txt',
  ]);
});

test('damage keeps the verdict at damaged, through syncs, until a verify is clean', async () => {
  const mirror = await addMirror();
  await threeSnapshots(mirror);
  const file = path.join(mirror.current, 'plan.txt');
  rot(file);
  await mirror.verify();
  put(mirror.tree, 'later.txt', 'later');
  await mirror.sync();
  expect(mirror.status()).toMatchObject({ verdict: 'damaged', lastVerify: { problemCount: 1 } });
  rot(file);
  await mirror.sync();
  expect(mirror.status().verdict).toBe('damaged');
  await mirror.verify();
  expect(mirror.status().verdict).toBe('fresh');
});

test('with both copies of its state lost, a mirror counts as damaged rather than forget its pins unseen', async () => {
  const mirror = await addMirror();
  await threeSnapshots(mirror);
  shell(inside(mirror), 'rm state.json state.json.copy');
  await mirror.sync();
  expect(mirror.status().verdict).toBe('damaged');
  expect((await mirror.prune()).refused).toBe('damaged');
});
