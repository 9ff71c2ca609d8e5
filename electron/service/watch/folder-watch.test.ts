import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { FolderWatch } from './folder-watch.ts';

const PATIENTLY = { timeout: 30_000 };

/** As the kernel counts them. */
function systemWatches() {
  const read = (name) =>
    fs.existsSync(`/proc/self/fdinfo/${name}`) ? fs.readFileSync(`/proc/self/fdinfo/${name}`, 'utf8') : '';
  return fs.readdirSync('/proc/self/fdinfo').flatMap((name) => read(name).match(/^inotify/gm) ?? []).length;
}

async function watchTree(budget: number) {
  const top = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'watch-')));
  for (let folder = 0; folder < 20; folder++) {
    fs.mkdirSync(`${top}/${folder}`);
    for (let file = 0; file < 10; file++) fs.writeFileSync(`${top}/${folder}/${file}`, '');
  }
  fs.symlinkSync('0', `${top}/link`);
  const touched = new Set<string>();
  const watch = new FolderWatch(top, budget, (folder) => touched.add(folder));
  onTestFinished(() => watch.close().then(() => fs.rmSync(top, { recursive: true })));
  await expect.poll(() => watch.coverage(), PATIENTLY).toBeDefined();
  return { top, touched, watch };
}

test.runIf(process.platform === 'linux').each([
  [100, { folders: 21, complete: true }],
  [8, { folders: 8, complete: false }],
])('with a budget of %i it watches folders alone, and gives them back', async (budget, coverage) => {
  const { watch } = await watchTree(budget);
  expect(watch.coverage()).toEqual(coverage);
  expect(systemWatches()).toBe(coverage.folders);
  await watch.close();
  expect(systemWatches()).toBe(0);
});

test('it names the folder of a file that is written, but not of litter', async () => {
  const { top, touched } = await watchTree(100);
  fs.writeFileSync(`${top}/1/.DS_Store`, '');
  fs.appendFileSync(`${top}/2/3`, 'more');
  await expect.poll(() => [...touched], PATIENTLY).toEqual(['2']);
});
