import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { useSite } from '../rig/mirror.ts';
import { bash } from '../rig/process.ts';
import { dice, write } from '../rig/trees.ts';
import { withSameCrc } from './collision.ts';
import { change } from './exactly.ts';

const { addMirror } = useSite();

/** Nearly all of it is the sign-in. */
const IDLE_BYTES = 5000;
/** Past this, the helper trusts a change time. */
const tick = () => sleep(120);

/** Two folders of 100 files that do not compress, alike in names, sizes and dates: 400 KB each. */
async function syncedMirror(extra = {}) {
  const mirror = await addMirror({ transport: 'helper', ...extra });
  const roll = dice(1);
  for (const side of ['left', 'right'])
    for (let index = 0; index < 100; index++)
      write(mirror.tree, `${side}/shot${index % 4}/take${index}`, roll.bytes(4000));
  await bash('find . -exec touch -d 2020-01-01T00:00:00.5 {} +', mirror.tree);
  await tick();
  await mirror.sync();
  return mirror;
}

async function syncAfter(mirror, script: string) {
  await bash(script, mirror.tree);
  await tick();
  const report = await mirror.sync();
  expect(report.outcome).toBe('synced');
  expect(mirror.differences()).toEqual([]);
  return report;
}

test('an idle sync costs little more than signing in', async () => {
  expect((await syncAfter(await syncedMirror(), 'true')).wireBytes).toBeLessThan(IDLE_BYTES);
});

test('a small edit in a large file costs a few kilobytes', async () => {
  const mirror = await addMirror({ transport: 'helper' });
  const data = dice(1).bytes(8 << 20);
  write(mirror.tree, 'large', data);
  await mirror.sync();
  write(
    mirror.tree,
    'large',
    Buffer.concat([data.subarray(0, 3e6), Buffer.from('inserted'), data.subarray(3e6)]),
  );
  expect((await syncAfter(mirror, 'true')).wireBytes).toBeLessThan(IDLE_BYTES + 3000);
});

test('a moved folder costs under two kilobytes, whatever it holds', async () => {
  const report = await syncAfter(await syncedMirror(), 'mkdir archive; mv left archive/old');
  expect(report.changes).toEqual({ added: 0, changed: 0, removed: 0, moved: 100 });
  expect(report.wireBytes).toBeLessThan(IDLE_BYTES + 2000);
});

test('a copied folder is made from the copy at home', async () => {
  const mirror = await syncedMirror();
  expect((await syncAfter(mirror, 'cp -a left kept-dates')).wireBytes).toBeLessThan(IDLE_BYTES + 8000);
});

test('two folders alike in names, sizes and dates are seen to swap, and nothing is fetched', async () => {
  const report = await syncAfter(await syncedMirror(), 'mv left spare; mv right left; mv spare right');
  expect(report.wireBytes).toBeLessThan(IDLE_BYTES + 2000);
});

const HIDDEN_EDIT = `file=left/shot1/take1; touch -r $file ../date
  printf edited | dd of=$file conv=notrunc status=none; touch -r ../date $file`;

test('an edit that put size and date back is found', async () => {
  expect((await syncAfter(await syncedMirror(), HIDDEN_EDIT)).changes).toMatchObject({ changed: 1 });
});

test.each([
  ['the distant past', '1'],
  ['the future', '9000000000000000000'],
])('with the clock hint in %s, every change is still found', async (_, clock) => {
  const mirror = await syncedMirror();
  const file = `${mirror.folder}/.lifeboat/state.json`;
  const state = fs.readFileSync(file, 'utf8');
  expect(state).toMatch(/"clock": ?"\d+"/);
  fs.writeFileSync(file, state.replace(/"clock": ?"\d+"/, `"clock": "${clock}"`));
  const script = `${HIDDEN_EDIT}; rm right/shot0/take0; echo new > right/shot2/new; mv right/shot3 left/moved`;
  const report = await syncAfter(mirror, script);
  expect(report.changes).toEqual({ added: 1, changed: 1, removed: 1, moved: 25 });
  expect(report.wireBytes).toBeLessThan(IDLE_BYTES + 5000);
});

test.each([
  ['helper', 'sftp'],
  ['sftp', 'helper'],
])('switching from %s to %s and back copies nothing', async (first, second) => {
  const mirror = await syncedMirror({ transport: first });
  for (const transport of [second, first]) {
    await mirror.configure((settings) => void (settings.transport = transport));
    const report = await syncAfter(mirror, 'true');
    expect(report).toMatchObject({ transport, changedBytes: 0 });
    expect(report.wireBytes).toBeLessThan(50_000);
  }
});

test('a false block match is caught by the hash of the whole file, and the file is fetched again', async () => {
  const mirror = await addMirror({ transport: 'helper' });
  const data = dice(1).bytes(4096);
  write(mirror.tree, 'file', data);
  await change(mirror, 'true');
  await mirror.sync();
  write(mirror.tree, 'file', withSameCrc(data, 1030));
  expect((await syncAfter(mirror, 'true')).changes).toMatchObject({ changed: 1 });
  expect((await mirror.verify()).problems).toEqual([]);
});
