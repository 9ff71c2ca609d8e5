import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { describeStatus } from '../../electron/cli/status.ts';
import { type TestMirror, TRANSPORTS, useSite } from '../rig/mirror.ts';
import { dice, film } from '../rig/trees.ts';
import { expectSound, keepCopy, put, restoredDifferences, shell } from '../rig/scene.ts';

const { site, addMirror } = useSite();

const MB = 1 << 20;
const LARGE = dice('large').bytes(10 * MB);

function stagedBytes({ folder }: TestMirror) {
  const file = path.join(folder, '.lifeboat/staging/new/large');
  return fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0;
}

/** A mirror with one snapshot, whose next sync has a large file to fetch. */
async function withLargeFileDue(options = {}) {
  const mirror = await addMirror(options);
  put(mirror.tree, 'small', 'first');
  await mirror.sync();
  put(mirror.tree, 'large', LARGE);
  return mirror;
}

async function cutAfter(mirror: TestMirror, bytes: number) {
  site().link.after(bytes, site().link.cut);
  await expect(mirror.sync({ patienceMs: 0 })).rejects.toMatchObject({ code: 'connection-lost' });
}

/** Over SFTP, what came after the last receipt is fetched again. */
async function expectResumed(mirror: TestMirror) {
  const staged = stagedBytes(mirror);
  expect(staged).toBeGreaterThan(3 * MB);
  const { wireBytes, transport } = await mirror.sync();
  expect(wireBytes).toBeLessThan(LARGE.length - staged + (transport === 'sftp' ? 1.3 : 0.1) * MB);
  await expectSound(mirror);
  expect(fs.readdirSync(path.join(mirror.folder, '.lifeboat/staging'), { recursive: true })).toEqual(['new']);
}

describe.each(TRANSPORTS)('over %s', (transport) => {
  test('a cut link changes nothing, and the next sync carries on in mid-file', async () => {
    const mirror = await withLargeFileDue({ transport });
    const { mirroredAt } = mirror.status();
    await cutAfter(mirror, 7 * MB);
    expect(mirror.differences()).toEqual(['large: missing']);
    expect(mirror.status()).toMatchObject({ mirroredAt, lastSync: { error: { code: 'connection-lost' } } });
    await expectResumed(mirror);
  });

  test('after SIGKILL in mid-file, the lock is free and the next sync carries on from there', async () => {
    const mirror = await withLargeFileDue({ transport });
    const { child, done } = mirror.cli.start('sync', 'film');
    site().link.after(8 * MB, () => child.kill('SIGKILL'));
    expect((await done).code).toBe(null);
    await expectResumed(mirror);
  });

  test('whole files that were staged are not fetched again', async () => {
    const mirror = await addMirror({ transport });
    for (let index = 0; index < 10; index++)
      put(mirror.tree, `part-${index}`, LARGE.subarray(index * MB, (index + 1) * MB));
    await cutAfter(mirror, 8 * MB);
    expect((await mirror.sync()).wireBytes).toBeLessThan(5 * MB);
    await expectSound(mirror);
  });

  test.each(['rotted here', 'changed on the server'])(
    'a half-fetched file that has since %s is not trusted',
    async (how) => {
      const mirror = await withLargeFileDue({ transport });
      await cutAfter(mirror, 5 * MB);
      if (how === 'rotted here')
        fs.writeFileSync(path.join(mirror.folder, '.lifeboat/staging/new/large'), 'rot', { flag: 'r+' });
      else put(mirror.tree, 'large', Buffer.concat([Buffer.from('new'), LARGE.subarray(3)]));
      await mirror.sync();
      await expectSound(mirror);
    },
  );
});

test('Ctrl-C ends a sync in good order, and the next one carries on', async () => {
  const mirror = await withLargeFileDue();
  const { child, done } = mirror.cli.start('sync', 'film');
  site().link.after(6 * MB, () => child.kill('SIGINT'));
  expect(await done).toMatchObject({ code: 1, stderr: expect.stringMatching(/^(Stopped|Cancelled).*\n$/) });
  expect(describeStatus(mirror.status()).join('\n')).toMatch(/The last sync, at .*, was stopped early/);
  await expectResumed(mirror);
});

test('after SIGKILL in mid-commit, the mirror rolls forward with no network', async () => {
  const mirror = await addMirror();
  film(mirror.tree, dice(1), 100);
  await mirror.sync();
  const oldTree = keepCopy(mirror);
  shell(mirror.tree, 'for file in seq0/shot0/*/*; do echo more >> $file; done; mv seq0/shot0/fx fx');
  // The process kills itself, so that the instant is the same on any machine.
  const saboteur = put(
    mirror.at(),
    'saboteur.cjs',
    `const fs = require('fs'), { renameSync } = fs;
     let count = 0;
     fs.renameSync = (from, to) => {
       if (/\\/current\\//.test(from + to) && ++count === 40) process.kill(process.pid, 'SIGKILL');
       renameSync(from, to);
     };`,
  );
  mirror.cli.options.env.NODE_OPTIONS = `--require ${saboteur}`;
  expect((await mirror.cli.run('sync', 'film')).code).toBe(null);
  expect(mirror.status().verdict).toBe('incomplete');
  expect(await restoredDifferences(mirror, 's1', oldTree)).toEqual([]);

  // Recovery is killed three times as well.
  site().link.reset();
  const codes = [];
  while (codes.at(-1) !== 0 && codes.length < 6) codes.push((await mirror.cli.run('verify', 'film')).code);
  expect(codes).toEqual([null, null, null, 0]);
  expect(site().link.total()).toBe(0);
  expect(mirror.differences()).toEqual([]);
  expect(await restoredDifferences(mirror, 's1', oldTree)).toEqual([]);
});
