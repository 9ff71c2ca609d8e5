import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { discardEdits } from '../../electron/engine/index.ts';
import { loadMirror } from '../../electron/engine/mirror/mirror.ts';
import { Store } from '../../electron/engine/store/store.ts';
import { type TestMirror, useSite } from '../rig/mirror.ts';
import { differences } from '../rig/trees.ts';
import { onceAt } from '../rig/operations.ts';
import { busyDay, expectSound, put } from '../rig/scene.ts';

const { addMirror } = useSite();

const asWriter = (mirror: TestMirror, job: (store: Store) => unknown) =>
  Store.write(loadMirror(mirror.home, mirror.name), job);

/** Blocks this process, and so holds its sync still between two disk operations. */
function runNow({ cli }: TestMirror, ...args: string[]) {
  const { status, stdout } = spawnSync(process.execPath, [cli.entry, ...args, '--json'], cli.options);
  return { code: status, body: JSON.parse(stdout.toString()) };
}

test('in mid-commit, a second writer is refused as busy, and readers see the old snapshot whole', async () => {
  const mirror = await addMirror();
  const oldTree = await busyDay(mirror);
  const seen = [];
  const commands = [['sync'], ['status'], ['history'], ['restore', mirror.at('restored')]];
  await onceAt(
    ({ name, path }) => name === 'rename' && path.endsWith('/current/new'),
    () => seen.push(...commands.map(([command, ...rest]) => runNow(mirror, command, 'film', ...rest))),
    mirror.sync,
  );
  const [sync, status, history] = seen;
  expect(sync).toMatchObject({ code: 1, body: { error: { code: 'busy' } } });
  expect(status.body.mirrors).toMatchObject([{ verdict: 'incomplete', files: 10 }]);
  expect(history).toMatchObject({ code: 0, body: { snapshots: [{ id: 's1' }] } });
  expect(differences(oldTree, mirror.at('restored'))).toEqual([]);
  await expectSound(mirror);
});

describe('in one process', () => {
  test('every job that writes is refused while another does, and the refusal leaves no mark', async () => {
    const mirror = await addMirror();
    const { sync, verify, prune, home, name } = mirror;
    await asWriter(mirror, async () => {
      for (const job of [
        sync,
        verify,
        prune,
        () => mirror.configure(({ excludes }) => void excludes.push('cache')),
        () => discardEdits(home, name),
      ])
        await expect(job()).rejects.toMatchObject({ code: 'busy' });
      // Refusing one here must not have let go of the lock that other processes see.
      expect((await mirror.cli.json('sync', 'film')).body.error.code).toBe('busy');
    });
    expect(mirror.status().lastSync).toBe(null);
  });

  test('background work that offers to yield is asked to, and the sync then goes ahead', async () => {
    const mirror = await addMirror();
    put(mirror.tree, 'file', 'content');
    let sync: ReturnType<TestMirror['sync']>;
    await asWriter(mirror, async ({ lock }) => {
      lock.offer();
      expect(lock.isWanted()).toBe(false);
      sync = mirror.sync();
      await expect.poll(lock.isWanted).toBe(true);
    });
    expect((await sync).outcome).toBe('synced');
  });
});
