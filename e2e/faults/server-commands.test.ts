import fs from 'node:fs';
import { expect, test } from 'vitest';
import { useSite } from '../rig/mirror.ts';
import { onPhase } from '../rig/operations.ts';
import { put, read } from '../rig/scene.ts';

const { addMirror } = useSite();

/** Its source is a stand-in for a file-system snapshot: there only between the two commands. */
async function fromSnapshot() {
  const mirror = await addMirror();
  const live = mirror.at('live');
  put(live, 'file', 'content');
  fs.rmdirSync(mirror.tree);
  const commands = {
    beforeSync: `touch ${mirror.at('began')} && cp -a ${live} ${mirror.tree}`,
    afterSync: `rm -rf ${mirror.tree}`,
  };
  const set = (change = {}) => mirror.configure((all) => void Object.assign(all, commands, change));
  await set();
  return { mirror, set, commands };
}

test('commands before and after a sync let it read a snapshot, and its age runs from the first', async () => {
  const { mirror } = await fromSnapshot();
  expect((await mirror.sync()).outcome).toBe('synced');
  expect([read(mirror.current, 'file'), fs.existsSync(mirror.tree)]).toEqual(['content', false]);
  expect(Date.parse(mirror.status().mirroredAt)).toBeLessThan(fs.statSync(mirror.at('began')).mtimeMs);
  expect((await mirror.verify({ source: true })).problems).toEqual([]);
  expect(read(mirror.folder, '.lifeboat/settings.json')).not.toContain('rm -rf');
});

test('if the command before fails, nothing is copied, its words are shown, and the command after still runs', async () => {
  const { mirror, set, commands } = await fromSnapshot();
  await set({ beforeSync: `${commands.beforeSync}; echo pool is busy >&2; exit 3` });
  const message = expect.stringMatching(/before a sync failed \(pool is busy\)/);
  await expect(mirror.sync()).rejects.toMatchObject({ code: 'server-command-failed', message });
  expect([mirror.status().verdict, fs.existsSync(mirror.tree)]).toEqual(['never-synced', false]);
});

test('if the command after fails, the run fails, and what it copied is kept', async () => {
  const { mirror, set } = await fromSnapshot();
  await set({ afterSync: 'exit 7' });
  const message = expect.stringMatching(/after a sync failed \(exit code 7\)/);
  await expect(mirror.sync()).rejects.toMatchObject({ code: 'server-command-failed', message });
  expect(read(mirror.current, 'file')).toBe('content');
  expect(mirror.status()).toMatchObject({ mirroredAt: null, lastSync: { outcome: 'failed' } });
});

test.each(['cancelled', 'connection-lost'])(
  'the command after still runs when a sync ends as %s',
  async (code) => {
    const { mirror } = await fromSnapshot();
    const cancel = new AbortController();
    const stop = onPhase('copying', code === 'cancelled' ? () => cancel.abort() : mirror.site.link.cut);
    await expect(mirror.sync({ patienceMs: 0 }, { ...stop, signal: cancel.signal })).rejects.toMatchObject({
      code,
    });
    expect(fs.existsSync(mirror.tree)).toBe(false);
  },
);
