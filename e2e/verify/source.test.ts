import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { put, read, shell } from '../rig/scene.ts';
import { loseServer, named, rot } from '../history/past.ts';
import { TRANSPORTS, useSite } from '../rig/mirror.ts';
import { write } from '../rig/trees.ts';

const { addMirror } = useSite();
const SOURCE = { source: true };

async function withRot(transport?: (typeof TRANSPORTS)[number]) {
  const mirror = await addMirror({ transport });
  for (const name of ['shots/rotted', 'edited', 'removed', 'sound']) put(mirror.tree, name, `good ${name}`);
  await mirror.sync();
  const rotten = path.join(mirror.tree, 'shots/rotted');
  rot(rotten);
  return { mirror, rotten };
}

describe.each(TRANSPORTS)('over %s', (transport) => {
  test('a check of the server tells what changed from what rotted', async () => {
    const { mirror } = await withRot(transport);
    put(mirror.tree, 'edited', 'GOOD edited');
    put(mirror.tree, 'added', 'added');
    fs.rmSync(path.join(mirror.tree, 'removed'));
    const { problems, changedOnSource } = await mirror.verify(SOURCE);
    expect(named(problems)).toEqual(['source-rotted shots/rotted']);
    expect(changedOnSource).toEqual(['added', 'edited', 'removed']);
  });

  test('neither a repair nor a later sync replaces a good copy with a rotten one', async () => {
    const { mirror, rotten } = await withRot(transport);
    await mirror.verify({ ...SOURCE, repair: true });
    fs.chmodSync(rotten, 0o600);
    put(mirror.tree, 'edited', 'edited again');
    expect(await mirror.sync()).toMatchObject({
      outcome: 'incomplete',
      unread: [{ path: 'shots/rotted', cause: 'rotted' }],
    });
    await mirror.sync();
    expect(read(mirror.current, 'shots/rotted')).toBe('good shots/rotted');
    expect(read(mirror.current, 'edited')).toBe('edited again');

    rot(rotten);
    expect((await mirror.verify(SOURCE)).problems).toEqual([]);
    await mirror.sync();
    expect(mirror.status().verdict).toBe('fresh');
  });

  test('when a rotten file moves on the server, the good copy moves with it', async () => {
    const { mirror } = await withRot(transport);
    await mirror.verify(SOURCE);
    shell(mirror.tree, 'mv shots takes');
    await mirror.verify(SOURCE);
    for (let count = 0; count < 2; count++)
      expect((await mirror.sync()).unread).toEqual([{ path: 'takes/rotted', cause: 'rotted' }]);
    expect(read(mirror.current, 'takes/rotted')).toBe('good shots/rotted');
    expect(named((await mirror.verify(SOURCE)).problems)).toEqual(['source-rotted takes/rotted']);
  });

  test('a rotten file that is then saved anew is taken', async () => {
    const { mirror } = await withRot(transport);
    await mirror.verify(SOURCE);
    put(mirror.tree, 'shots/rotted', 'made again');
    expect((await mirror.sync()).outcome).toBe('synced');
    expect(mirror.differences()).toEqual([]);
  });
});

test('a rotten file is still refused after a spell in which it could not be read', async () => {
  const { mirror, rotten } = await withRot();
  await mirror.verify(SOURCE);
  for (const closed of [rotten, path.dirname(rotten)]) {
    fs.chmodSync(closed, 0);
    expect((await mirror.verify(SOURCE)).problems).toMatchObject([{ kind: 'source-unreadable' }]);
    await mirror.sync();
    fs.chmodSync(closed, 0o755);
    await mirror.sync();
    expect(read(mirror.current, 'shots/rotted')).toBe('good shots/rotted');
  }
});

test('a check of sound files costs under a byte for each, beyond the connection', async () => {
  const mirror = await addMirror();
  write(mirror.tree, 'first', 'first');
  await mirror.sync();
  const bare = (await mirror.verify(SOURCE)).wireBytes;
  const count = 3000;
  for (let index = 0; index < count; index++) put(mirror.tree, `${index % 120}/file-${index}`, String(index));
  await mirror.sync();
  const { wireBytes, problems } = await mirror.verify(SOURCE);
  expect(problems).toEqual([]);
  expect(wireBytes - bare).toBeLessThan(count * 0.9);
});

test('damage found here is remembered though the server then cannot be reached', async () => {
  const { mirror } = await withRot();
  rot(path.join(mirror.current, 'sound'));
  await loseServer(mirror);
  await expect(mirror.verify(SOURCE)).rejects.toMatchObject({ code: 'unreachable' });
  expect(mirror.status().verdict).toBe('damaged');
});
