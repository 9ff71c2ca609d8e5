import crypto from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { keepCopy, put, restoredDifferences, shell } from '../rig/scene.ts';
import type { TestMirror } from '../rig/mirror.ts';
import { freePort } from '../rig/sshd.ts';
import { dice, scatterEdits } from '../rig/trees.ts';

export const [HOUR, DAY] = [3_600_000, 86_400_000];

/** The server's tree as each snapshot should hold it, by id. */
export type Past = Record<string, string>;

export const inside = ({ folder }: TestMirror, ...parts: string[]) =>
  path.join(folder, '.lifeboat', ...parts);
export const ids = async (mirror: TestMirror) => (await mirror.snapshots()).map(({ id }) => id).reverse();
export const named = (problems: { kind: string; path: string }[]) =>
  problems.map(({ kind, path }) => `${kind} ${path}`.trim()).sort();

/** Where history keeps this content. */
export function versionFile(mirror: TestMirror, content: string | Buffer, suffix = '') {
  const hash = crypto.hash('sha256', content);
  return inside(mirror, 'history', hash.slice(0, 2), hash + suffix);
}

export function bytesUnder(folder: string) {
  const files = fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((item) => item.isFile());
  return files.reduce((total, item) => total + fs.statSync(path.join(item.parentPath, item.name)).size, 0);
}

/** Flips bits of one byte, and leaves the size and the date as they were. A negative place counts from the end. */
export function rot(file: string, at = 0, bits = 1) {
  const { mtimeNs } = fs.statSync(file, { bigint: true });
  const data = fs.readFileSync(file);
  data[at < 0 ? data.length + at : at] ^= bits;
  fs.writeFileSync(file, data);
  fs.utimesSync(file, new Date(), Number(mtimeNs) / 1e9);
}

/** Stops the clock until the test ends. The result moves it on. */
export function fakeClock(start: string | number = Date.now()) {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(start) });
  onTestFinished(() => void vi.useRealTimers());
  return (milliseconds: number) => void vi.setSystemTime(Date.now() + milliseconds);
}

export async function syncAndKeep(mirror: TestMirror, past: Past) {
  const { snapshot, outcome } = await mirror.sync();
  expect(outcome).toBe('synced');
  past[snapshot] = keepCopy(mirror);
}

/** Three snapshots, in which files are edited, removed, moved and moved again. */
export async function threeSnapshots(mirror: TestMirror, between: () => unknown = () => undefined) {
  const { tree } = mirror;
  const past: Past = {};
  for (const name of ['plan.txt', 'gone.txt', 'shots/moved.scn', 'shots/still.scn', 'tools/run.sh'])
    put(tree, name, `first ${name}`);
  shell(tree, 'chmod 750 tools/run.sh; chmod 555 tools; mkdir empty; ln -s plan.txt latest');
  await syncAndKeep(mirror, past);
  between();
  put(tree, 'plan.txt', 'the second plan');
  shell(tree, 'rm gone.txt; mv shots/moved.scn empty/');
  await syncAndKeep(mirror, past);
  between();
  put(tree, 'plan.txt', 'the third plan, at last');
  put(tree, 'new.txt', 'new');
  shell(tree, 'mv empty final; chmod 600 shots/still.scn; ln -sfn new.txt latest');
  await syncAndKeep(mirror, past);
  return past;
}

/** Syncs an incompressible file, and then small edits of it. Returns every version, oldest first. */
export async function editedOften(
  mirror: TestMirror,
  edits: number,
  size: number,
  afterEach?: () => unknown,
) {
  const roll = dice('edited often');
  const versions: Buffer[] = [];
  const past: Past = {};
  for (let count = 0; count <= edits; count++) {
    versions.push(count === 0 ? roll.bytes(size) : scatterEdits(versions[count - 1], roll, 3));
    put(mirror.tree, 'big.bin', versions[count]);
    await syncAndKeep(mirror, past);
    await afterEach?.();
  }
  return { versions, past };
}

/** Every snapshot that the mirror lists restores as it was. */
export async function expectRestorable(mirror: TestMirror, past: Past, story = '') {
  for (const id of await ids(mirror))
    expect(await restoredDifferences(mirror, id, past[id]), `${story} ${id}`).toEqual([]);
}

/** The result puts the mirror's folder back as it is now. */
export function rewinder(mirror: TestMirror) {
  const saved = keepCopy(mirror, mirror.folder);
  return () => shell(mirror.at(), `chmod -R u+rwX mirror; rm -rf mirror; cp -a '${saved}' mirror`);
}

/** Empties the server, so that the guard holds. */
export async function holdMirror(mirror: TestMirror) {
  shell(mirror.at(), 'mv tree tree-away; mkdir tree');
  expect((await mirror.sync()).outcome).toBe('held');
}

/** From now on, the server's name leads to a port on which nothing listens. */
export async function loseServer(mirror: TestMirror) {
  const config = put(
    mirror.at(),
    'no-server',
    `Host studio\n  HostName 127.0.0.1\n  Port ${await freePort()}\n`,
  );
  await mirror.configure((settings) => void (settings.sshConfig = config));
}
