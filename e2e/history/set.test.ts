import fs from 'node:fs';
import { expect, test } from 'vitest';
import { configurationOf } from '../../electron/engine/index.ts';
import { useSite } from '../rig/mirror.ts';
import { inside } from './past.ts';

const { addMirror } = useSite();

test('set saves typed values, and shows them as they can be typed again', async () => {
  const { cli } = await addMirror();
  const typed = ['stale-after=3d', 'keep.max-size=200GB', 'guard.gone-share=12.5%'];
  await cli.must('set', 'film', ...typed, '--scratch', '/tmp/');
  const lines = (await cli.must('set', 'film')).stdout.split('\n');
  expect(lines).toEqual(expect.arrayContaining([...typed, '--scratch /tmp/']));
});

test('one bad value changes nothing, and exits 2', async () => {
  const { cli, home } = await addMirror();
  const before = configurationOf(home, 'film');
  for (const bad of ['keep.max-size=20', 'ssh-config=/no/such/file', 'colour=red'])
    expect((await cli.run('set', 'film', 'stale-after=3d', bad)).code, bad).toBe(2);
  expect(configurationOf(home, 'film')).toEqual(before);
});

test('settings edited by hand count once their checksum is removed, and are never ignored in silence', async () => {
  const mirror = await addMirror();
  const file = inside(mirror, 'settings.json');
  const edited = { ...JSON.parse(fs.readFileSync(file, 'utf8')), staleAfterSeconds: 60 };
  fs.writeFileSync(file, JSON.stringify(edited));
  expect(mirror.status()).toMatchObject({
    verdict: 'damaged',
    reason: expect.stringContaining('settings.json'),
    staleAfterSeconds: 48 * 3600,
  });
  fs.writeFileSync(
    file,
    `\ufeff${JSON.stringify({ ...edited, checksum: undefined }, undefined, 2).replaceAll('\n', '\r\n')}`,
  );
  expect(mirror.status()).toMatchObject({ verdict: 'never-synced', staleAfterSeconds: 60 });
});

test('with no settings left to read, the message names the fault, and a bare source will do', async () => {
  const mirror = await addMirror();
  fs.rmSync(inside(mirror, 'settings.json.copy'));
  fs.writeFileSync(inside(mirror, 'settings.json'), '{"source": "studio:/film", "transport": "Auto"}');
  expect(mirror.status()).toMatchObject({
    verdict: 'unavailable',
    reason: expect.stringContaining('(transport: '),
  });
  fs.writeFileSync(inside(mirror, 'settings.json'), JSON.stringify({ source: `studio:${mirror.tree}` }));
  expect((await mirror.verify({ repair: true })).problems).toEqual([]);
});
