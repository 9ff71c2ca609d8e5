import fs from 'node:fs';
import { expect, test } from 'vitest';
import { sha256 } from '../../electron/engine/hash.ts';
import { LocalRemote } from '../../electron/engine/remote/local/remote.ts';
import { draftOf } from '../../electron/engine/target/draft.ts';
import { LocalTarget } from '../../electron/engine/target/local/target.ts';
import { Patterns } from '../../electron/engine/tree/patterns.ts';
import { Drafts } from '../../electron/engine/tree/trees.ts';
import { useSite } from '../rig/mirror.ts';
import { watchingDisk } from '../rig/operations.ts';
import { bash } from '../rig/process.ts';
import { apply, attributes, DONE, file, folder, newMeter, scan, staged } from './changes.ts';

const { site } = useSite();
const stage = (script?: string) => staged(site(), 'local', script);

test('a scan tells dates to the nanosecond, link groups, and what it left out', async () => {
  const { root, target } = await stage(
    'mkdir skipped locked blind; touch a c blind/x a-long-name; ln a b; ln -s a link; mkfifo pipe',
  );
  await bash('touch -d @1600000000.123456789 a; chmod 0 locked; chmod 444 blind', root);
  const { found, unread, specials } = await scan(target.remote, {
    excludes: new Patterns(['skipped/']),
    maxPathBytes: 8,
  });
  expect(Object.keys(found)).toEqual(['', 'a', 'b', 'blind', 'c', 'link', 'locked']);
  expect([found.a.entry.mtime, found.link.entry.target, specials]).toEqual([
    1600000000_123456789n,
    'a',
    ['pipe'],
  ]);
  expect([found.a.entry.linkGroup > 0, found.b.entry.linkGroup, found.c.entry.linkGroup]).toEqual([
    true,
    found.a.entry.linkGroup,
    0,
  ]);
  expect(unread.map(({ path, cause }) => `${path} ${cause}`)).toEqual([
    'a-long-name too-deep',
    'blind unreadable',
    'locked unreadable',
  ]);
});

test('a scan takes no hash from a known tree, however alike its files look', async () => {
  const { target, found } = await stage('echo one > a');
  const trees = new Drafts();
  const known = { ...found[''].entry, tree: trees.write([{ ...found.a.entry, hash: sha256('another') }]) };
  const { root } = await target.remote.scan({ trees, known, excludes: new Patterns([]), maxPathBytes: 3000 });
  expect(trees.read(root.tree)).toMatchObject([{ name: 'a', hash: undefined }]);
});

test('an edit that puts size and date back is neither read as the scanned file nor overwritten', async () => {
  const { root, target, found, apply, read } = await stage('echo one | tee a gone > same');
  await bash('echo two > a; touch -r same a; rm gone', root);
  const { remote } = target;
  expect(await remote.hash([found.a, found.gone, found.same])).toEqual([
    'changed',
    'vanished',
    { hash: sha256('one\n') },
  ]);
  expect(await apply(file('a', 'ours', { replaces: found.a }))).toMatchObject([
    { done: false, cause: 'changed' },
  ]);
  const [entry, gone] = await remote.refresh([found.a, found.gone]);
  expect([await remote.hash([{ ...found.a, entry }]), gone, read('a')]).toEqual([
    [{ hash: sha256('two\n') }],
    'vanished',
    'two\n',
  ]);
});

test('a folder to read must exist, and be a folder', async () => {
  const { root } = await stage('touch file');
  const scanOf = async (name) => scan(new LocalRemote(`${root}/${name}`, await newMeter()));
  await expect(scanOf('missing')).rejects.toMatchObject({ code: 'not-found' });
  await expect(scanOf('file')).rejects.toMatchObject({ code: 'folder-unusable' });
});

test('a target above the mirror never reaches into it', async () => {
  const { root, list, mode } = await stage('mkdir -p mirror/current');
  const target = new LocalTarget(root, await newMeter(), `${root}/mirror`);
  const { found } = await scan(target.remote);
  expect(Object.keys(found)).toEqual(['', 'mirror']);
  const changes = [
    file('mirror/current/a', 'a'),
    file('mirror/b', 'b'),
    attributes(found.mirror, { mode: 0o777 }),
    folder('mirror'),
  ];
  expect(await apply(target, changes)).toMatchObject(changes.map(() => ({ done: false, cause: 'refused' })));
  expect([list('mirror'), list('mirror/current'), mode('mirror')]).toEqual([['current'], [], 0o755]);
});

test('a draft is flushed before it takes its name, and its folder after', async () => {
  const { root, apply, found } = await stage('echo old > a');
  const steps = [];
  const changes = [file('a', 'new', { replaces: found.a }), file('b', 'new', { mode: 0 })];
  const note = ({ name, path }) => steps.push(`${name} ${path.slice(root.length)}`);
  expect(await watchingDisk(note, () => apply(...changes))).toEqual([DONE, DONE]);
  for (const name of ['a', 'b']) {
    const wanted = [`fsyncInPool /${draftOf(name)}`, `rename /${name}`, 'fsyncInPool '];
    expect(steps.filter((step) => wanted.includes(step))).toEqual(wanted);
  }
  expect(fs.readdirSync(root)).toEqual(['a', 'b']);
});
