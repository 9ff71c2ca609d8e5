import { beforeAll, expect, test } from 'vitest';
import { listChanges, listVersions } from '../../electron/engine/index.ts';
import { type TestMirror, useSite } from '../rig/mirror.ts';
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
