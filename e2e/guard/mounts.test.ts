import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { smallDisk } from '../rig/small-disk.ts';
import { TRANSPORTS } from '../rig/mirror.ts';
import { must } from '../rig/process.ts';
import { edit, expectHeld, remove, rewrite, shots, useStudio } from './studio.ts';

const { site, addMirror } = useStudio();

/** A mirror that is held because the server's disk, which held all of its source, is no longer mounted. */
async function unmounted(transport: 'helper' | 'sftp' = 'helper') {
  const disk = smallDisk(site(), 4);
  const files = shots(disk.root);
  const mirror = await addMirror({ transport, source: `studio:${disk.root}` });
  await mirror.sync();
  disk.unplug();
  await expectHeld(mirror, 'source-empty');
  return { disk, files, mirror };
}

test.for(TRANSPORTS)(
  'over %s an unmounted disk holds, and mounting it again lifts the hold',
  async (transport) => {
    const { disk, mirror } = await unmounted(transport);
    disk.plug();
    expect(await mirror.sync()).toMatchObject({ outcome: 'synced', snapshot: null, files: 120 });
    expect(mirror.status().verdict).toBe('fresh');
  },
);

test('the same disk lifts the hold even if work has gone on since', async () => {
  const { disk, files, mirror } = await unmounted();
  disk.plug();
  rewrite(files.slice(0, 30), edit);
  remove(files.slice(30, 32));
  expect(await mirror.sync()).toMatchObject({ outcome: 'synced', changes: { changed: 30, removed: 2 } });
});

test('the same disk, back with a disaster on it, is held for that until all of it is undone', async () => {
  const { disk, files, mirror } = await unmounted();
  disk.plug();
  remove(files.slice(0, 60));
  await expectHeld(mirror, 'gone');
  const putBack = (file: string) =>
    fs.cpSync(path.join(mirror.current, path.relative(disk.root, file)), file);
  files.slice(0, 59).forEach(putBack);
  await expectHeld(mirror, 'gone');
  putBack(files[59]);
  expect(await mirror.sync()).toMatchObject({ outcome: 'synced' });
});

test('another disk in its place does not lift the hold while one file differs', async () => {
  const { disk, files, mirror } = await unmounted();
  await must('mount', ['-t', 'tmpfs', 'tmpfs', disk.root]);
  try {
    await must('cp', ['-a', `${mirror.current}/.`, disk.root]);
    rewrite(files.slice(0, 1), edit);
    await expectHeld(mirror, 'source-empty');
  } finally {
    await must('umount', ['--lazy', disk.root]);
  }
});
