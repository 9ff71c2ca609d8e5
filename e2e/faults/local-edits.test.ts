import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { discardEdits } from '../../electron/engine/index.ts';
import { TRANSPORTS, useSite } from '../rig/mirror.ts';
import { differences, write } from '../rig/trees.ts';
import { isJournalling, onceAt, onPhase } from '../rig/operations.ts';
import {
  expectSound,
  keepCopy,
  put,
  read,
  redate,
  restoredDifferences,
  setAside,
  shell,
} from '../rig/scene.ts';

const { addMirror } = useSite();

async function synced(options = {}) {
  const mirror = await addMirror(options);
  for (const name of ['one', 'two', 'shots/a', 'shots/b', 'shots/deep/c'])
    put(mirror.tree, name, `server ${name}`);
  fs.symlinkSync('one', path.join(mirror.tree, 'link'));
  await mirror.sync();
  return mirror;
}

const noticesOf = (report) => report.notices.map(({ kind }) => kind);

describe.each(TRANSPORTS)('over %s', (transport) => {
  test('local edits of every kind are set aside, reported, and kept until discarded', async () => {
    const mirror = await synced({ transport });
    shell(
      mirror.current,
      `printf edited > one; printf added > extra; mkdir mine; printf inner > mine/file; ln -sfn two link
       rm two; mkdir two; printf under > two/file; rm -r shots/deep shots/a; printf flat > shots/deep`,
    );
    const report = await mirror.sync();
    expect(report).toMatchObject({ outcome: 'synced', snapshot: null });
    expect(report.setAside.sort()).toEqual(['extra', 'link', 'mine', 'one', 'shots/deep', 'two']);
    await expectSound(mirror);

    write(mirror.current, 'one', 'edited again');
    await mirror.sync();
    await mirror.configure(({ retention }) => void (retention.maxBytes = 0));
    await mirror.prune();
    expect(setAside(mirror)).toEqual([
      ...['extra: added', 'link: -> two', 'mine/file: inner', 'one: edited', 'one: edited again'],
      ...['shots/deep: flat', 'two/file: under'],
    ]);
    expect(noticesOf(mirror.status())).toEqual(['local-edit']);
    await discardEdits(mirror.home, mirror.name);
    expect([setAside(mirror), noticesOf(mirror.status())]).toEqual([[], []]);
  });

  test('a new date or mode, on either side, is no edit', async () => {
    const mirror = await synced({ transport });
    shell(mirror.current, 'touch one; chmod 000 two shots/b shots/deep');
    redate(path.join(mirror.tree, 'shots/a'));
    put(mirror.tree, 'two', 'a second version');
    expect(await mirror.sync()).toMatchObject({ outcome: 'synced', setAside: [], notices: [] });
    await expectSound(mirror);
  });
});

test('an edit that kept size and date is set aside, never filed as the version that it overwrote', async () => {
  const mirror = await synced();
  shell(mirror.current, `printf 'edited one' > one; touch -r '${mirror.tree}/one' one`);
  put(mirror.tree, 'one', 'a second version');
  expect(noticesOf(await mirror.sync())).toEqual(['version-lost']);
  expect(setAside(mirror)).toEqual(['one: edited one']);
  await expectSound(mirror);
});

test('a file edited here and moved on the server loses no version', async () => {
  const mirror = await synced();
  const before = keepCopy(mirror);
  write(mirror.current, 'one', 'edited');
  shell(mirror.tree, 'mv one shots/one');
  expect(await mirror.sync()).toMatchObject({ setAside: ['one'], notices: [] });
  expect(await restoredDifferences(mirror, 's1', before)).toEqual([]);
  await expectSound(mirror);
});

test('an edit made while a sync runs is set aside too, up to the last instant', async () => {
  const mirror = await synced();
  for (const name of ['one', 'two', 'new']) put(mirror.tree, name, `a second ${name}`);
  const early = onPhase('committing', () => write(mirror.current, 'one', 'early'));
  const late = () => ['two', 'new'].forEach((name) => write(mirror.current, name, 'late'));
  await onceAt(isJournalling, late, () => mirror.sync({}, early));
  expect(setAside(mirror)).toEqual(['new: late', 'one: early', 'two: late']);
  await expectSound(mirror);
});

test.each(['shots', '.'])(
  'a link put in place of the folder %s is set aside, and never followed',
  async (name) => {
    const mirror = await synced();
    const [folder, elsewhere] = [path.join(mirror.current, name), mirror.at('elsewhere')];
    fs.renameSync(folder, elsewhere);
    fs.symlinkSync(elsewhere, folder);
    const untouched = keepCopy(mirror, elsewhere);
    put(mirror.tree, 'shots/a', 'a second version');
    shell(mirror.tree, 'rm shots/deep/c; chmod 600 shots/b');
    expect(noticesOf(await mirror.sync())).toEqual(['version-lost']);
    expect(differences(untouched, elsewhere)).toEqual([]);
    expect(setAside(mirror)).toEqual([`${name === '.' ? 'current' : name}: -> ${elsewhere}`]);
    await expectSound(mirror);
  },
);

test('a link that leads to itself, in place of a folder, stops nothing', async () => {
  const mirror = await synced();
  shell(mirror.current, 'rm -r shots; ln -s shots shots');
  shell(mirror.tree, 'rm shots/deep/c');
  expect((await mirror.sync()).setAside).toEqual(['shots']);
  await expectSound(mirror);
});

test('a current/ folder that was deleted is put back', async () => {
  const mirror = await synced();
  fs.rmSync(mirror.current, { recursive: true });
  expect(mirror.status().verdict).toBe('damaged');
  expect(await mirror.sync()).toMatchObject({ outcome: 'synced', snapshot: null, setAside: [] });
  await expectSound(mirror);
});

test('a version in history shares nothing with a hard link that someone made to it', async () => {
  const mirror = await synced();
  const before = keepCopy(mirror);
  fs.linkSync(path.join(mirror.current, 'one'), mirror.at('borrowed'));
  put(mirror.tree, 'one', 'a second version');
  await mirror.sync();
  fs.writeFileSync(mirror.at('borrowed'), 'scribbled on');
  expect(await restoredDifferences(mirror, 's1', before)).toEqual([]);
});

test('litter is neither an edit nor damage, and keeps no folder from going', async () => {
  const mirror = await synced();
  for (const name of ['.DS_Store', 'shots/Thumbs.db', 'shots/deep/._c'])
    write(mirror.current, name, 'litter');
  expect((await mirror.verify()).problems).toEqual([]);
  shell(mirror.tree, 'rm -r shots/deep');
  expect(await mirror.sync()).toMatchObject({ outcome: 'synced', setAside: [] });
  expect(mirror.differences()).toEqual(['.DS_Store: extra', 'shots/Thumbs.db: extra']);
  expect(mirror.status()).toMatchObject({ verdict: 'fresh', notices: [] });
});

test('an edit stays where it is, and counts as damage, while the server is away', async () => {
  const mirror = await synced();
  write(mirror.current, 'one', 'edited');
  fs.renameSync(mirror.tree, mirror.at('away'));
  await expect(mirror.sync()).rejects.toMatchObject({ code: 'source-missing' });
  expect([read(mirror.current, 'one'), mirror.status().verdict]).toEqual(['edited', 'damaged']);
});

test('edits made between a kill and the recovery are set aside, and the loss of their versions is reported', async () => {
  const mirror = await synced();
  put(mirror.tree, 'one', 'a second version');
  shell(mirror.tree, 'mv two moved');
  const stop = () => {
    throw new Error('stopped');
  };
  const touchesCopy = ({ from }) => from?.startsWith(mirror.current);
  await expect(onceAt(touchesCopy, stop, mirror.sync)).rejects.toThrow('stopped');
  for (const name of ['one', 'two']) write(mirror.current, name, 'edited');
  const report = await mirror.sync();
  expect([report.setAside.sort(), noticesOf(report)]).toEqual([['one', 'two'], ['version-lost']]);
  await expectSound(mirror);
});
