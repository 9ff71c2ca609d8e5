import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { differences } from './rig/differences.ts';
import { lifeboatAt } from './rig/lifeboat.ts';
import { start } from './rig/process.ts';

let folder: string;
const at = (...parts: string[]) => path.join(folder, ...parts);

beforeEach(() => {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), 'demo-'));
  for (const name of ['no-programs', 'temporary', 'person']) fs.mkdirSync(at(name));
  return () => fs.rmSync(folder, { recursive: true });
});

/** On a machine with no ssh, no Python, nor any other program. */
function demo(...args: string[]) {
  const env = {
    PATH: at('no-programs'),
    TMPDIR: at('temporary'),
    HOME: at('person'),
    LIFEBOAT_HOME: at('person', 'lifeboat'),
  };
  const running = start(process.execPath, [lifeboatAt({ at }).entry, 'demo', ...args], { env });
  onTestFinished(() => void running.child.kill('SIGKILL'));
  return running;
}

const leftBehind = () => [...fs.readdirSync(at('temporary')), ...fs.readdirSync(at('person'))];

test('the demo tells its story, and leaves nothing behind', async () => {
  const { code, stdout, stderr } = await demo().done;
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toMatch(/read back \d+ files .*no problems/);
  expect(stdout).toMatch(/\d kB on the wire: \d\.\d% of the tree's \d\.\d MB/);
  expect(leftBehind()).toEqual([]);
});

test("a kept demo holds an exact copy, and the day's work cost a small share of the tree", async () => {
  const { code, stdout } = await demo('--keep', at('kept 100%'), '--json').done;
  expect(code).toBe(0);
  const { firstSync, workday, secondSync, verify, mirror } = JSON.parse(stdout);

  expect(differences(at('kept 100%', 'studio/served/film'), path.join(mirror, 'current'))).toEqual([]);
  expect(firstSync.changes.added).toBeGreaterThan(300);
  expect(secondSync.changes).toMatchObject({ changed: workday.edited, removed: workday.removed });
  expect(secondSync.files).toBe(firstSync.files + workday.added - workday.removed);
  expect(secondSync.wireBytes).toBeLessThan(secondSync.bytes / 10);
  expect(verify.problems).toEqual([]);
  expect(leftBehind()).toEqual([]);
});

test('Ctrl-C ends the demo and cleans up', async () => {
  const running = demo();
  await running.printed(/The first copy/);
  const hasMirror = () =>
    fs.readdirSync(at('temporary')).some((name) => fs.existsSync(at('temporary', name, 'mirror')));
  await expect.poll(hasMirror, { timeout: 60_000 }).toBe(true);
  running.child.kill('SIGINT');

  const { code, stdout, stderr } = await running.done;
  expect(code).toBe(1);
  expect(stdout).not.toContain('Catching up');
  expect(stderr.trim().split('\n')).toHaveLength(1);
  expect(leftBehind()).toEqual([]);
});

test.each([
  ['person', 'folder-not-empty'],
  ['person/letter.txt', 'folder-unusable'],
])('--keep %s is refused, untouched', async (name, expected) => {
  fs.writeFileSync(at('person/letter.txt'), 'mine');
  const { code, stdout } = await demo('--keep', at(name), '--json').done;
  expect([code, JSON.parse(stdout).error.code]).toEqual([1, expected]);
  expect(leftBehind()).toEqual(['letter.txt']);
});
