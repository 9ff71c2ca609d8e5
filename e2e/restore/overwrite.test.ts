import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { sha256 } from '../../electron/engine/hash.ts';
import { rot } from '../history/past.ts';
import { type TestMirror, useSite } from '../rig/mirror.ts';
import { keepCopy, put, read, shell } from '../rig/scene.ts';
import { smallDisk } from '../rig/small-disk.ts';
import { dice, differences, scatterEdits } from '../rig/trees.ts';
import { reach, studio, WAYS } from './scene.ts';

const { site, addMirror } = useSite();

const savedFile = ({ folder }: TestMirror, content: string) =>
  path.join(folder, '.lifeboat/replaced/r1', sha256(content));

async function overwritten(content = 'a week of work') {
  const mirror = await addMirror();
  await studio(mirror);
  put(mirror.tree, 'shots/a.scn', content);
  await reach(mirror, 'local').restore({ overwrite: true });
  return mirror;
}

describe.each(WAYS)('by %s', (way) => {
  test('an overwrite needs --yes, saves what it replaces, and can be undone', async () => {
    const mirror = await addMirror();
    const good = await studio(mirror);
    put(mirror.tree, 'plan.txt', 'written through both of its names');
    put(mirror.tree, 'shots/a.scn', 'FIRST shots/a.scn');
    put(mirror.tree, 'locked/c.scn', '');
    put(mirror.tree, 'mine', 'mine');
    shell(
      mirror.tree,
      'rm latest empty; ln -s mine empty; echo a file > latest; chmod 700 tools/run.sh shots',
    );
    const worked = keepCopy(mirror);
    const args = [...reach(mirror, way).args, '--overwrite'];

    const error = { code: 'usage', message: expect.stringContaining('--yes') };
    expect(await mirror.cli.json(...args)).toMatchObject({ code: 2, body: { error } });
    expect(await mirror.cli.json(...args, '--dry-run')).toMatchObject({ code: 0, body: { restored: 6 } });
    expect(differences(worked, mirror.tree)).toEqual([]);
    expect(fs.existsSync(path.join(mirror.folder, '.lifeboat/replaced'))).toBe(false);

    expect(await mirror.cli.json(...args, '--yes')).toMatchObject({
      code: 0,
      body: { restored: 6, failed: [], replaced: { id: 'r1', files: 6 }, proof: { files: 8 } },
    });
    expect(differences(good, mirror.tree)).toEqual(['mine: extra']);
    expect(fs.statSync(path.join(mirror.tree, 'plan.txt')).nlink).toBe(2);

    expect((await mirror.cli.json(...args, '--at', 'r1', '--yes')).code).toBe(0);
    expect(differences(worked, mirror.tree)).toEqual([]);
    const { body } = await mirror.cli.json('history', 'film');
    expect(body).toMatchObject({ snapshots: [{ id: 's1' }], replaced: [{ id: 'r2' }, { id: 'r1' }] });
  });

  test('a file that is edited after the plan is not overwritten', async () => {
    const mirror = await addMirror();
    await studio(mirror);
    put(mirror.tree, 'shots/a.scn', 'at the plan');
    const approve = () => Boolean(put(mirror.tree, 'shots/a.scn', 'saved a moment later'));
    const { failed, overwritten } = await reach(mirror, way).restore({ overwrite: true, approve });
    expect({ failed, overwritten }).toMatchObject({ failed: [{ path: 'shots/a.scn' }], overwritten: [] });
    expect(read(mirror.tree, 'shots/a.scn')).toBe('saved a moment later');
  });
});

test('what is saved and what replaces it both cross as deltas, and what history holds does not cross', async () => {
  const mirror = await addMirror();
  const roll = dice('deltas');
  const [older, newer, plate] = [1, 2, 3].map(() => roll.bytes(1 << 20));
  put(mirror.tree, 'plate', plate);
  for (const version of [older, newer]) {
    put(mirror.tree, 'cut', version);
    await mirror.sync({ accept: true });
  }
  put(mirror.tree, 'plate', scatterEdits(plate, roll, 3));
  put(mirror.tree, 'cut', older);
  put(mirror.tree, 'spare', newer);
  const worked = keepCopy(mirror);
  const { restore } = reach(mirror, 'helper');
  expect((await restore({ overwrite: true })).wireBytes).toBeLessThan(120_000);
  expect(differences(mirror.current, mirror.tree)).toEqual(['spare: extra']);
  await mirror.restore(mirror.at('undone'), { at: 'r1' });
  expect(differences(worked, mirror.at('undone'))).toEqual(['spare: missing']);
});

test('an overwrite is refused, with nothing written, if the mirror cannot save what it replaces', async () => {
  const disk = smallDisk(site(), 8);
  const mirror = await addMirror({ folder: path.join(disk.root, 'mirror') });
  await studio(mirror);
  put(mirror.tree, 'shots/a.scn', dice(1).bytes(9 << 20));
  fs.rmSync(path.join(mirror.tree, 'empty'));
  const worked = keepCopy(mirror);
  const { restore, args } = reach(mirror, 'helper');
  await expect(restore({ overwrite: true })).rejects.toMatchObject({ code: 'disk-full' });
  const { root } = smallDisk(site(), 4);
  shell(root, `cp -a '${mirror.folder}' carried; mount -o remount,bind,ro .`);
  await mirror.cli.must('open', path.join(root, 'carried'));
  expect((await mirror.cli.run(...args, '--overwrite', '--yes')).stderr).toMatch(
    /Nothing was changed.*read-only/,
  );
  expect(differences(worked, mirror.tree)).toEqual([]);
});

test('what was replaced outlives syncs, repairs and prunes, until it is freed by name', async () => {
  const mirror = await overwritten();
  await mirror.configure((settings) => void (settings.retention.maxBytes = 0));
  put(mirror.tree, 'plan.txt', 'a new plan');
  await mirror.sync();
  await mirror.verify({ repair: true });
  await mirror.prune();
  expect(fs.readFileSync(savedFile(mirror, 'a week of work'), 'utf8')).toBe('a week of work');

  await expect(mirror.prune({ freeReplaced: ['r1', '../..'] })).rejects.toMatchObject({ code: 'not-found' });
  await mirror.cli.must('prune', 'film', '--free-replaced', 'r1');
  expect(fs.existsSync(savedFile(mirror, 'a week of work'))).toBe(false);
  await expect(mirror.restore(mirror.at('out'), { at: 'r1' })).rejects.toMatchObject({ code: 'not-found' });
  put(mirror.tree, 'shots/a.scn', 'more work');
  expect((await reach(mirror, 'local').restore({ overwrite: true })).replaced.id).toBe('r2');
});

test('verify finds a damaged saved file, which is then never restored as good', async () => {
  const mirror = await overwritten();
  rot(savedFile(mirror, 'a week of work'));
  const { problems } = await mirror.verify({ repair: true });
  expect(problems).toMatchObject([{ path: 'shots/a.scn', kind: 'history-damaged' }]);
  expect(mirror.status().verdict).toBe('damaged');
  expect(await mirror.restore(mirror.at('out'), { at: 'r1' })).toMatchObject({
    restored: 0,
    failed: { length: 1 },
  });
  await mirror.prune({ freeReplaced: ['r1'] });
  expect((await mirror.verify()).problems).toEqual([]);
});

test('a repair mends a saved file and its listing from their twins', async () => {
  const mirror = await overwritten('first plan.txt');
  rot(savedFile(mirror, 'first plan.txt'));
  rot(path.join(mirror.folder, '.lifeboat/replaced/r1/listing.json'));
  expect(await mirror.verify({ repair: true })).toMatchObject({ problems: [], repaired: { length: 2 } });
  expect((await mirror.verify()).problems).toEqual([]);
});
