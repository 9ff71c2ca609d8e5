import fs from 'node:fs';
import { beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { LifeboatError } from '#shared/errors.ts';
import { disk } from '../../electron/engine/disk/disk.ts';
import { configurationOf, setPinned } from '../../electron/engine/index.ts';
import { expectSound, keepCopy, put, restoredDifferences, setAside, shell } from '../rig/scene.ts';
import {
  expectRestorable,
  ids,
  inside,
  named,
  type Past,
  rewinder,
  rot,
  threeSnapshots,
} from '../history/past.ts';
import { type TestMirror, useSite } from '../rig/mirror.ts';
import { dice } from '../rig/trees.ts';

const { addMirror } = useSite();
const FLIPS = Number(process.env.LIFEBOAT_FLIPS ?? 12);
const RECORDS = [1, 2, 3].map((number) => `records/0000000${number}.record`);
const DOCUMENTS = ['mirror.json', 'settings.json', 'state.json', 'guard.json'];

let mirror: TestMirror;
let past: Past;
let rewind: () => unknown;
let known: unknown;

const knowledge = async () => ({
  snapshots: await mirror.snapshots(),
  settings: configurationOf(mirror.home, 'film'),
});

beforeAll(async () => {
  past = await threeSnapshots((mirror = await addMirror()));
  await setPinned(mirror.home, 'film', 's1', true);
  known = await knowledge();
  rewind = rewinder(mirror);
  // So that a sync has something to write.
  put(mirror.tree, 'plan.txt', 'a fourth plan');
  past.s4 = keepCopy(mirror);
});
beforeEach(() => void rewind());

const HARMS: Record<string, (file: string) => void> = {
  deleted: (file) => fs.rmSync(file),
  truncated: (file) => fs.truncateSync(file, Math.floor(fs.statSync(file).size / 2)),
  'overwritten with noise': (file) => fs.writeFileSync(file, dice(1).bytes(fs.statSync(file).size)),
};

async function expectReadable(story = '') {
  expect(await knowledge(), story).toEqual(known);
  expect(await restoredDifferences(mirror, 's1', past.s1), story).toEqual([]);
  expect(mirror.status().verdict, story).toMatch(/fresh|damaged/);
}

async function expectSyncs(story = '') {
  expect(await mirror.sync(), story).toMatchObject({ outcome: 'synced', snapshot: 's4', setAside: [] });
  expect(await ids(mirror), story).toEqual(['s1', 's2', 's3', 's4']);
  expect(mirror.differences(), story).toEqual([]);
}

async function expectRepaired(story = '') {
  expect((await mirror.verify({ repair: true })).problems, story).toEqual([]);
  expect(await knowledge(), story).toEqual(known);
  expect((await mirror.verify()).problems, story).toEqual([]);
}

test.each(Object.keys(HARMS))(
  'a catalog, a record or a small file that is %s is named, and rebuilt with every snapshot intact',
  async (harm) => {
    for (const file of ['catalog.db', ...RECORDS, ...DOCUMENTS]) {
      rewind();
      HARMS[harm](inside(mirror, file));
      await expectReadable(file);
      expect(named((await mirror.verify()).problems), file).toEqual(['catalog']);
      expect(mirror.status().verdict, file).toBe('damaged');
      await expectRepaired(file);
    }
  },
);

test.each(Object.keys(HARMS))(
  'a plain sync carries on from a catalog or a record that is %s',
  async (harm) => {
    for (const file of ['catalog.db', RECORDS[2]]) {
      rewind();
      HARMS[harm](inside(mirror, file));
      await expectSyncs(file);
      await expectRestorable(mirror, past, file);
    }
  },
);

test('all the records are rebuilt from the catalog', async () => {
  shell(inside(mirror), 'rm -r records');
  await expectReadable();
  await expectSyncs();
  fs.rmSync(inside(mirror, 'catalog.db'));
  await expectRestorable(mirror, past);
});

test('a catalog that has silently lost its newest snapshot does not mislead a sync', async () => {
  // The count of rows on the page that holds the snapshots.
  const catalog = fs.readFileSync(inside(mirror, 'catalog.db'));
  const pageBytes = catalog.readUInt16BE(16);
  rot(inside(mirror, 'catalog.db'), Math.floor(catalog.indexOf('{"number":') / pageBytes) * pageBytes + 4);
  await expectReadable();
  await expectSyncs();
});

test.each([
  ['the catalog', ['catalog.db']],
  ['a record', RECORDS],
  ['a small file', DOCUMENTS],
])('a flipped byte in %s costs no snapshot, pin or setting', async (what, files) => {
  const roll = dice(what);
  for (let count = 0; count < FLIPS; count++) {
    rewind();
    const file = inside(mirror, roll.pick(files));
    // Most of a small catalog is unused, and zero.
    const used = [...fs.readFileSync(file)].flatMap((byte, at, all) => (byte || all[at + 1] ? at : []));
    const [at, bits] = [roll.pick(used), 1 << roll.below(8)];
    const story = `${file} at ${at}, bits ${bits}`;
    rot(file, at, bits);
    await expectReadable(story);
    await (count % 3 === 0 ? expectSyncs(story) : expectRepaired(story));
  }
});

test('a catalog whose header says that it cannot be written is rebuilt by a sync, which still reports its snapshot', async () => {
  rot(inside(mirror, 'catalog.db'), 18, 0x40);
  await expectSyncs();
  expect(mirror.status().notices).toMatchObject([{ kind: 'rebuilt' }]);
  await expectSound(mirror);
  await expectRestorable(mirror, past);
});

/** Spoils the listing of the folder `tools`, which every snapshot shares. */
const spoilListing = (file: string) =>
  rot(inside(mirror, file), fs.readFileSync(inside(mirror, file)).indexOf('run.sh'));

test('a catalog and a record that are damaged in different places make each other whole', async () => {
  spoilListing('catalog.db');
  fs.rmSync(inside(mirror, RECORDS[1]));
  await expectReadable();
  await expectRepaired();
  await expectRestorable(mirror, past);
});

test('a listing lost from both costs that folder alone, and the mirror says so until it has synced', async () => {
  for (const file of ['catalog.db', RECORDS[0]]) spoilListing(file);
  const restored = await mirror.restore(mirror.at('most'), { at: 's1' });
  expect(restored).toMatchObject({ restored: 5, unread: ['tools'] });
  expect((await mirror.verify({ repair: true })).problems).toEqual([]);
  expect(setAside(mirror)).toEqual(['tools/run.sh: first tools/run.sh']);
  expect(mirror.status().verdict).toBe('incomplete');
  await mirror.sync();
  await expectSound(mirror);
});

test('with the catalog and the newest record both lost, the older snapshots stay and a sync catches up', async () => {
  fs.rmSync(inside(mirror, 'catalog.db'));
  HARMS['overwritten with noise'](inside(mirror, RECORDS[2]));
  expect(await mirror.snapshots()).toMatchObject([{ id: 's2', partial: true }, { id: 's1' }]);
  expect((await mirror.sync()).notices).toContainEqual(expect.objectContaining({ kind: 'rebuilt' }));
  expect(mirror.differences()).toEqual([]);
  expect((await mirror.verify({ repair: true })).problems).toEqual([]);
  expect(await restoredDifferences(mirror, 's1', past.s1)).toEqual([]);
});

test('a catalog is rebuilt even where the system will not delete an open file', async () => {
  fs.writeFileSync(inside(mirror, 'catalog.db'), dice(1).bytes(40_000));
  const { unlink } = disk;
  const refusing = vi.spyOn(disk, 'unlink').mockImplementation((path) => {
    if (path.endsWith('/catalog.db')) throw new LifeboatError('disk-error', 'In use.', { errno: 'EBUSY' });
    unlink(path);
  });
  onTestFinished(() => refusing.mockRestore());
  expect((await mirror.verify({ repair: true })).problems).toEqual([]);
  expect(refusing).toHaveBeenCalledWith(expect.stringMatching(/catalog\.db$/));
  expect(await knowledge()).toEqual(known);
});
