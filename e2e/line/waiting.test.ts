import { expect, test, vi } from 'vitest';
import { showClock } from '#shared/timetable.ts';
import { compareSlice } from '../../electron/engine/verify/compare-slice.ts';
import { useSite } from '../rig/mirror.ts';
import { dice, write } from '../rig/trees.ts';

const { site, addMirror } = useSite();
const crossed = (bytes: number) => new Promise<void>((resolve) => site().link.after(bytes, resolve));
const BACKGROUND = { background: true };

function aroundNow() {
  const hour = new Date().getHours();
  return [23, 2].map((later) => showClock(((hour + later) % 24) * 60)).join('-');
}

test('quiet hours stop a background sync with no failure, and it carries on afterwards', async () => {
  const mirror = await addMirror();
  const { link } = site();
  write(mirror.tree, 'noise', dice(1).bytes(10e6));
  await mirror.configure(({ line }) => void (line.limit = 1e5));
  const stopped = expect(mirror.sync(BACKGROUND)).rejects.toMatchObject({
    code: 'waiting',
    details: { cause: 'quiet-hours' },
  });
  await crossed(3e4);
  await mirror.cli.must('set', 'film', `quiet-hours=${aroundNow()}`);
  await stopped;
  expect(mirror.status()).toMatchObject({ lastSync: null, mirroredAt: null });
  expect((await mirror.cli.run('status')).stdout).toMatch(/Quiet hours: .* until .*\n.*Limited to 100 kB\/s/);

  link.reset();
  await expect(mirror.sync(BACKGROUND)).rejects.toMatchObject({ code: 'waiting' });
  await expect(compareSlice('film', { home: mirror.home })).rejects.toMatchObject({ code: 'waiting' });
  expect(link.total()).toBe(0);

  await mirror.configure(({ line }) => void Object.assign(line, { limit: null, quietHours: [] }));
  expect(await mirror.sync(BACKGROUND)).toMatchObject({ outcome: 'synced' });
  expect(await mirror.differences()).toEqual([]);
});

test('on however fast a line, unattended work ends close to the budget, and a person may go over it', async () => {
  const mirror = await addMirror();
  const { link } = site();
  write(mirror.tree, 'noise', dice(2).bytes(5e6));
  await mirror.configure(({ line }) => void (line.budgetBytes = 150_000));
  link.reset();
  await expect(mirror.sync(BACKGROUND)).rejects.toMatchObject({
    code: 'waiting',
    details: { cause: 'budget' },
  });
  expect(link.total()).toBeGreaterThan(149_000);
  expect(link.total()).toBeLessThan(300_000);
  const { body } = await mirror.cli.json('status');
  expect(body.mirrors[0]).toMatchObject({ ageSeconds: null, line: { waiting: { cause: 'budget' } } });

  expect(await mirror.sync()).toMatchObject({ outcome: 'synced' });
  await mirror.verify({ source: true });
  expect(mirror.status().line.month.usedBytes / link.total()).toBeCloseTo(1, 2);
});

test('what a killed sync had moved stays counted', async () => {
  const { cli, tree, status } = await addMirror();
  write(tree, 'noise', dice(3).bytes(20e6));
  site().link.reset();
  const sync = cli.start('sync', 'film', '--limit', '100K');
  await vi.waitUntil(() => status().line.month.usedBytes > 50_000, { timeout: 60_000 });
  sync.child.kill('SIGKILL');
  await sync.done;
  const { usedBytes } = status().line.month;
  expect(usedBytes).toBeGreaterThan(50_000);
  expect(usedBytes).toBeLessThan(site().link.total() + 1000);
});
