import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { adviceOn, NEEDS_THE_APP } from '../electron/cli/advice.ts';
import { commandLineJobs, withBeacon } from '../electron/service/jobs/beacons.ts';
import { lifeboatAt } from './rig/lifeboat.ts';
import { useSite } from './rig/mirror.ts';
import { must } from './rig/process.ts';
import { dice, write } from './rig/trees.ts';

const HOUR_MS = 3_600_000;
const { site, addMirror } = useSite();

afterEach(() => vi.useRealTimers());

async function synced() {
  const mirror = await addMirror();
  write(mirror.tree, 'a.txt', 'hello');
  await mirror.sync();
  return mirror;
}

function moveClock(milliseconds: number) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + milliseconds });
}

test('a synced mirror is fresh, and status exits 0', async () => {
  const { cli } = await synced();
  const { code, body } = await cli.json('status');
  expect(code).toBe(0);
  expect(body.mirrors).toMatchObject([
    { name: 'film', verdict: 'fresh', ageSeconds: expect.any(Number), files: 1, bytes: 5 },
  ]);
});

test('the SSH library is loaded by a sync, and not by status', async () => {
  const { cli } = await synced();
  const env = { ...cli.options.env, NODE_DEBUG: 'module' };
  const loadsSsh2 = async (command: string) =>
    (await must(process.execPath, [cli.entry, command], { env })).stderr.includes('ssh2');
  expect([await loadsSsh2('sync'), await loadsSsh2('status')]).toEqual([true, false]);
});

test('a mirror goes stale by itself, and a failed sync does not make it younger', async () => {
  const mirror = await synced();
  moveClock(47 * HOUR_MS);
  expect(mirror.status().verdict).toBe('fresh');
  moveClock(2 * HOUR_MS);
  fs.renameSync(mirror.tree, mirror.at('elsewhere'));
  await expect(mirror.sync()).rejects.toMatchObject({ code: 'source-missing' });
  const { verdict, ageSeconds, lastSync } = mirror.status();
  expect({ verdict, lastSync }).toMatchObject({ verdict: 'stale', lastSync: { outcome: 'failed' } });
  expect(ageSeconds).toBeGreaterThanOrEqual(49 * 3600);
});

test('status says what to type next, or that it is already running', async () => {
  const mirror = await synced();
  const advice = () => adviceOn(mirror.status());
  expect(advice()).toEqual([]);
  moveClock(49 * HOUR_MS);
  expect(advice()).toEqual(['To bring it up to date: lifeboat sync film', NEEDS_THE_APP]);
  vi.useRealTimers();
  write(mirror.current, 'a.txt', 'edited here');
  await mirror.verify();
  expect(advice()).toEqual(['To mend the copy: lifeboat verify film --repair']);

  const { stdout } = await withBeacon('film', 'verify', { home: mirror.home }, async () => {
    await vi.waitFor(() => expect(commandLineJobs(mirror.home)).toHaveLength(1), { timeout: 60_000 });
    return mirror.cli.run('status');
  });
  expect(stdout).toContain('A verify is running.');
  expect(stdout).not.toContain('--repair');
});

test('a clock set back never makes a mirror look fresh', async () => {
  const mirror = await synced();
  moveClock(-HOUR_MS);
  expect(mirror.status()).toMatchObject({ verdict: 'stale', ageSeconds: null });
});

test('a copy that goes unread for ten days says so, until it is verified', async () => {
  const mirror = await synced();
  moveClock(9 * 24 * HOUR_MS);
  expect(mirror.status().notices).toEqual([]);
  vi.setSystemTime(Date.now() + 25 * HOUR_MS);
  await mirror.sync();
  expect(mirror.status()).toMatchObject({ verdict: 'fresh', notices: [{ kind: 'verify-overdue' }] });
  await mirror.verify();
  expect(mirror.status().notices).toEqual([]);
});

test('an emptied current/ shows without a verify', async () => {
  const mirror = await synced();
  write(mirror.tree, 'b.txt', 'more');
  await mirror.sync();
  fs.rmSync(`${mirror.current}/b.txt`);
  fs.renameSync(`${mirror.current}/a.txt`, `${mirror.current}/.DS_Store`);
  expect(mirror.status().verdict).toBe('damaged');
  fs.rmSync(mirror.current, { recursive: true });
  expect(mirror.status().verdict).toBe('damaged');
});

test('a folder carried to another machine opens under its name, and carries on with no new copy', async () => {
  const mirror = await addMirror();
  write(mirror.tree, 'large.bin', dice(1).bytes(1 << 20));
  await mirror.sync();
  await must('cp', ['-a', mirror.folder, mirror.at('carried')]);
  const other = lifeboatAt(mirror, 'other-home');
  await other.must('open', mirror.at('carried'), '--ssh-config', site().sshConfig);
  const { code, body } = await other.json('sync', 'film');
  expect({ code, ...body.mirrors[0] }).toMatchObject({ code: 0, snapshot: null, files: 1, setAside: [] });
  expect(body.mirrors[0].wireBytes).toBeLessThan(20_000);
});

test('a mirror of a newer format is refused, untouched', async () => {
  const mirror = await synced();
  const identity = path.join(mirror.folder, '.lifeboat/mirror.json');
  fs.writeFileSync(identity, JSON.stringify({ format: 2 }));
  const listing = async () => (await must('find', [mirror.folder, '-printf', '%p %s %C@\n'])).stdout;
  const before = await listing();
  for (const args of [
    ['sync', 'film'],
    ['verify', 'film', '--repair'],
    ['open', mirror.folder],
  ]) {
    expect(await mirror.cli.json(...args)).toMatchObject({
      code: 1,
      body: { error: { code: 'newer-format' } },
    });
  }
  expect(mirror.status().verdict).toBe('unavailable');
  expect(await listing()).toBe(before);
});

test('open refuses a folder that is no mirror', async () => {
  const mirror = await synced();
  expect(await mirror.cli.json('open', mirror.current)).toMatchObject({
    code: 1,
    body: { error: { code: 'not-a-mirror' } },
  });
});
