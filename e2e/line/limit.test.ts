// A busy machine can only make these slower, so they assert that nothing was too fast. measure.ts has both sides.
import { buffer, text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { configurationOf } from '../../electron/engine/index.ts';
import { TRANSPORTS, useSite } from '../rig/mirror.ts';
import { dice, write } from '../rig/trees.ts';
import { dial, exec, expectToWork } from '../ssh/dial.ts';

const K = 1024;
const { site, addMirror } = useSite();
const crossed = (bytes: number) => new Promise<void>((resolve) => site().link.after(bytes, resolve));

/** Bytes a second at the relay. */
async function rateOf(work: () => Promise<unknown>) {
  const [began, before] = [performance.now(), site().link.total()];
  await work();
  return ((site().link.total() - before) * 1000) / (performance.now() - began);
}

test.each(TRANSPORTS)('nothing bursts past a limit on its way to the relay (%s)', async (transport) => {
  const mirror = await addMirror({ transport });
  write(mirror.tree, 'noise', dice(1).bytes(600 * K));
  let syncing: Promise<unknown> | undefined;
  const rate = await rateOf(() => {
    syncing = mirror.sync({}, { limit: 400 * K });
    return crossed(500 * K);
  });
  await syncing;
  expect(rate).toBeLessThan(420 * K);
  expect(await mirror.differences({ times: false })).toEqual([]);
});

test('an upload is held too, and arrives whole', async () => {
  const data = dice(2).bytes(5000 * K);
  const rate = await rateOf(async () => {
    const connection = await dial(site());
    connection.setPace({ limit: 8000 * K, backOff: false });
    // It reads late, so that the server's own window runs out on the way.
    const { stream } = await exec(connection, 'sleep 0.4; cat');
    expect((await buffer(stream.end(data))).equals(data)).toBe(true);
  });
  expect(rate).toBeLessThan(8400 * K);
  const connection = await dial(site());
  connection.setPace({ limit: 100 * K, backOff: false });
  const { stream } = await exec(connection, 'wc -c');
  const counting = async () =>
    expect(Number(await text(stream.end(data.subarray(0, 150 * K))))).toBe(150 * K);
  expect(await rateOf(counting)).toBeLessThan(125 * K);
});

test('a server that must wait for its next grant is not taken for a dead link', async () => {
  const connection = await dial(site(), [], { silenceMs: 800 });
  connection.setPace({ limit: 1000, backOff: false });
  const { stream } = await exec(connection, 'head -c 3000000 /dev/zero');
  const reading = buffer(stream);
  await crossed(2500);
  connection.setPace({ limit: null, backOff: false });
  expect((await reading).length).toBe(3e6);
  expect(connection.failure()).toBeUndefined();
});

test('a reader that stops still stops the server, however high the limit', async () => {
  const connection = await dial(site());
  connection.setPace({ limit: 1e9, backOff: false });
  const { stream } = await exec(connection, 'head -c 20000000 /dev/zero');
  await vi.waitUntil(() => stream.readableLength >= stream.readableHighWaterMark, { timeout: 60_000 });
  await expectToWork(connection);
  await sleep(300);
  expect(stream.readableLength).toBeLessThan(5e6);
  expect((await buffer(stream)).length).toBe(20e6);
});

test('set is not refused while a sync runs in another process, and that sync follows it', async () => {
  const { cli, tree, differences } = await addMirror();
  // At the first limit it would take far longer than a test may.
  write(tree, 'noise', dice(3).bytes(12_000 * K));
  await cli.must('set', 'film', 'limit=16K');
  const underWay = crossed(30 * K);
  const sync = cli.start('sync', 'film');
  await underWay;
  expect((await cli.json('set', 'film', 'stale-after=3d')).body.error.code).toBe('busy');
  expect(sync.child.exitCode).toBeNull();
  await cli.must('set', 'film', 'limit-times=daily none', 'back-off=on');
  expect((await sync.done).code).toBe(0);
  expect(await differences()).toEqual([]);
});

test('changes made at the same moment are all kept', async () => {
  const { cli, home } = await addMirror();
  await Promise.all(
    ['limit=1MB', 'budget=5GB', 'budget-day=9'].map((typed) => cli.must('set', 'film', typed)),
  );
  expect(configurationOf(home, 'film').line).toMatchObject({ limit: 1e6, budgetBytes: 5e9, budgetDay: 9 });
});

test('--limit replaces the standing limit, and a bad one is wrong usage', async () => {
  const { cli, tree, configure } = await addMirror();
  write(tree, 'noise', dice(4).bytes(1000 * K));
  await configure(({ line }) => void (line.limit = 1000));
  await cli.must('sync', 'film', '--limit', '20M');
  await cli.must('verify', 'film', '--source', '--limit', 'none');
  const { code, stderr } = await cli.run('sync', 'film', '--limit', '500');
  expect([code, stderr]).toEqual([2, expect.stringContaining('like 500K')]);
});
