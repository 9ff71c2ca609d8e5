import fs from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { HelperRemote } from '../../electron/engine/remote/helper/remote.ts';
import { SftpRemote } from '../../electron/engine/remote/sftp/remote.ts';
import { TRANSPORTS, useSite } from '../rig/mirror.ts';
import { dice } from '../rig/trees.ts';
import { onceAt, onPhase } from '../rig/operations.ts';
import { expectSound, put, read, redate, shell } from '../rig/scene.ts';

const { addMirror } = useSite();

afterEach(() => void vi.restoreAllMocks());

async function synced(transport: 'helper' | 'sftp') {
  const mirror = await addMirror({ transport });
  for (const name of ['one', 'two', 'shots/a', 'shots/deep/b']) put(mirror.tree, name, `first ${name}`);
  await mirror.sync();
  return mirror;
}

describe.each(TRANSPORTS)('over %s', (transport) => {
  test('a file that is rewritten in mid-read is read again, and never stored torn', async () => {
    const mirror = await addMirror({ transport });
    // Larger than all the buffers on the way, so that its end has not been read when its start arrives.
    const file = put(mirror.tree, 'large', dice(1).bytes(8 << 20));
    const rewrite = () => {
      fs.writeFileSync(file, dice(2).bytes(8 << 20), { flag: 'r+' });
      redate(file);
    };
    await onceAt(({ name, path }) => name === 'write' && path.endsWith('/large'), rewrite, mirror.sync);
    await expectSound(mirror);
  });

  test('a file that never holds still keeps its old copy, and the run is incomplete', async () => {
    const mirror = await synced(transport);
    const { mirroredAt } = mirror.status();
    const scribble = () => put(mirror.tree, 'one', `${read(mirror.tree, 'one')} and more`);
    scribble();
    put(mirror.tree, 'two', 'a second version');
    const { prototype } = transport === 'helper' ? HelperRemote : SftpRemote;
    const original = prototype.read;
    vi.spyOn(prototype, 'read').mockImplementation(function (...args) {
      scribble();
      return original.apply(this, args);
    });
    const unread = [{ path: 'one', cause: 'changing' }];
    expect(await mirror.sync()).toMatchObject({ outcome: 'incomplete', unread });
    expect(['one', 'two'].map((name) => read(mirror.current, name))).toEqual([
      'first one',
      'a second version',
    ]);
    expect(mirror.status()).toMatchObject({ verdict: 'incomplete', mirroredAt });

    vi.restoreAllMocks();
    await mirror.sync();
    await expectSound(mirror);
  });

  test('a file or folder that vanishes after the scan is no error', async () => {
    const mirror = await synced(transport);
    for (const name of ['one', 'brief', 'temporary/file', 'turns', 'stays'])
      put(mirror.tree, name, `next ${name}`);
    const vanish = onPhase('copying', () =>
      shell(mirror.tree, 'rm -r one brief temporary turns; mkdir turns'),
    );
    expect(await mirror.sync({}, vanish)).toMatchObject({ outcome: 'synced', unread: [] });
    expect(read(mirror.current, 'stays')).toBe('next stays');
    expect((await mirror.verify()).problems).toEqual([]);
    await mirror.sync();
    await expectSound(mirror);
  });

  test('what cannot be read keeps its old copy, and the run is incomplete until it can', async () => {
    const mirror = await synced(transport);
    const { mirroredAt } = mirror.status();
    for (const name of ['one', 'two', 'new', 'shots/a']) put(mirror.tree, name, `a second ${name}`);
    shell(mirror.tree, 'chmod 000 one new shots');
    for (const attempt of [1, 2]) {
      const { outcome, unread } = await mirror.sync();
      expect([outcome, unread.map(({ path }) => path).sort()], `${attempt}`).toEqual([
        'incomplete',
        ['new', 'one', 'shots'],
      ]);
    }
    const kept = ['one', 'two', 'shots/a', 'shots/deep/b'].map((name) => read(mirror.current, name));
    expect(kept).toEqual(['first one', 'a second two', 'first shots/a', 'first shots/deep/b']);
    expect(mirror.status()).toMatchObject({ verdict: 'incomplete', mirroredAt });
    expect(await mirror.snapshots()).toHaveLength(2);

    shell(mirror.tree, 'chmod 755 one new shots');
    await mirror.sync();
    await expectSound(mirror);
  });

  test('a folder that can be listed and not entered is unread, never emptied', async () => {
    const mirror = await synced(transport);
    shell(mirror.tree, 'chmod 444 shots');
    expect((await mirror.sync()).outcome).toBe('incomplete');
    expect(read(mirror.current, 'shots/deep/b')).toBe('first shots/deep/b');
    expect(read(mirror.current, 'shots/a')).toBe('first shots/a');
  });

  test('a file that is lost here and cannot be read there counts as damage', async () => {
    const mirror = await synced(transport);
    fs.chmodSync(put(mirror.tree, 'one', 'a second version'), 0);
    fs.rmSync(path.join(mirror.current, 'one'));
    expect((await mirror.sync()).outcome).toBe('incomplete');
    expect(mirror.status().verdict).toBe('damaged');
  });
});

test('the command exits 4, names an unreadable path, and offers an exclude that works', async () => {
  const mirror = await synced('helper');
  fs.chmodSync(put(mirror.tree, 'shots/secret[1]', 'private'), 0);
  const { code, stdout } = await mirror.cli.run('sync', 'film');
  expect([code, stdout]).toEqual([
    4,
    expect.stringContaining('shots/secret[1]: the server could not read it'),
  ]);
  const [, pattern] = /lifeboat set film --exclude '(.*)'/.exec(stdout);
  await mirror.cli.must('set', 'film', '--exclude', pattern);
  expect((await mirror.sync()).outcome).toBe('synced');
});
