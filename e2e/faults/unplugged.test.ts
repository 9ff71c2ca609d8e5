import fs from 'node:fs';
import { expect, test } from 'vitest';
import { useSite } from '../rig/mirror.ts';
import { isJournalling, onceAt, type Operation } from '../rig/operations.ts';
import { busyDay, expectSound, LOCAL_EDITS, put, restoredDifferences, setAside } from '../rig/scene.ts';
import { smallDisk } from '../rig/small-disk.ts';

const { site, addMirror } = useSite();

test('an unplugged mirror is unavailable, and nothing appears on the disk beneath', async () => {
  const disk = smallDisk(site(), 2);
  const mirror = await addMirror({ folder: `${disk.root}/mirrors/film` });
  put(mirror.tree, 'file', 'content');
  await mirror.sync();
  disk.unplug();
  const restore = () => mirror.restore(mirror.at('restored'));
  for (const job of [mirror.sync, mirror.verify, mirror.prune, restore, () => mirror.configure(() => {})])
    await expect(async () => job()).rejects.toMatchObject({ code: 'unavailable' });
  const { code, body } = await mirror.cli.json('status');
  expect([code, body.mirrors[0].verdict]).toEqual([4, 'unavailable']);
  expect(fs.readdirSync(disk.root)).toEqual([]);
  disk.plug();
  await expectSound(mirror);
});

test('a job that has ended holds no file open, so the disk can be unmounted', async () => {
  const mirror = await addMirror();
  const openFiles = () =>
    fs
      .readdirSync('/proc/self/fd')
      .flatMap((number) =>
        fs.existsSync(`/proc/self/fd/${number}`) ? fs.readlinkSync(`/proc/self/fd/${number}`) : [],
      )
      .filter((file) => file.startsWith(mirror.folder));
  put(mirror.tree, 'file', 'content');
  const loseCatalog = () => fs.writeFileSync(`${mirror.folder}/.lifeboat/catalog.db`, 'no database');
  for (const job of [
    mirror.sync,
    mirror.snapshots,
    mirror.prune,
    loseCatalog,
    mirror.snapshots,
    mirror.sync,
  ]) {
    await job();
    expect(openFiles()).toEqual([]);
  }
});

const renaming = (part: string) => (step: Operation) => step.name === 'rename' && step.path.includes(part);
function after(isIt: (step: Operation) => boolean) {
  let passed = false;
  return (step: Operation) => passed || ((passed = isIt(step)) && false);
}

const MOMENTS: Record<string, (step: Operation) => boolean> = {
  'while files are staged': ({ name }) => name === 'write',
  'as the journal is flushed': after(isJournalling),
  'while old files are cleared': renaming('/history/'),
  'while new files are placed': renaming('/current/'),
  'as the catalog is written': ({ name }) => name === 'transaction',
  'as the README is written': ({ path }) => path.includes('README'),
};

test.each(Object.keys(MOMENTS))('a disk unplugged %s is unavailable, and loses nothing', async (moment) => {
  const disk = smallDisk(site(), 2);
  // The mirror is the whole disk, so its folder is still there once the disk has gone.
  const mirror = await addMirror({ folder: disk.root });
  const oldTree = await busyDay(mirror);
  await expect(onceAt(MOMENTS[moment], disk.unplug, mirror.sync)).rejects.toMatchObject({
    code: 'unavailable',
  });
  expect(fs.readdirSync(disk.root)).toEqual([]);

  disk.plug();
  await mirror.sync();
  await expectSound(mirror);
  expect(await restoredDifferences(mirror, 's1', oldTree)).toEqual([]);
  expect(setAside(mirror)).toEqual(LOCAL_EDITS);
});
