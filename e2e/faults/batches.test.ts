import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { type TestMirror, useSite } from '../rig/mirror.ts';
import { dice, film } from '../rig/trees.ts';
import { watchingDisk } from '../rig/operations.ts';
import { expectSound, keepCopy, put, read, redate, restoredDifferences, shell } from '../rig/scene.ts';

const { site, addMirror } = useSite();

// One clock for the whole file, since the link would stall if time ran backwards.
let skipped = 0;
const now = performance.now.bind(performance);
vi.spyOn(performance, 'now').mockImplementation(() => now() + skipped);

/** Each is a run of the transfer by itself, yet being all holes, costs next to nothing. */
function addHugeFiles({ tree }: TestMirror, ...names: string[]) {
  names.forEach((name, index) => {
    const file = put(tree, name, name);
    fs.truncateSync(file, (64 + index) << 20);
    redate(file);
  });
}

/** Each huge file seems to take two minutes. The link is cut for good as the batch with the first of them lands. */
async function syncOneBatch(mirror: TestMirror) {
  const skippedBefore = skipped;
  const work = watchingDisk(
    ({ name, path }) => {
      if (name === 'setTime' && path.includes('huge')) skipped += 120_000;
      if (name === 'transaction' && skipped > skippedBefore) site().link.cut();
    },
    () => mirror.sync({ patienceMs: 0 }),
  );
  await expect(work).rejects.toMatchObject({ code: 'connection-lost' });
}

test('a long first sync keeps its batches, and is incomplete with no age until it ends', async () => {
  const mirror = await addMirror();
  film(mirror.tree, dice(1), 10);
  addHugeFiles(mirror, 'huge-1', 'huge-2');
  await syncOneBatch(mirror);
  expect(mirror.differences()).toEqual(['huge-2: missing']);
  expect(await mirror.snapshots()).toMatchObject([
    { id: 's2', partial: true, files: 11 },
    { id: 's1', partial: true, files: 10 },
  ]);
  expect(mirror.status()).toMatchObject({ verdict: 'incomplete', ageSeconds: null, files: 11 });

  expect((await mirror.sync()).changes).toEqual({ added: 1, changed: 0, removed: 0, moved: 0 });
  expect(await mirror.snapshots()).toMatchObject([{ partial: false }, { partial: true }, { partial: true }]);
  await expectSound(mirror);
});

test('a sync stopped between batches keeps its age and its deletions for later, and causes no hold', async () => {
  const mirror = await addMirror();
  const { tree } = mirror;
  const names = film(tree, dice(2), 100);
  for (const name of names) redate(`${tree}/${name}`);
  for (let index = 0; index < 30; index++) put(tree, `old/${index}`, `old ${index}`);
  await mirror.sync();
  const [oldTree, { mirroredAt }] = [keepCopy(mirror), mirror.status()];
  // Most of the tree moves, part of it edited, and the deletions would hold the sync if they counted twice.
  for (const name of names.slice(0, 60)) put(tree, name, `${read(tree, name)}more\n`);
  shell(tree, 'mv seq0 renamed; rm -r old');
  addHugeFiles(mirror, 'huge-1', 'huge-2');

  await syncOneBatch(mirror);
  expect(mirror.differences()).toEqual(expect.arrayContaining(['huge-2: missing', 'old: extra']));
  expect(mirror.status()).toMatchObject({ verdict: 'incomplete', mirroredAt, files: 131 });
  expect((await mirror.verify()).problems).toEqual([]);
  const partialTree = keepCopy(mirror, mirror.current);

  expect(await mirror.sync()).toMatchObject({ outcome: 'synced', changes: { added: 1, removed: 30 } });
  await expectSound(mirror);
  expect(await restoredDifferences(mirror, 's1', oldTree)).toEqual([]);
  expect(await restoredDifferences(mirror, 's3', partialTree)).toEqual([]);
});
