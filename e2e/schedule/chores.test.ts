import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { packInBackground } from '../../electron/engine/history/pack-in-background.ts';
import { compareSlice } from '../../electron/engine/verify/compare-slice.ts';
import { readBackSlice } from '../../electron/engine/verify/read-back.ts';
import { bytesUnder, inside, named, rot, versionFile } from '../history/past.ts';
import { useSite, type TestMirror } from '../rig/mirror.ts';
import { put } from '../rig/scene.ts';

const { addMirror } = useSite();
const NAMES = ['a', 'b', 'c', 'd', 'e', 'f'];

/** Six files in `shots/`, and one earlier version. */
async function sevenThings(extra = {}) {
  const mirror = await addMirror(extra);
  put(mirror.tree, 'shots/a', 'first draft');
  await mirror.sync();
  for (const name of NAMES) put(mirror.tree, `shots/${name}`, `shot ${name}`);
  await mirror.sync();
  return mirror;
}

const slice = ({ name, home }: TestMirror, files = 2) =>
  readBackSlice(name, { home }, { seconds: 60, files });

async function finishRound(mirror: TestMirror) {
  do await slice(mirror);
  while (mirror.status().readBack.share !== null);
}

test('slices add up to every byte of the copy and of history, and status says how far they are', async () => {
  const mirror = await sevenThings();
  await slice(mirror);
  expect(mirror.status()).toMatchObject({ lastVerify: null, readBack: { allReadSince: null } });
  expect((await mirror.cli.must('status')).stdout).toContain('28% of this round');
  await finishRound(mirror);
  expect(mirror.status()).toMatchObject({
    verdict: 'fresh',
    lastVerify: { files: 7, bytes: 6 * 6 + 11, problemCount: 0 },
  });
  expect((await mirror.cli.must('status')).stdout).toContain('Every byte has been read back since');
});

test('files that are renamed in the middle of a round are each still read once', async () => {
  const mirror = await sevenThings();
  await slice(mirror, 3);
  fs.renameSync(path.join(mirror.tree, 'shots'), path.join(mirror.tree, 'aaa'));
  expect(await mirror.sync({ accept: true })).toMatchObject({ changes: { moved: 6 } });
  await finishRound(mirror);
  expect(mirror.status().lastVerify).toMatchObject({ files: 7, problemCount: 0 });
});

test('rot in the copy, in history and in the books is found, counted once, and kept until a repair', async () => {
  const mirror = await sevenThings();
  const rotten = [path.join(mirror.current, 'shots/c'), versionFile(mirror, 'first draft')];
  for (const file of rotten) rot(file);
  rot(inside(mirror, 'mirror.json.copy'), 20);
  await finishRound(mirror);
  await finishRound(mirror);
  const { verdict, lastVerify } = mirror.status();
  expect([verdict, lastVerify.problemCount]).toEqual(['damaged', 3]);
  expect(named(lastVerify.problems)).toEqual(['catalog', 'damaged shots/c', 'history-damaged shots/a']);

  rot(rotten[1]);
  await slice(mirror, 1);
  await mirror.sync();
  expect(mirror.status()).toMatchObject({ verdict: 'damaged', lastVerify: { problemCount: 3 } });
  await mirror.verify({ repair: true });
  expect(mirror.status()).toMatchObject({ verdict: 'fresh', readBack: { share: null } });
});

test('a file deleted by hand is damage that the next sync clears', async () => {
  const mirror = await sevenThings();
  fs.rmSync(path.join(mirror.current, 'shots/c'));
  await finishRound(mirror);
  expect(mirror.status().verdict).toBe('damaged');
  await mirror.sync();
  expect(mirror.status().verdict).toBe('fresh');
});

test('the comparison finds rot on the server, and carries on from where it stopped', async () => {
  const mirror = await sevenThings();
  rot(path.join(mirror.tree, 'shots/d'));
  await compareSlice('film', { home: mirror.home }, 0);
  expect(mirror.status()).toMatchObject({ verdict: 'incomplete', readBack: { comparedAt: null } });
  rot(path.join(mirror.tree, 'shots/b'));
  await compareSlice('film', { home: mirror.home }, 0);
  expect(mirror.status().readBack.comparedAt).not.toBeNull();
  expect(named(mirror.status().lastVerify.problems)).toEqual(['source-rotted shots/d']);
});

test('over SFTP alone the comparison is refused', async () => {
  const { home, status } = await sevenThings({ transport: 'sftp' });
  await expect(compareSlice('film', { home })).rejects.toMatchObject({ code: 'helper-unavailable' });
  expect(status().readBack.comparedAt).toBeNull();
});

test('packing shrinks history, which still reads back', async () => {
  const mirror = await addMirror();
  for (const take of [1, 2]) {
    put(mirror.tree, 'script.txt', `take ${take}\n`.repeat(20_000));
    await mirror.sync();
  }
  await packInBackground('film', { home: mirror.home });
  expect(bytesUnder(inside(mirror, 'history'))).toBeLessThan(20_000);
  await finishRound(mirror);
  expect(mirror.status().lastVerify).toMatchObject({ files: 2, problemCount: 0 });
});

test('what an overwrite saved is read back too', async () => {
  const mirror = await sevenThings();
  put(mirror.at('elsewhere'), 'shots/a', 'their work');
  await mirror.restore(mirror.at('elsewhere'), { overwrite: true });
  await finishRound(mirror);
  expect(mirror.status().lastVerify).toMatchObject({ files: 8, problemCount: 0 });

  rot(inside(mirror, 'replaced/r1', path.basename(versionFile(mirror, 'their work'))));
  rot(inside(mirror, 'replaced/r1/listing.json'), 20);
  await finishRound(mirror);
  const { verdict, lastVerify } = mirror.status();
  expect([verdict, named(lastVerify.problems)]).toEqual([
    'damaged',
    ['history-damaged', 'history-damaged shots/a'],
  ]);
  expect((await mirror.verify()).problems).toEqual(lastVerify.problems);
});
