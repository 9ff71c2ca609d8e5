import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { useSite } from '../rig/mirror.ts';
import { dice } from '../rig/trees.ts';
import { isJournalling, onceAt, onPhase } from '../rig/operations.ts';
import {
  busyDay,
  expectSound,
  keepCopy,
  LOCAL_EDITS,
  put,
  putBack,
  restoredDifferences,
  setAside,
} from '../rig/scene.ts';
import { smallDisk } from '../rig/small-disk.ts';

const { site, addMirror } = useSite();

const MB = 1 << 20;
const PAGE = 4096;

async function onSmallDisk(megabytes: number, options = {}) {
  const disk = smallDisk(site(), megabytes);
  const mirror = await addMirror({ folder: path.join(disk.root, 'mirror'), ...options });
  // With no floor, history is never shortened to make room, and every snapshot must survive.
  await mirror.configure(({ retention }) => void (retention.freeBytes = 0));
  return { disk, mirror };
}

test('a sync that cannot fit is refused before it fetches anything, and says by how much', async () => {
  const { mirror } = await onSmallDisk(2);
  put(mirror.tree, 'small', 'kept');
  await mirror.sync();
  put(mirror.tree, 'large', dice(1).bytes(5 * MB));
  site().link.reset();
  const { code, body } = await mirror.cli.json('sync', 'film');
  expect([code, body.error.code]).toEqual([1, 'disk-full']);
  expect(body.error.message).toMatch(/is full \(3\.\d Mi?B more is needed\)/);
  expect(site().link.total()).toBeLessThan(100_000);
  expect(mirror.differences()).toEqual(['large: missing']);
  expect(mirror.status().lastSync).toMatchObject({ outcome: 'failed' });
});

test('at whatever point the disk fills, nothing is lost, and the sync finishes once there is room', async () => {
  const { disk, mirror } = await onSmallDisk(2);
  const oldTree = await busyDay(mirror);
  const saved = keepCopy(mirror, mirror.folder);
  const { mirroredAt } = mirror.status();
  const endings = new Set();
  // The disk fills behind the sync's back: as copying begins, or once the commit can no longer be called off.
  const rounds = [
    ...[0, 3, 8, 13, 15, 17, 19, 22, 60].map((pages) => ({ pages, late: false })),
    ...[0, 10].map((pages) => ({ pages, late: true })),
  ];
  for (const { pages, late } of rounds) {
    const story = `${pages} pages free, ${late ? 'late' : 'early'}`;
    putBack(mirror, saved);
    const fill = () => disk.leaveFree(pages * PAGE);
    const work = late ? onceAt(isJournalling, fill, mirror.sync) : mirror.sync({}, onPhase('copying', fill));
    const outcome = await work.then(
      (report) => report.outcome,
      (error) => error.code,
    );
    const snapshots = await mirror.snapshots();
    endings.add(`${outcome} at ${snapshots[0].id}`);
    expect(mirror.status().mirroredAt === mirroredAt, story).toBe(outcome === 'disk-full');

    disk.makeRoom();
    expect((await mirror.sync()).outcome, story).toBe('synced');
    await expectSound(mirror);
    expect(await restoredDifferences(mirror, 's1', oldTree), story).toEqual([]);
    expect(setAside(mirror), story).toEqual(LOCAL_EDITS);
  }
  expect([...endings].sort()).toEqual(['disk-full at s1', 'disk-full at s2', 'synced at s2']);
});

test.each(['helper', 'sftp'])(
  'a sync that fills the disk leaves room to say so, and keeps most of what it fetched (%s)',
  async (transport) => {
    const { disk, mirror } = await onSmallDisk(12, { transport });
    put(mirror.tree, 'large', dice(2).bytes(8 * MB));
    const filling = onPhase('copying', () => disk.leaveFree(7 * MB));
    await expect(mirror.sync({}, filling)).rejects.toMatchObject({ code: 'disk-full' });
    expect(mirror.status().lastSync).toMatchObject({ outcome: 'failed', error: { code: 'disk-full' } });
    disk.makeRoom();
    expect((await mirror.sync()).wireBytes).toBeLessThan(4.5 * MB);
    await expectSound(mirror);
  },
);

test('what was fetched for a file that is no longer wanted never keeps another from fitting', async () => {
  const { disk, mirror } = await onSmallDisk(8);
  put(mirror.tree, 'cache', dice(3).bytes(7 * MB));
  const filling = onPhase('copying', () => disk.leaveFree(6 * MB));
  await expect(mirror.sync({}, filling)).rejects.toMatchObject({ code: 'disk-full' });
  await mirror.configure(({ excludes }) => void excludes.push('/cache'));
  put(mirror.tree, 'wanted', dice(4).bytes(4 * MB));
  expect((await mirror.sync()).outcome).toBe('synced');
  expect(mirror.differences()).toEqual(['cache: missing']);
});

test('a run that cannot write its log fails loudly, and does not make the mirror younger', async () => {
  const mirror = await addMirror();
  put(mirror.tree, 'file', 'content');
  await mirror.sync();
  const { mirroredAt } = mirror.status();
  fs.chmodSync(path.join(mirror.folder, '.lifeboat/logs/runs.jsonl'), 0o400);
  const { code, stderr } = await mirror.cli.run('sync', 'film');
  expect([code, stderr]).toEqual([1, expect.stringContaining('runs.jsonl (permission denied)')]);
  expect(mirror.status()).toMatchObject({ mirroredAt, lastSync: { outcome: 'failed' } });
});

test('a line of the log that was cut short does not spoil the next', async () => {
  const mirror = await addMirror();
  await mirror.sync();
  const log = path.join(mirror.folder, '.lifeboat/logs/runs.jsonl');
  fs.appendFileSync(log, '{"job":"sy');
  await mirror.sync();
  expect(JSON.parse(fs.readFileSync(log, 'utf8').trim().split('\n').at(-1))).toMatchObject({ job: 'sync' });
});
