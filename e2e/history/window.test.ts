import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { takeWorkingCopy } from '../../electron/engine/restore/working-copy.ts';
import { QUERIES } from '../../electron/service/reader/queries.ts';
import { Reader } from '../../electron/service/reader/reader.ts';
import { put, shell } from '../rig/scene.ts';
import { useSite } from '../rig/mirror.ts';
import { inside, threeSnapshots } from './past.ts';

const { addMirror } = useSite();
const name = 'film';

test('an idle reader ends, leaves nothing open on the disk, and starts again', async () => {
  const mirror = await addMirror();
  put(mirror.tree, 'plan.txt', 'the plan');
  // In a process of its own, so that whatever is open in this one is the reader's.
  await mirror.cli.must('sync');
  const reader = new Reader(mirror.home, path.resolve('dist/node/reader.js'));
  const threads = () => process.report.getReport().workers.length;
  const openInMirror = () =>
    fs
      .readdirSync('/proc/self/fd')
      .map((descriptor) => `/proc/self/fd/${descriptor}`)
      .filter((link) => fs.existsSync(link) && fs.readlinkSync(link).startsWith(mirror.folder));
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());

  const preview = await reader.ask('previewFile', { name, snapshot: 's1', key: 'plan.txt' });
  expect(preview).toMatchObject({ lines: [{ text: 'the plan' }] });
  expect(threads()).toBe(1);
  vi.runOnlyPendingTimers();
  vi.useRealTimers();
  await expect.poll(() => [threads(), openInMirror()], { timeout: 30_000 }).toEqual([0, []]);
  expect(await reader.ask('listSnapshots', { name })).toHaveLength(1);
  expect(openInMirror()).toEqual([]);
});

test('a file that has since been moved is still previewed as it was', async () => {
  const mirror = await addMirror();
  await threeSnapshots(mirror);
  const preview = await QUERIES.previewFile({ name, snapshot: 's1', key: 'shots/moved.scn' }, mirror.home);
  expect(preview).toMatchObject({ lines: [{ text: 'first shots/moved.scn' }] });
});

test('only what is truly in the copy, or among the edits, has a place to show', async () => {
  const mirror = await addMirror();
  await threeSnapshots(mirror);
  put(mirror.at(), 'outside/still.scn', 'not ours');
  fs.mkdirSync(inside(mirror, 'set-aside/batch'), { recursive: true });
  fs.symlinkSync(mirror.at('outside'), inside(mirror, 'set-aside/batch/link'));
  shell(mirror.current, `chmod -R u+w .; rm -r shots; ln -s '${mirror.at('outside')}' shots`);
  const placeOf = async (what, key) => QUERIES.placeOf({ what, name, key }, mirror.home);

  expect(await placeOf('current', 'plan.txt')).toBe(path.join(mirror.current, 'plan.txt'));
  for (const [what, key] of [
    ['current', '../README.txt'],
    ['current', 'shots/still.scn'],
    ['edit', '../state.json'],
    ['edit', 'batch/link/still.scn'],
    ['edit', ''],
  ])
    await expect(placeOf(what, key), key).rejects.toMatchObject({ code: 'not-found' });
});

test('a working copy of a read-only folder is writable, and leaves the one before it alone', async () => {
  const mirror = await addMirror();
  await threeSnapshots(mirror);
  const take = () =>
    takeWorkingCopy(name, { at: 's1', path: 'tools', target: mirror.at('work') }, { home: mirror.home });
  await take();
  fs.writeFileSync(mirror.at('work/tools/run.sh'), 'my work');
  expect(fs.statSync(mirror.at('work/tools')).mode & 0o777).toBe(0o755);
  await take();
  const read = (folder: string) => fs.readFileSync(mirror.at('work', folder, 'run.sh'), 'utf8');
  expect(['tools', 'tools (2)'].map(read)).toEqual(['my work', 'first tools/run.sh']);
});
