import { beforeAll, expect, test } from 'vitest';
import { discardEdits, listChanges, listVersions } from '../../electron/engine/index.ts';
import { findFiles } from '../../electron/engine/history/find.ts';
import { type TestMirror, useSite } from '../rig/mirror.ts';
import { put, setAside } from '../rig/scene.ts';
import { threeSnapshots } from './past.ts';

const { addMirror } = useSite();
let mirror: TestMirror;
beforeAll(async () => void (await threeSnapshots((mirror = await addMirror()))));

test('history lists the snapshots, newest first, with what each changed', async () => {
  const { code, body } = await mirror.cli.json('history', 'film');
  expect(code).toBe(0);
  expect(body.snapshots).toMatchObject([
    { id: 's3', files: 5, changes: { added: 1, changed: 3, removed: 0, moved: 1 } },
    { id: 's2', files: 4, changes: { added: 0, changed: 1, removed: 1, moved: 1 } },
    { id: 's1', files: 5, changes: { added: 6, changed: 0, removed: 0, moved: 0 } },
  ]);
  for (const { takenAt } of body.snapshots) expect(new Date(takenAt).toISOString()).toBe(takenAt);
});

test('history names the paths that one snapshot changed', async () => {
  const { stdout } = await mirror.cli.must('history', 'film', '--at', 's2');
  expect(stdout.trim().split('\n')).toEqual([
    'added    empty/moved.scn',
    'removed  gone.txt',
    'changed  plan.txt',
    'removed  shots/moved.scn',
  ]);
});

test('history lists the versions of one path, and when it was deleted', async () => {
  const { stdout } = await mirror.cli.must('history', 'film', '--path', 'plan.txt');
  expect(stdout).toMatch(/^s3 .* file, 23 B, .*\ns2 .* file, 15 B, .*\ns1 .* file, 14 B, .*\n$/);
  expect(await listVersions(mirror.home, 'film', './gone.txt')).toMatchObject([
    { snapshot: 's2', kind: 'deleted' },
    { snapshot: 's1', kind: 'file' },
  ]);
  expect(await listVersions(mirror.home, 'film', '/tools//run.sh')).toMatchObject([{ snapshot: 's1' }]);
});

test('files lists a folder of any snapshot, and finds a deleted file by a part of its name', async () => {
  const { stdout } = await mirror.cli.must('files', 'film', '--at', 's1', '--search', 'GONE');
  expect(stdout).toMatch(/^Snapshot s1, of .*:\n +14 B {2}gone.txt\n$/);
  const paths = async (wanted) =>
    (await findFiles(mirror.home, 'film', wanted)).files.map(({ path }) => path);
  expect(await paths({})).toEqual(['final', 'shots', 'tools', 'latest', 'new.txt', 'plan.txt']);
  expect(await paths({ path: './shots/', at: 's1' })).toEqual(['shots/moved.scn', 'shots/still.scn']);
  expect(await paths({ path: 'final', search: 'scn' })).toEqual(['final/moved.scn']);
  expect(await paths({ path: 'plan.txt' })).toEqual(['plan.txt']);
  await expect(paths({ path: 'gone.txt' })).rejects.toMatchObject({ code: 'not-found' });
});

test('the edits of one path can be discarded, and the rest are kept', async () => {
  const edited = await addMirror();
  put(edited.tree, 'plan', 'theirs');
  await edited.sync();
  for (const name of ['plan', 'plans/a', 'plans/b']) put(edited.current, name, 'my own');
  await edited.sync();
  for (const typo of ['pla', '', '.'])
    await expect(discardEdits(edited.home, 'film', typo)).rejects.toMatchObject({ code: 'not-found' });
  await edited.cli.must('edits', 'film', '--path', 'plan', '--discard');
  expect(setAside(edited)).toEqual(['plans/a: my own', 'plans/b: my own']);
  await discardEdits(edited.home, 'film', './plans/');
  expect([setAside(edited), edited.status().notices]).toEqual([[], []]);
});

test('a path or a snapshot that was never there is not found', async () => {
  for (const path of ['never.txt', '../plan.txt', 'plan.txt/inner'])
    await expect(listVersions(mirror.home, 'film', path)).rejects.toMatchObject({ code: 'not-found' });
  await expect(listChanges(mirror.home, 'film', 's9')).rejects.toMatchObject({ code: 'not-found' });
});

test('a mirror that was never synced has an empty history, and prunes and verifies cleanly', async () => {
  const empty = await addMirror();
  expect(await empty.snapshots()).toEqual([]);
  await expect(empty.restore(empty.at('out'))).rejects.toThrow(/no snapshot yet/);
  expect(await empty.prune()).toMatchObject({ refused: null, dropped: [] });
  expect((await empty.verify({ repair: true })).problems).toEqual([]);
  expect(empty.status().verdict).toBe('never-synced');
});
