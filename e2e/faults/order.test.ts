import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { type TestMirror, TRANSPORTS, useSite } from '../rig/mirror.ts';
import { expectSound, put, read, redate } from '../rig/scene.ts';
import { dice } from '../rig/trees.ts';

const { site, addMirror } = useSite();

const MB = 1 << 20;
const HUGE = 17 * MB;
const names = (count: number, stem: string) => Array.from({ length: count }, (_, index) => `${stem}${index}`);

/** Ends the sync once `bytes` have crossed, which is in the middle of its large files. */
async function syncPartWay(mirror: TestMirror, bytes = MB) {
  site().link.after(bytes, site().link.cut);
  await expect(mirror.sync({ patienceMs: 0 })).rejects.toMatchObject({ code: 'connection-lost' });
}

/** Ten watched caches, enough to reach the guard's limits. All but the first are mostly holes. */
async function withCaches(transport: (typeof TRANSPORTS)[number]) {
  const mirror = await addMirror({ transport });
  const caches = names(10, 'cache');
  put(mirror.tree, 'script', 'first');
  for (const name of caches) put(mirror.tree, name, `Ogawa${name}`);
  await mirror.sync();
  put(mirror.tree, 'script', 'second');
  function rewrite() {
    caches.forEach((name, index) => {
      const file = put(
        mirror.tree,
        name,
        Buffer.concat([Buffer.from('Ogawa'), dice(name).bytes(index ? 9 : 8 * MB)]),
      );
      fs.truncateSync(file, index ? HUGE + index : HUGE);
      redate(file);
    });
  }
  return { mirror, rewrite };
}

describe.each(TRANSPORTS)('over %s', (transport) => {
  test('the day’s scripts land before changed caches that a sample shows to be sound', async () => {
    const { mirror, rewrite } = await withCaches(transport);
    const { mirroredAt } = mirror.status();
    rewrite();
    await syncPartWay(mirror);
    expect([read(mirror.current, 'script'), read(mirror.current, 'cache0')]).toEqual([
      'second',
      'Ogawacache0',
    ]);
    expect(mirror.status()).toMatchObject({ verdict: 'incomplete', mirroredAt });
  });
});

test('nothing lands ahead of large files that are wrecked where the first sample does not look', async () => {
  const mirror = await addMirror();
  const caches = names(10, 'cache');
  const write = (name: string, tail: string) => {
    const file = put(mirror.tree, name, `Ogawa${name}`);
    fs.truncateSync(file, 100_000 - tail.length);
    fs.appendFileSync(file, tail);
    redate(file);
  };
  for (const name of caches) write(name, 'the end');
  await mirror.sync();
  await mirror.configure((all) => void (all.priority = ['/script']));
  for (const name of caches) write(name, '');
  put(mirror.tree, 'script', 'new');
  fs.truncateSync(put(mirror.tree, 'huge', ''), HUGE);
  expect(await mirror.sync()).toMatchObject({
    outcome: 'held',
    snapshot: null,
    hold: { findings: [{ sign: 'mangled' }] },
  });
  expect(fs.readdirSync(mirror.current).sort()).toEqual(caches);
});

test('a first copy lands its priority folder, then its small files, before a huge one starts', async () => {
  const mirror = await addMirror();
  await mirror.configure((all) => void (all.priority = ['/shots/']));
  put(mirror.tree, 'a-cache', dice('cache').bytes(HUGE));
  for (const name of ['notes', 'shots/hero']) put(mirror.tree, name, name);
  await syncPartWay(mirror);
  expect(mirror.differences()).toEqual(['a-cache: missing']);
  expect(mirror.status()).toMatchObject({ verdict: 'incomplete', ageSeconds: null });
  await mirror.restore(mirror.at('first'), { at: 's1' });
  expect(fs.readdirSync(mirror.at('first'))).toEqual(['shots']);
  await mirror.sync();
  await expectSound(mirror);
});
