import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { expectSound, put, read, setAside, shell } from '../rig/scene.ts';
import { smallDisk } from '../rig/small-disk.ts';
import {
  expectRestorable,
  holdMirror,
  ids,
  loseServer,
  named,
  rot,
  threeSnapshots,
  versionFile,
} from '../history/past.ts';
import { TRANSPORTS, useSite } from '../rig/mirror.ts';
import { dice, differences } from '../rig/trees.ts';

const { site, addMirror } = useSite();
const REPAIR = { repair: true };

describe.each(TRANSPORTS)('over %s', (transport) => {
  test('a repair mends the copy from the server, keeps what was in the way, and adds no snapshot', async () => {
    const mirror = await addMirror({ transport });
    const past = await threeSnapshots(mirror);
    shell(mirror.current, 'rm -r final latest; printf edited > plan.txt; printf mine > mine.txt');
    rot(path.join(mirror.current, 'tools/run.sh'));
    const { problems, repaired } = await mirror.verify(REPAIR);
    expect(problems).toEqual([]);
    expect(repaired).toHaveLength(6);
    expect(mirror.status().verdict).toBe('fresh');
    expect(setAside(mirror)).toEqual([
      'mine.txt: mine',
      'plan.txt: edited',
      'tools/run.sh: girst tools/run.sh',
    ]);
    expect(await ids(mirror)).toHaveLength(3);
    await expectSound(mirror);
    await expectRestorable(mirror, past);
  });

  test('a repair never uses bytes that do not have the recorded hash', async () => {
    const mirror = await addMirror({ transport });
    await threeSnapshots(mirror);
    rot(path.join(mirror.tree, 'plan.txt'), 5);
    rot(path.join(mirror.tree, 'new.txt'));
    rot(path.join(mirror.current, 'plan.txt'));
    fs.rmSync(path.join(mirror.current, 'new.txt'));
    expect(named((await mirror.verify(REPAIR)).problems)).toEqual(['damaged plan.txt', 'missing new.txt']);
    expect(read(mirror.current, 'plan.txt')).toBe('uhe third plan, at last');
    expect(mirror.status().verdict).toBe('damaged');
  });

  test('a repair finds content that has moved on the server, or that only a twin there still has', async () => {
    const mirror = await addMirror({ transport });
    for (const name of ['a/one', 'a/two']) fs.utimesSync(put(mirror.tree, name, name), 1e9, 1e9);
    for (const name of ['twin-1', 'twin-2', 'twin-3']) put(mirror.tree, name, 'the same');
    await mirror.sync();
    shell(mirror.tree, 'mv a b; rm twin-1 twin-3');
    shell(mirror.folder, 'rm -r current');
    expect((await mirror.verify(REPAIR)).problems).toEqual([]);
    expect(read(mirror.current, 'a/two')).toBe('a/two');
  });
});

test('a repair that mends everything exits 0', async () => {
  const mirror = await addMirror();
  await threeSnapshots(mirror);
  rot(path.join(mirror.current, 'plan.txt'));
  const { stdout } = await mirror.cli.must('verify', 'film', '--repair');
  expect(stdout).toMatch(/no problems\n {2}Repaired 1 problem:\n.*plan\.txt/);
});

test('with the server unreachable, a repair uses history, twins and misplaced files, and names the rest', async () => {
  const mirror = await addMirror();
  await threeSnapshots(mirror);
  put(mirror.tree, 'gone.txt', 'first gone.txt');
  put(mirror.tree, 'twin.txt', 'new');
  put(mirror.tree, 'old-plan.txt', 'the second plan');
  await mirror.sync();
  await loseServer(mirror);
  for (const name of ['gone.txt', 'new.txt', 'plan.txt']) rot(path.join(mirror.current, name));
  rot(versionFile(mirror, 'the second plan'));
  shell(mirror.current, 'mv final dragged; chmod 0 shots/still.scn shots');
  const { problems } = await mirror.verify(REPAIR);
  expect(problems).toMatchObject([
    { path: 'plan.txt', unrepaired: expect.stringContaining('could not be asked') },
  ]);
  expect(mirror.differences()).toEqual(['plan.txt: content']);
});

test('a held mirror is repaired, and stays held', async () => {
  const mirror = await addMirror();
  for (const name of ['a', 'b']) put(mirror.tree, name, 'the same');
  await mirror.sync();
  await holdMirror(mirror);
  rot(path.join(mirror.current, 'a'));
  expect((await mirror.verify(REPAIR)).problems).toEqual([]);
  expect(differences(mirror.at('tree-away'), mirror.current)).toEqual([]);
  expect(mirror.status().verdict).toBe('held');
});

test('a lost earlier version is written off only on request, and only once the server has been asked', async () => {
  const mirror = await addMirror();
  await threeSnapshots(mirror);
  rot(versionFile(mirror, 'first gone.txt'));
  expect(named((await mirror.verify(REPAIR)).problems)).toEqual(['history-damaged gone.txt']);
  await loseServer(mirror);
  expect((await mirror.verify({ ...REPAIR, acceptLoss: true })).problems).toHaveLength(1);
  await mirror.configure((settings) => void (settings.sshConfig = site().sshConfig));
  expect(await mirror.verify({ ...REPAIR, acceptLoss: true })).toMatchObject({
    repaired: [],
    writtenOff: [{ path: 'gone.txt' }],
  });
  await expectSound(mirror);
  expect((await mirror.restore(mirror.at('out'), { at: 's1' })).failed).toMatchObject([{ path: 'gone.txt' }]);
});

test('a whole copy is repaired on a disk that cannot hold it twice', async () => {
  const disk = smallDisk(site(), 8);
  const mirror = await addMirror({ folder: path.join(disk.root, 'mirror') });
  put(mirror.tree, 'big.bin', dice(1).bytes(5 << 20));
  await mirror.sync();
  shell(mirror.folder, 'rm -r current');
  await mirror.verify(REPAIR);
  await expectSound(mirror);
});
