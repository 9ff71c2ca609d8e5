import fs from 'node:fs';
import { expect, test } from 'vitest';
import { useSite } from '../rig/mirror.ts';
import { isJournalling, onceAt, watchingDisk } from '../rig/operations.ts';
import { expectSound, keepCopy, put, restoredDifferences, setAside, shell } from '../rig/scene.ts';

const { addMirror } = useSite();

async function mirrorOfShots() {
  const mirror = await addMirror();
  for (const shot of ['a', 'b', 'c'])
    for (let take = 0; take < 20; take++) put(mirror.tree, `film/${shot}/take${take}`, `${shot} ${take}`);
  shell(mirror.tree, 'ln -s take0 film/a/best; mkdir film/a/empty; chmod 555 film/b');
  await mirror.sync();
  return mirror;
}

test('a renamed folder moves as one, and the snapshot before it can still be restored', async () => {
  const mirror = await mirrorOfShots();
  const before = await keepCopy(mirror);
  shell(mirror.tree, 'mkdir reel; mv film reel/one');
  const renamed: string[] = [];
  const report = await watchingDisk(
    ({ name, path }) => void (name === 'rename' && renamed.push(path)),
    () => mirror.sync(),
  );
  expect(report.changes).toEqual({ added: 0, changed: 0, removed: 0, moved: 60 });
  expect(renamed.length).toBeGreaterThan(0);
  expect(renamed.filter((path) => path.includes('take'))).toEqual([]);
  await expectSound(mirror);
  expect(await restoredDifferences(mirror, 's1', before)).toEqual([]);
});

test('what was edited or lost here is not carried along with its folder', async () => {
  const mirror = await mirrorOfShots();
  put(mirror.current, 'film/a/take1', 'edited at home');
  put(mirror.current, 'film/a/notes', 'mine');
  fs.rmSync(`${mirror.current}/film/c/take2`);
  shell(mirror.tree, 'mv film reel');
  const report = await mirror.sync();
  expect(report.outcome).toBe('synced');
  expect(report.setAside.sort()).toEqual(['film/a/notes', 'film/a/take1']);
  await expectSound(mirror);
});

test('a folder that is made again at the old name, while a commit lies cut short, is set aside', async () => {
  const mirror = await mirrorOfShots();
  shell(mirror.tree, 'mv film reel');
  const cutShort = onceAt(
    ({ name, from }) => name === 'rename' && from.endsWith('/journal'),
    () => {
      throw new Error('killed');
    },
    () => mirror.sync(),
  );
  await expect(cutShort).rejects.toThrow('killed');
  put(mirror.current, 'film/autosave', 'mine');
  await mirror.sync();
  expect(setAside(mirror)).toEqual(['film/autosave: mine']);
  await expectSound(mirror);
});

test('a folder with a read-only part joins one that was made at its new name meanwhile', async () => {
  const mirror = await mirrorOfShots();
  shell(mirror.tree, 'mv film reel');
  await onceAt(
    isJournalling,
    () => put(mirror.current, 'reel/notes', 'mine'),
    () => mirror.sync(),
  );
  await mirror.sync();
  expect(setAside(mirror)).toEqual(['reel/notes: mine']);
  await expectSound(mirror);
});

test('a folder with a read-only part is mended when the journal that was moving it has rotted', async () => {
  const mirror = await mirrorOfShots();
  shell(mirror.tree, 'mv film reel');
  const cutShort = onceAt(
    ({ name, from }) => name === 'rename' && from.endsWith('/journal'),
    () => {
      fs.writeFileSync(`${mirror.folder}/.lifeboat/journal`, 'rot');
      throw new Error('killed');
    },
    () => mirror.sync(),
  );
  await expect(cutShort).rejects.toThrow('killed');
  await mirror.sync();
  await expectSound(mirror);
});
