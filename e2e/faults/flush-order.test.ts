// A power cut may lose whatever was not flushed. This keeps the list of that, and reads it at each point of no return.
import path from 'node:path';
import { expect, test } from 'vitest';
import { type TestMirror, useSite } from '../rig/mirror.ts';
import { type Operation, watchingDisk } from '../rig/operations.ts';
import { busyDay, put } from '../rig/scene.ts';

const { addMirror } = useSite();

const within = (folder: string, file: string) => file === folder || file.startsWith(`${folder}/`);
/** Stands for the journal's entry in its folder. */
const JOURNAL_NAME = 'the name of the journal';
const KEPT = ['current', '.lifeboat/history', '.lifeboat/set-aside'];

/** Names each point of no return that a sync passes, with what was unflushed then and should not have been. */
async function pointsOfNoReturn(mirror: TestMirror) {
  let unflushed = new Set<string>();
  const links = new Set<string>();
  const points = new Map<string, string[]>();
  function reach(point: string, folders: string[], exactly: string[] = []) {
    const matters = (file: string) =>
      exactly.includes(file) || folders.some((folder) => within(folder, file));
    if (!points.has(point)) points.set(point, [...unflushed].filter(matters));
  }

  function check(name: string, file: string, from?: string) {
    if (from === '.lifeboat/journal.new')
      reach(
        'journal',
        ['.lifeboat/staging/new', '.lifeboat/staging/record', from, ...KEPT],
        ['.lifeboat/staging'],
      );
    else if ([file, from].some((touched) => touched && within('current', touched)))
      reach('first change to current/', [], [JOURNAL_NAME]);
    if (from === '.lifeboat/journal') reach('end of clearing', [...KEPT, '.lifeboat/staging/new']);
    if (from?.startsWith('.lifeboat/staging/new/') && within('current', file))
      reach('first placing', [], [JOURNAL_NAME]);
    if (from === '.lifeboat/staging/record') reach('snapshot', KEPT);
    if (name === 'unlink' && file === '.lifeboat/journal.cleared')
      reach('end of journal', ['.lifeboat/records']);
    if (file === '.lifeboat/state.json' && points.has('end of journal')) reach('new age', [...KEPT, from]);
  }

  function note(operation: Operation) {
    const { name } = operation;
    const file = path.relative(mirror.folder, operation.path);
    const from = name === 'rename' ? path.relative(mirror.folder, operation.from) : undefined;
    check(name, file, from);
    if (from?.startsWith('.lifeboat/journal')) unflushed.add(JOURNAL_NAME);
    if (name.startsWith('fsync') && file === '.lifeboat') unflushed.delete(JOURNAL_NAME);
    if (name === 'symlink') links.add(file);
    if (name.startsWith('fsync') || name === 'unlink' || name === 'rmdir') unflushed.delete(file);
    // A link cannot be opened, so it is flushed with its folder. A folder is unlocked only for the moment.
    if (['create', 'write', 'truncate', 'setTime'].includes(name) && !links.has(file)) unflushed.add(file);
    if (['create', 'mkdir', 'symlink', 'rename', 'unlink', 'rmdir'].includes(name))
      unflushed.add(path.dirname(file));
    if (!from) return;
    unflushed = new Set(
      [...unflushed].map((old) => (within(from, old) ? file + old.slice(from.length) : old)),
    );
    unflushed.add(path.dirname(from));
  }

  await watchingDisk(note, () => mirror.sync());
  return Object.fromEntries(points);
}

const CLEAN = {
  journal: [],
  'first change to current/': [],
  'first placing': [],
  snapshot: [],
  'end of journal': [],
  'new age': [],
};

test('nothing is journalled, published or called fresh before its data is flushed', async () => {
  const mirror = await addMirror();
  await busyDay(mirror);
  expect(await pointsOfNoReturn(mirror)).toEqual({ ...CLEAN, 'end of clearing': [] });
});

test('a first copy is flushed in the same order', async () => {
  const mirror = await addMirror();
  for (const name of ['top', 'a/b/deep', 'a/beside']) put(mirror.tree, name, name);
  expect(await pointsOfNoReturn(mirror)).toEqual(CLEAN);
});
