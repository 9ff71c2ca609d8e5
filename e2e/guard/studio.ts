import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, vi } from 'vitest';
import { type TestMirror, useSite } from '../rig/mirror.ts';
import { bash, must } from '../rig/process.ts';
import { curves, dice, write } from '../rig/trees.ts';

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;
export const LAST_YEAR = Date.UTC(2024, 0, 1) / 1000;

/** Moves this process's clock forward, until the test ends. */
export function pass(milliseconds: number) {
  const now = Date.now() + milliseconds;
  vi.useFakeTimers({ toFake: ['Date'], now });
}

/** Shots `shot10` and up, which all use the same 12 names. Later shots are older. Returns the files' paths. */
export function shots(tree: string, count = 10, lines = 12) {
  const roll = dice('shots');
  return Array.from({ length: count * 12 }, (_, index) => {
    const name = `shot${10 + Math.floor(index / 12)}/take${10 + (index % 12)}.scn`;
    const file = write(tree, name, curves(roll, lines + roll.below(lines)));
    fs.utimesSync(file, LAST_YEAR - index * 60, LAST_YEAR - index * 60);
    return file;
  });
}

export const remove = (files: string[]) => files.forEach((file) => fs.rmSync(file));

/** `date` is in seconds; by default the file's date moves on by a minute. */
export function rewrite(files: string[], change: (old: Buffer) => Buffer | string, date?: 'kept' | number) {
  for (const file of files) {
    const old = fs.statSync(file).mtimeMs / 1000;
    fs.writeFileSync(file, change(fs.readFileSync(file)));
    const when = date === 'kept' ? old : (date ?? old + 60);
    fs.utimesSync(file, when, when);
  }
}

export const edit = (old: Buffer) => `${old}one more line\n`;
export const scramble = (old: Buffer) => dice(old.toString('hex')).bytes(old.length);
export const shout = (old: Buffer) => old.toString().toUpperCase();

/** Runs a script in the source folder. */
export const onServer = (mirror: TestMirror, script: string) => bash(script, mirror.tree);

export async function expectPasses(mirror: TestMirror) {
  const report = await mirror.sync();
  expect(report.hold?.findings.map(({ message }) => message)).toBeUndefined();
  expect(report.outcome).toBe('synced');
  expect(mirror.differences()).toEqual([]);
  return report;
}

/** Also checks that nothing in `current/` was so much as touched. */
export async function expectHeld(mirror: TestMirror, ...signs: string[]) {
  const listing = async () => (await must('find', [mirror.current, '-printf', '%p %i %C@\n'])).stdout;
  const before = await listing();
  const report = await mirror.sync();
  expect(report).toMatchObject({ outcome: 'held', snapshot: null });
  expect(report.hold.findings.map(({ sign }) => sign)).toEqual(signs);
  expect(await listing()).toBe(before);
  return report.hold;
}

export const pinsOf = async (mirror: TestMirror) =>
  (await mirror.snapshots()).flatMap(({ id, pins, pinnedBytes }) =>
    pins.map((pin) => ({ id, pinnedBytes, ...pin })),
  );

export function useStudio() {
  const { site, addMirror } = useSite();
  afterEach(() => void vi.useRealTimers());

  /** A mirror whose source `fill` has filled, synced once. `backUp` copies it to `../backup`. */
  async function mirrored(transport: 'helper' | 'sftp' = 'helper', fill: (tree: string) => unknown = shots) {
    const mirror = await addMirror({ transport });
    const files = (await fill(mirror.tree)) as string[];
    await expectPasses(mirror);
    const backup = path.join(mirror.at(), 'backup');
    const backUp = () => must('cp', ['-a', mirror.current, backup]).then(() => backup);
    return { mirror, files, backUp };
  }
  return { site, addMirror, mirrored };
}
