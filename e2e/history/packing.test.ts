import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { onPhase, watchingDisk } from '../rig/operations.ts';
import { expectSound, keepCopy, put } from '../rig/scene.ts';
import { smallDisk } from '../rig/small-disk.ts';
import { pruneMirror, setPinned } from '../../electron/engine/index.ts';
import { useSite } from '../rig/mirror.ts';
import { curves, dice } from '../rig/trees.ts';
import {
  bytesUnder,
  DAY,
  editedOften,
  expectRestorable,
  fakeClock,
  ids,
  inside,
  named,
  type Past,
  rot,
  syncAndKeep,
  versionFile,
} from './past.ts';

const { site, addMirror } = useSite();
const SMALL = 256 << 10;

test.each(['once, at the end', 'after every edit'])(
  'ten small edits leave .lifeboat/ at most 1.3 times the file, and every version restores: pruning %s',
  async (when) => {
    const mirror = await addMirror();
    const size = 2 << 20;
    const { past } = await editedOften(
      mirror,
      10,
      size,
      when === 'after every edit' ? mirror.prune : undefined,
    );
    await mirror.prune();
    expect(bytesUnder(inside(mirror))).toBeLessThan(1.3 * size);
    expect(await ids(mirror)).toHaveLength(11);
    await expectRestorable(mirror, past);
    await expectSound(mirror);
  },
);

test('a version with no relative is compressed, and packed versions never lean on current/', async () => {
  const mirror = await addMirror();
  const past: Past = {};
  const text = curves(dice(1), 50_000);
  for (const content of [text, `${text}one more line\n`]) {
    put(mirror.tree, 'anim.scn', content);
    await syncAndKeep(mirror, past);
  }
  expect((await mirror.prune()).bytesAfter).toBeLessThan(text.length / 2);
  fs.rmSync(mirror.current, { recursive: true });
  await mirror.restore(mirror.at('out'), { at: 's1' });
  expect(fs.readFileSync(mirror.at('out/anim.scn'), 'utf8') === text).toBe(true);
});

test('a prune packs before it drops anything for the cap', async () => {
  const mirror = await addMirror();
  await editedOften(mirror, 3, SMALL);
  await mirror.configure(({ retention }) => void (retention.maxBytes = 1.5 * SMALL));
  expect((await mirror.prune()).dropped).toEqual([]);
});

test('a base stays for as long as a packed version is read from it', async () => {
  const mirror = await addMirror();
  const { past } = await editedOften(mirror, 3, SMALL);
  await mirror.prune();
  await setPinned(mirror.home, 'film', 's1', true);
  fakeClock()(800 * DAY);
  expect((await mirror.prune()).dropped).toEqual(['s2', 's3']);
  await expectRestorable(mirror, past);
});

test('packing yields to a sync, and the next prune carries on', async () => {
  const mirror = await addMirror();
  const { past } = await editedOften(mirror, 3, SMALL);
  let sync: Promise<unknown>;
  const startSync = () => {
    sync = syncAndKeep(mirror, past);
    // Slowed, so that packing is still at work when it next looks.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
  };
  put(mirror.tree, 'new.txt', 'new');
  const report = await pruneMirror('film', {}, { home: mirror.home, ...onPhase('packing', startSync) });
  await sync;
  expect(report.yielded).toBe(true);
  expect((await mirror.prune()).bytesAfter).toBeLessThan(1.3 * SMALL);
  await expectRestorable(mirror, past);
});

test('a disk with no room for packing leaves history as it is', async () => {
  const disk = smallDisk(site(), 8);
  const mirror = await addMirror({ folder: path.join(disk.root, 'mirror') });
  await mirror.configure(({ retention }) => void (retention.freeBytes = 0));
  const past: Past = {};
  for (const content of [curves(dice(1), 20_000), 'short']) {
    put(mirror.tree, 'anim.scn', content);
    await syncAndKeep(mirror, past);
  }
  disk.leaveFree(64 << 10);
  const { bytesBefore, bytesAfter } = await mirror.prune();
  expect(bytesAfter).toBe(bytesBefore);
  await expectRestorable(mirror, past);
});

test('a prune killed before any disk operation loses nothing, and the next one finishes it', async () => {
  const mirror = await addMirror();
  const { past } = await editedOften(mirror, 4, 64 << 10);
  for (const id of ['s1', 's3', 's4']) await setPinned(mirror.home, 'film', id, true);
  fakeClock()(800 * DAY);
  const deaths: [story: string, folder: string][] = [];
  const finished = await watchingDisk(({ name, path }) => {
    if (!name.startsWith('fsync')) deaths.push([`before ${name} ${path}`, keepCopy(mirror, mirror.folder)]);
  }, mirror.prune);
  expect(finished.dropped).toEqual(['s2']);
  expect(finished.bytesAfter).toBeLessThan(finished.bytesBefore / 2);
  for (const [story, folder] of deaths) {
    fs.renameSync(mirror.folder, `${folder}-spent`);
    fs.renameSync(folder, mirror.folder);
    expect(await ids(mirror), story).toEqual(expect.arrayContaining(['s1', 's3', 's4', 's5']));
    expect((await mirror.verify()).problems, story).toEqual([]);
    expect((await mirror.prune()).bytesAfter, story).toBe(finished.bytesAfter);
    expect((await mirror.verify()).problems, story).toEqual([]);
  }
  await expectRestorable(mirror, past);
});

test.each([
  ['its index', -6],
  ['its data', 20],
])(
  'a packed version with damage in %s is named, and wedges neither sync, prune nor verify',
  async (_, at) => {
    const mirror = await addMirror();
    const { versions, past } = await editedOften(mirror, 3, SMALL);
    await mirror.prune();
    rot(versionFile(mirror, versions[0], '.packed'), at);
    fakeClock()(1.5 * DAY);
    await mirror.sync();
    await mirror.prune();
    expect(named((await mirror.verify()).problems)).toEqual(['history-damaged big.bin']);
    expect((await mirror.restore(mirror.at('out'), { at: 's1' })).failed).toMatchObject([
      { path: 'big.bin' },
    ]);
    expect((await mirror.verify({ repair: true, acceptLoss: true })).problems).toEqual([]);
    await mirror.configure(
      ({ retention }) => void Object.assign(retention, { allHours: 0, dailyDays: 0, weeklyWeeks: 0 }),
    );
    await setPinned(mirror.home, 'film', 's2', true);
    expect(await mirror.prune()).toMatchObject({ refused: null, dropped: ['s1', 's3'] });
    await expectRestorable(mirror, past);
  },
);

test('a base is kept while the index that names it cannot be read', async () => {
  const mirror = await addMirror();
  const { versions, past } = await editedOften(mirror, 2, SMALL);
  await mirror.prune();
  await setPinned(mirror.home, 'film', 's1', true);
  fakeClock()(800 * DAY);
  fs.chmodSync(versionFile(mirror, versions[0], '.packed'), 0);
  expect(await mirror.prune()).toMatchObject({ refused: 'damaged', dropped: [] });
  fs.chmodSync(versionFile(mirror, versions[0], '.packed'), 0o600);
  await expectRestorable(mirror, past);
});

test('a lost base is named in every version that needs it, and mending it mends them all', async () => {
  const mirror = await addMirror();
  const { versions, past } = await editedOften(mirror, 3, SMALL);
  await mirror.prune();
  fs.rmSync(versionFile(mirror, versions[2]));
  await mirror.prune();
  expect((await mirror.verify()).problems).toHaveLength(3);
  put(mirror.tree, 'found-again.bin', versions[2]);
  expect((await mirror.verify({ repair: true })).problems).toEqual([]);
  await expectRestorable(mirror, past);
});

test('writing off a damaged base spares the versions that are read from its sound part', async () => {
  const mirror = await addMirror();
  const roll = dice(2);
  const older = roll.bytes(SMALL);
  const base = Buffer.concat([older, roll.bytes(1000)]);
  const past: Past = {};
  for (const content of [older, base, roll.bytes(100)]) {
    put(mirror.tree, 'big.bin', content);
    await syncAndKeep(mirror, past);
  }
  await mirror.prune();
  expect(fs.existsSync(versionFile(mirror, older, '.packed'))).toBe(true);
  rot(versionFile(mirror, base), -1);
  await mirror.verify({ repair: true, acceptLoss: true });
  await expectSound(mirror);
  expect(await mirror.restore(mirror.at('out'), { at: 's1' })).toMatchObject({ restored: 1, failed: [] });
});
