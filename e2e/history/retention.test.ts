import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { setPinned } from '../../electron/engine/index.ts';
import { expectSound, put, shell } from '../rig/scene.ts';
import { smallDisk } from '../rig/small-disk.ts';
import { type TestMirror, useSite } from '../rig/mirror.ts';
import { dice } from '../rig/trees.ts';
import {
  bytesUnder,
  DAY,
  expectRestorable,
  fakeClock,
  holdMirror,
  HOUR,
  ids,
  inside,
  type Past,
  rot,
  syncAndKeep,
  threeSnapshots,
  versionFile,
} from './past.ts';

const { site, addMirror } = useSite();
const MEGABYTE = 1 << 20;

/** Each snapshot replaces a megabyte that will not pack. */
async function renders(mirror: TestMirror, count: number, past: Past = {}) {
  for (let made = 0; made < count; made++) {
    put(mirror.tree, 'render.bin', dice(Object.keys(past).length).bytes(MEGABYTE));
    await syncAndKeep(mirror, past);
  }
  return past;
}

test('history thins to daily after 48 hours and weekly after 30 days, and ends after a year', async () => {
  const mirror = await addMirror();
  const wait = fakeClock('2031-03-10T09:00Z');
  const past: Past = {};
  for (const hours of [0, 1, 23, 1, 7 * 24]) {
    wait(hours * HOUR);
    put(mirror.tree, 'plan.txt', `plan ${Object.keys(past).length + 1}`);
    await syncAndKeep(mirror, past);
    if (past.s4 && !past.s5) expect((await mirror.prune()).dropped).toEqual([]);
  }
  // A sync prunes by itself, once a day.
  expect(await ids(mirror)).toEqual(['s2', 's4', 's5']);
  expect(fs.existsSync(versionFile(mirror, 'plan 1'))).toBe(false);
  await expectRestorable(mirror, past);
  wait(31 * DAY);
  expect((await mirror.prune()).dropped).toEqual(['s2']);
  await expectRestorable(mirror, past);
  wait(365 * DAY);
  expect(await mirror.prune()).toMatchObject({ dropped: ['s4'], bytesAfter: 0 });
  await expectRestorable(mirror, past);
  expect((await mirror.verify()).problems).toEqual([]);
});

test('a pinned snapshot outlives the calendar and the cap, until it is released', async () => {
  const mirror = await addMirror();
  const past = await threeSnapshots(mirror);
  await setPinned(mirror.home, 'film', 's1', true);
  await mirror.configure(({ retention }) => void (retention.maxBytes = 1));
  fakeClock()(800 * DAY);
  expect((await mirror.prune()).dropped).toEqual(['s2']);
  await expectRestorable(mirror, past);
  expect((await mirror.snapshots())[1]).toMatchObject({ id: 's1', pinnedBytes: 28 });
  await setPinned(mirror.home, 'film', 's1', false);
  expect((await mirror.prune()).dropped).toEqual(['s1']);
});

test('a size cap drops the oldest first, no more than it must, and says so', async () => {
  const mirror = await addMirror();
  await mirror.configure(({ retention }) => void (retention.maxBytes = 2.5 * MEGABYTE));
  const past = await renders(mirror, 5);
  expect(await ids(mirror)).toEqual(['s3', 's4', 's5']);
  expect(bytesUnder(inside(mirror, 'history'))).toBe(2 * MEGABYTE);
  expect(mirror.status().notices).toMatchObject([{ kind: 'history-shortened' }]);
  await expectRestorable(mirror, past);
});

test('the floor of free space drops the oldest first', async () => {
  const disk = smallDisk(site(), 8);
  const mirror = await addMirror({ folder: path.join(disk.root, 'mirror') });
  await mirror.configure(({ retention }) => void (retention.freeBytes = 3 * MEGABYTE));
  const past = await renders(mirror, 6);
  expect(disk.free()).toBeGreaterThanOrEqual(3 * MEGABYTE);
  expect(await ids(mirror)).toEqual(['s3', 's4', 's5', 's6']);
  await expectRestorable(mirror, past);
  await expectSound(mirror);
});

test('a prune frees space on a disk that has not one byte left', async () => {
  const disk = smallDisk(site(), 8);
  const mirror = await addMirror({ folder: path.join(disk.root, 'mirror') });
  const past = await renders(mirror, 3);
  disk.leaveFree(0);
  expect((await mirror.prune()).dropped).toEqual(['s1']);
  await expectRestorable(mirror, past);
  await expectSound(mirror);
});

test('nothing is pruned while a mirror is held', async () => {
  const mirror = await addMirror();
  await threeSnapshots(mirror);
  await mirror.configure(({ retention }) => void (retention.maxBytes = 1));
  await holdMirror(mirror);
  expect(await mirror.cli.json('prune', 'film')).toMatchObject({ code: 3, body: { refused: 'held' } });
  fakeClock()(800 * DAY);
  await mirror.sync();
  expect(await ids(mirror)).toEqual(['s1', 's2', 's3']);
});

test('nothing is pruned while a mirror is damaged', async () => {
  const mirror = await addMirror();
  await threeSnapshots(mirror);
  await mirror.configure(({ retention }) => void (retention.maxBytes = 1));
  rot(path.join(mirror.current, 'new.txt'));
  await mirror.verify();
  expect(await mirror.cli.json('prune', 'film')).toMatchObject({ code: 4, body: { refused: 'damaged' } });
  fakeClock()(800 * DAY);
  await mirror.sync();
  expect(await ids(mirror)).toEqual(['s1', 's2', 's3']);
  await mirror.verify({ repair: true });
  shell(mirror.folder, 'mv current away');
  expect(await mirror.prune()).toMatchObject({ refused: 'damaged', dropped: [] });
  shell(mirror.folder, 'mv away current');
  expect((await mirror.prune()).dropped).toEqual(['s1', 's2']);
});

test('excluding a folder offers to free its space, and freeing it spares all else', async () => {
  const mirror = await addMirror();
  for (const version of ['one', 'two']) {
    for (const name of ['cache/big', 'plan']) put(mirror.tree, name, `${name} ${version}`);
    put(mirror.tree, 'cache/twin', `plan ${version}`);
    await mirror.sync();
  }
  const { stdout } = await mirror.cli.must('set', 'film', '--exclude', '/cache/');
  expect(stdout).toMatch(/2 excluded files[^]*lifeboat prune film --free-excluded/);
  await expect(mirror.prune({ freeExcluded: true })).rejects.toThrow(/sync film first/);
  await mirror.sync();
  await mirror.prune();
  expect(fs.existsSync(versionFile(mirror, 'cache/big two'))).toBe(true);

  expect(await mirror.prune({ freeExcluded: true })).toMatchObject({ bytesAfter: 'plan one'.length });
  expect((await mirror.verify()).problems).toEqual([]);
  const { failed } = await mirror.restore(mirror.at('out'), { at: 's1' });
  expect(failed).toMatchObject([{ path: 'cache/big', detail: expect.stringContaining('freed') }]);
});

test('a scratch version stays excused after the snapshots that called it scratch are dropped', async () => {
  const mirror = await addMirror({ scratch: ['/tmp/'] });
  for (const version of ['one', 'two', 'three']) {
    if (version === 'three') await mirror.configure((settings) => void (settings.scratch = []));
    put(mirror.tree, 'tmp/work', version);
    await mirror.sync();
  }
  await setPinned(mirror.home, 'film', 's1', true);
  fakeClock()(800 * DAY);
  expect((await mirror.prune()).dropped).toEqual(['s2']);
  expect((await mirror.verify()).problems).toEqual([]);
});
