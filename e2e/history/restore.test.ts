import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { watchingDisk } from '../rig/operations.ts';
import { keepCopy, put, read, shell } from '../rig/scene.ts';
import { smallDisk } from '../rig/small-disk.ts';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { type TestMirror, useSite } from '../rig/mirror.ts';
import { differences } from '../rig/trees.ts';
import {
  DAY,
  expectRestorable,
  fakeClock,
  HOUR,
  type Past,
  rot,
  threeSnapshots,
  versionFile,
} from './past.ts';

const { site, addMirror } = useSite();

describe('from a sound mirror', () => {
  let mirror: TestMirror;
  let past: Past;
  let made = 0;
  const newTarget = () => mirror.at(`target-${++made}`);
  beforeAll(async () => void (past = await threeSnapshots((mirror = await addMirror()))));

  test('every snapshot restores exactly, with modes, dates, links and files that have moved since', async () => {
    await expectRestorable(mirror, past);
    const target = newTarget();
    await mirror.restore(target, { at: 's1' });
    const folderDates = (root: string) => String(shell(root, "find . -type d -printf '%p %m %Ts\\n' | sort"));
    expect(folderDates(target)).toBe(folderDates(past.s1));
  });

  test('a path lands at TARGET/PATH, and nothing else does', async () => {
    const target = newTarget();
    const paths = ['--path', 'shots/moved.scn', '--path', 'tools/', '--path', 'tools/run.sh'];
    const { code, body } = await mirror.cli.json('restore', 'film', target, '--at', 's1', ...paths);
    expect({ code, ...body }).toMatchObject({ code: 0, restored: 2, present: 0 });
    expect(fs.readdirSync(target, { recursive: true }).sort()).toEqual([
      'shots',
      'shots/moved.scn',
      'tools',
      'tools/run.sh',
    ]);
    expect(read(target, 'shots/moved.scn')).toBe('first shots/moved.scn');
  });

  test('a deleted path is answered with the last snapshot that has it, and nothing is written', async () => {
    const target = newTarget();
    await expect(mirror.restore(target, { paths: ['plan.txt', 'gone.txt'] })).rejects.toThrow(/add --at s1/);
    expect(fs.existsSync(target)).toBe(false);
  });

  test('a dry run counts what would be written, and writes nothing', async () => {
    const target = newTarget();
    expect(await mirror.restore(target, { dryRun: true })).toMatchObject({ restored: 6, failed: [] });
    expect(fs.existsSync(target)).toBe(false);
  });

  test('what the target already has is left alone, and a difference exits 4', async () => {
    const target = newTarget();
    put(target, 'plan.txt', 'my own plan');
    put(target, 'new.txt', 'new');
    const { code, body } = await mirror.cli.json('restore', 'film', target);
    expect({ code, ...body }).toMatchObject({ code: 4, restored: 4, present: 1, differing: ['plan.txt'] });
    expect(read(target, 'plan.txt')).toBe('my own plan');
  });

  test('a restore never writes through a link on the target', async () => {
    const [target, outside] = [newTarget(), newTarget()];
    for (const folder of [target, outside]) fs.mkdirSync(folder);
    fs.symlinkSync(outside, path.join(target, 'shots'));
    fs.symlinkSync(path.join(outside, 'plan'), path.join(target, 'plan.txt'));
    for (const paths of [[], ['shots/still.scn', 'plan.txt']]) {
      const { differing, failed } = await mirror.restore(target, { paths });
      expect(differing.sort()).toEqual(['plan.txt', 'shots']);
      expect(failed).toMatchObject([{ path: 'shots/still.scn' }]);
    }
    expect(fs.readdirSync(outside)).toEqual([]);
  });

  test('a target that is a malformed server, a file, blank or inside the mirror is refused', async () => {
    const refusals = {
      'studio::film': 'bad-source',
      '': 'usage',
      [put(mirror.at(), 'a-file', '')]: 'folder-unusable',
      [path.join(mirror.current, 'back')]: 'folder-nested',
    };
    for (const [target, code] of Object.entries(refusals))
      await expect(mirror.restore(target), target).rejects.toMatchObject({ code });
  });

  test('a mirror on a read-only disk opens, restores and verifies on another machine', async () => {
    const { root } = smallDisk(site(), 4);
    shell(root, `cp -a '${mirror.folder}' carried; mount -o remount,bind,ro .`);
    const other = lifeboatAt(mirror, 'other-home');
    const target = newTarget();
    await other.must('open', path.join(root, 'carried'));
    await other.must('restore', 'film', target, '--at', 's1');
    expect(differences(past.s1, target)).toEqual([]);
    expect(await other.json('verify', 'film')).toMatchObject({ code: 0, body: { problems: [] } });
  });
});

test('a time chooses the snapshot that stood then', async () => {
  const mirror = await addMirror();
  const wait = fakeClock('2031-03-09T12:00Z');
  await threeSnapshots(mirror, () => wait(DAY));
  wait(HOUR);
  const chosen = async (at: string) =>
    (await mirror.restore(mirror.at('out'), { at, dryRun: true })).snapshot;
  expect(await chosen('2031-03-10T11:59:59Z')).toBe('s1');
  expect(await chosen('2031-03-10T12:00:00Z')).toBe('s2');
  expect(await chosen('2h')).toBe('s2');
  expect(await chosen('30 minutes ago')).toBe('s3');
  await expect(chosen('2031-03-01')).rejects.toMatchObject({ code: 'not-found' });
});

test('a damaged file is named and left out, never restored as good', async () => {
  const mirror = await addMirror();
  const past = await threeSnapshots(mirror);
  rot(versionFile(mirror, 'first plan.txt'));
  rot(path.join(mirror.current, 'shots/still.scn'));
  const { code, body } = await mirror.cli.json('restore', 'film', mirror.at('out'), '--at', 's1');
  expect({ code, ...body }).toMatchObject({
    code: 4,
    failed: [{ path: 'plan.txt' }, { path: 'shots/still.scn' }],
  });
  expect(differences(past.s1, mirror.at('out'))).toEqual(['plan.txt: missing', 'shots/still.scn: missing']);
});

test('a damaged file is restored from its twin', async () => {
  const mirror = await addMirror();
  for (const name of ['a', 'b']) put(mirror.tree, name, 'the same');
  await mirror.sync();
  rot(path.join(mirror.current, 'a'));
  await mirror.restore(mirror.at('out'));
  expect(differences(mirror.tree, mirror.at('out'))).toEqual([]);
});

test('a restore into the folder above a mirror does not reach into that mirror', async () => {
  const mirror = await addMirror();
  put(mirror.tree, 'mirror/current/planted', 'planted');
  await mirror.sync();
  expect(await mirror.restore(mirror.at())).toMatchObject({ restored: 0, differing: ['mirror'] });
  expect(fs.readdirSync(mirror.current)).toEqual(['mirror']);
});

test('a restore says which of its paths the sync could not read', async () => {
  const mirror = await addMirror();
  put(mirror.tree, 'open/a', 'a');
  fs.chmodSync(put(mirror.tree, 'closed/b', 'b'), 0);
  await mirror.sync();
  expect(await mirror.restore(mirror.at('part'), { paths: ['open'] })).toMatchObject({ unread: [] });
  expect(await mirror.cli.json('restore', 'film', mirror.at('all'))).toMatchObject({
    code: 4,
    body: { unread: ['closed/b'] },
  });
});

test('a restore is whole at each step of a sync that is moving and replacing its files', async () => {
  const mirror = await addMirror();
  const past = await threeSnapshots(mirror);
  put(mirror.tree, 'plan.txt', 'a fourth plan');
  shell(mirror.tree, 'mv final last; mv shots/still.scn last/; rm new.txt');
  const moments: string[] = [];
  await watchingDisk(
    ({ name }) => name === 'rename' && moments.push(keepCopy(mirror, mirror.folder)),
    mirror.sync,
  );
  expect(moments.length).toBeGreaterThan(10);
  for (const [index, moment] of moments.entries()) {
    fs.renameSync(mirror.folder, `${moment}-spent`);
    fs.renameSync(moment, mirror.folder);
    await expectRestorable(mirror, { ...past, s4: mirror.tree }, `moment ${index}`);
  }
});

test('history and restore run while another process is syncing', async () => {
  const mirror = await addMirror();
  const past = await threeSnapshots(mirror);
  const [started, go] = [mirror.at('started'), mirror.at('go')];
  await mirror.configure((settings) => {
    settings.beforeSync = `touch ${started}; until [ -e ${go} ]; do sleep 0.05; done`;
  });
  const sync = mirror.cli.start('sync', 'film');
  onTestFinished(() => fs.writeFileSync(go, ''));
  await expect.poll(() => fs.existsSync(started), { timeout: 60_000 }).toBe(true);
  await expect(mirror.prune()).rejects.toMatchObject({ code: 'busy' });
  await expectRestorable(mirror, past);
  fs.writeFileSync(go, '');
  expect((await sync.done).code).toBe(0);
});
