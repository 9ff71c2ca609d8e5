// A killed process runs no clean-up, so what it leaves is the folder as it stood between two operations. Copying
// the folder at each of them gives every such state from one sync. Recovery is watched in the same way, and its
// new states join the list, which covers a second death, a third, and so on.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { LifeboatError } from '../../shared/errors.ts';
import { loadMirror } from '../../electron/engine/mirror/mirror.ts';
import { Store } from '../../electron/engine/store/store.ts';
import { type TestMirror, TRANSPORTS, useSite } from '../rig/mirror.ts';
import { differences } from '../rig/trees.ts';
import { type Operation, watchingDisk } from '../rig/operations.ts';
import {
  busyDay,
  expectSound,
  keepCopy,
  LOCAL_EDITS,
  put,
  putBack,
  read,
  restoredDifferences,
  setAside,
} from '../rig/scene.ts';

// Thousands of small flushed files are several times quicker to make and remove in memory, where there is room.
const memory = fs.existsSync('/dev/shm') ? fs.statfsSync('/dev/shm') : undefined;
if (memory && memory.bavail * memory.bsize > 2 ** 30) vi.stubEnv('TMPDIR', '/dev/shm');

const { addMirror } = useSite();

/** Syncs are the slow part, so only one round in this many has one of its own. Set it to 1 for them all. */
const SYNC_ONE_IN = Number(process.env.LIFEBOAT_SYNC_ONE_IN ?? 20);
/** The old snapshot's version of this was overwritten in `current/` before the sync began. */
const besideEdit = (lines: string[]) => lines.filter((line) => !line.startsWith('docs/'));

function fingerprint(folder: string): string {
  const lines = fs.readdirSync(folder).map((name) => {
    const stats = fs.lstatSync(path.join(folder, name));
    if (stats.isDirectory()) return `${name} ${stats.mode} (${fingerprint(path.join(folder, name))})`;
    const dateWasSet = stats.mtimeMs < 1.75e12 && stats.mtimeMs;
    // The catalog may be written to without changing its size.
    const version = name === 'catalog.db' && fs.readFileSync(path.join(folder, name)).readUInt32BE(60);
    return `${name} ${stats.mode} ${stats.size} ${dateWasSet} ${version}`;
  });
  return lines.sort().join();
}

function stateCollector(mirror: TestMirror) {
  const seen = new Set<string>();
  const states: { folder: string; story: string }[] = [];
  const collect = (story: string) => (operation: Operation) => {
    const print = fingerprint(mirror.folder);
    if (seen.has(print)) return;
    seen.add(print);
    const death = `killed before ${operation.name} ${operation.path.replace(mirror.folder, '')}`;
    states.push({ folder: keepCopy(mirror, mirror.folder), story: `${story}${death}` });
  };
  return { states, collect };
}

describe.each(TRANSPORTS)('over %s', (transport) => {
  test('killed before any disk operation, and again while recovering, a sync loses nothing', async () => {
    const mirror = await addMirror({ transport });
    const oldTree = await busyDay(mirror);
    const { mirroredAt } = mirror.status();
    const { states, collect } = stateCollector(mirror);
    await watchingDisk(collect(''), () => mirror.sync());
    const firstDeaths = states.length;
    const endings = { old: 0, new: 0 };
    const recover = () => Store.write(loadMirror(mirror.home, mirror.name), (store) => store.root);

    for (const [index, { folder, story }] of states.entries()) {
      fs.renameSync(mirror.folder, `${folder}-spent`);
      fs.renameSync(folder, mirror.folder);
      const younger = mirror.status().mirroredAt !== mirroredAt;
      if (younger) expect(mirror.differences(), story).toEqual([]);
      expect(besideEdit(await restoredDifferences(mirror, 's1', oldTree)), story).toEqual([]);

      await watchingDisk(collect(`${story}, then `), recover);
      const isNew = (await mirror.snapshots()).length === 2;
      endings[isNew ? 'new' : 'old']++;
      if (isNew) {
        expect(mirror.differences(), story).toEqual([]);
        expect(setAside(mirror), story).toEqual(LOCAL_EDITS);
        expect(await restoredDifferences(mirror, 's1', oldTree), story).toEqual([]);
        expect(await restoredDifferences(mirror, 's2', mirror.tree), story).toEqual([]);
        expect((await mirror.verify()).problems, story).toEqual([]);
      } else {
        expect(besideEdit(differences(oldTree, mirror.current)), story).toEqual([]);
        const edits = ['docs/mine.txt', 'docs/plan.txt'].map(
          (name) => `${name}: ${read(mirror.current, name)}`,
        );
        expect(edits, story).toEqual(LOCAL_EDITS);
      }

      if (index % SYNC_ONE_IN !== 0) continue;
      expect((await mirror.sync()).outcome, story).toBe('synced');
      await expectSound(mirror);
      expect(setAside(mirror), story).toEqual(LOCAL_EDITS);
      expect(await mirror.snapshots(), story).toHaveLength(2);
    }
    expect(Math.min(endings.old, endings.new)).toBeGreaterThan(30);
    expect(states.length).toBeGreaterThan(firstDeaths);
  });
});

test('killed before any disk operation, a first sync leaves all of the tree or none', async () => {
  const mirror = await addMirror();
  for (const name of ['top', 'a/b/deep']) put(mirror.tree, name, name);
  const { states, collect } = stateCollector(mirror);
  await watchingDisk(collect(''), mirror.sync);
  const verdicts = new Set();
  for (const { folder, story } of states) {
    putBack(mirror, folder);
    expect((await mirror.verify()).problems, story).toEqual([]);
    const { verdict } = mirror.status();
    verdicts.add(verdict);
    expect(mirror.differences(), story).toEqual(
      verdict === 'never-synced' ? ['a: missing', 'top: missing'] : [],
    );
  }
  expect([...verdicts]).toEqual(['never-synced', 'incomplete', 'fresh']);
});

test.each(['once', 'for good'])('a disk that fails %s, at any operation, loses nothing', async (how) => {
  const mirror = await addMirror();
  const oldTree = await busyDay(mirror);
  const saved = keepCopy(mirror, mirror.folder);
  const stride = 2 * SYNC_ONE_IN - 1;
  for (let failing = how === 'once' ? 0 : SYNC_ONE_IN - 1; ; failing += stride) {
    putBack(mirror, saved);
    let done = 0;
    const fail = ({ path }: Operation) => {
      // The count of bytes used is on another disk, whose faults must not stop a sync.
      if (path.startsWith(mirror.home)) return;
      if (done++ === failing || (done > failing && how !== 'once'))
        throw new LifeboatError('disk-error', 'the disk failed', { errno: 'EIO' });
    };
    const failure = await watchingDisk(fail, mirror.sync).then(
      () => undefined,
      (error) => error.code,
    );
    if (done <= failing) return expect(failing).toBeGreaterThan(100);
    expect(failure, `operation ${failing}`).toBe('disk-error');

    await mirror.sync();
    await expectSound(mirror);
    expect(setAside(mirror), `operation ${failing}`).toEqual(LOCAL_EDITS);
    expect(await restoredDifferences(mirror, 's1', oldTree), `operation ${failing}`).toEqual([]);
  }
});
