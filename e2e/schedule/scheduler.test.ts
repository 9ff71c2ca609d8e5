// The scheduler on real mirrors, with a fake clock and a runner that only takes note.
import { expect, onTestFinished, test, vi } from 'vitest';
import { LifeboatError } from '#shared/errors.ts';
import * as engine from '../../electron/engine/index.ts';
import { Scheduler } from '../../electron/service/schedule/scheduler.ts';
import { DAY, holdMirror, HOUR } from '../history/past.ts';
import { useSite } from '../rig/mirror.ts';
import { put } from '../rig/scene.ts';

vi.mock('../../electron/service/schedule/battery.ts', () => ({ isDischarging: () => false }));

const { site, addMirror } = useSite();

function schedule(home: string, later = 0) {
  vi.useFakeTimers({
    toFake: ['Date', 'setTimeout', 'clearTimeout', 'performance'],
    now: Date.now() + later,
  });
  const runs = [];
  const person = { isThere: false };
  const scheduler = new Scheduler(home, {
    isBusy: () => person.isThere,
    isWanted: () => person.isThere,
    run: ({ name }, work, stop) =>
      new Promise((resolve, reject) => {
        const fail = (code) => reject(new LifeboatError(code, code));
        runs.push({ name, work, stop, resolve, fail });
      }),
  });
  onTestFinished(() => {
    scheduler.close();
    vi.useRealTimers();
  });
  return { scheduler, runs, person, pass: (seconds: number) => vi.advanceTimersByTimeAsync(seconds * 1000) };
}

test('two run at once, and the third when one has ended', async () => {
  const { home, tree, at } = await addMirror();
  for (const name of ['second', 'third']) {
    const wanted = { name, source: `studio:${tree}`, folder: at(name), sshConfig: site().sshConfig };
    await engine.addMirror(wanted, { home });
  }
  const { runs, pass } = schedule(home, HOUR);
  await pass(30);
  expect(runs.map(({ name }) => name)).toEqual(['film', 'second']);
  runs[0].fail('unreachable');
  await pass(1);
  expect(runs.map(({ name }) => name)).toEqual(['film', 'second', 'third']);
});

test('failures that leave no record still back off', async () => {
  const { scheduler, runs, pass } = schedule((await addMirror()).home, HOUR);
  await pass(300);
  for (const [attempt, seconds] of [60, 120, 240].entries()) {
    runs[attempt].fail('disk-error');
    await pass(seconds - 1);
    expect(runs).toHaveLength(attempt + 1);
    expect(scheduler.outlooks().film.retry).toMatchObject({ attempt: attempt + 1 });
    await pass(2);
  }
});

test('it notices sleep by itself, and catches up', async () => {
  const mirror = await addMirror();
  await mirror.sync();
  const { scheduler, runs, pass } = schedule(mirror.home);
  await pass(10);
  expect([runs.length, scheduler.isCatchingUp('film')]).toEqual([0, false]);
  vi.setSystemTime(Date.now() + 3 * DAY);
  expect(scheduler.isCatchingUp('film')).toBe(true);
  await pass(5);
  expect(runs).toMatchObject([{ work: 'sync' }]);
});

test('a request is kept through giving way, and one made during a sync brings another', async () => {
  const { scheduler, runs, pass } = schedule((await addMirror({ everySeconds: null })).home);
  scheduler.requestSync('film');
  await pass(1);
  runs[0].fail('busy');
  await pass(16);
  scheduler.requestSync('film');
  runs[1].resolve();
  await pass(1);
  runs[2].resolve();
  await pass(60);
  expect(runs).toHaveLength(3);
});

test('a chore waits for mains power, and stops when that goes', async () => {
  const mirror = await addMirror({ everySeconds: 7 * 86_400 });
  await mirror.sync();
  const { scheduler, runs, pass } = schedule(mirror.home, 2 * HOUR);
  scheduler.setPower({ onBattery: true });
  await pass(30);
  expect(runs).toEqual([]);
  scheduler.setPower({ onBattery: false });
  await pass(1);
  expect(runs).toMatchObject([{ work: 'read-back', stop: { aborted: false } }]);
  scheduler.setPower({ onBattery: true });
  await pass(1);
  expect(runs[0].stop.aborted).toBe(true);
});

test('a sync that is due waits out quiet hours, says until when, and then starts', async () => {
  const { home, configure } = await addMirror();
  const ends = new Date(Date.now() + HOUR + 600_000);
  ends.setSeconds(0, 0);
  const to = ends.getHours() * 60 + ends.getMinutes();
  const quiet = { days: [0, 1, 2, 3, 4, 5, 6], from: (to + 20 * 60) % (24 * 60), to };
  await configure(({ line }) => void (line.quietHours = [quiet]));
  const { scheduler, runs, pass } = schedule(home, HOUR);
  scheduler.requestSync('film');
  await pass(500);
  expect(runs).toEqual([]);
  expect(scheduler.outlooks().film).toEqual({ nextRunAt: ends.toISOString(), retry: null });
  await pass(101);
  expect(runs).toMatchObject([{ work: 'sync' }]);
  runs[0].fail('waiting');
  await pass(20);
  expect(scheduler.outlooks().film.retry).toBeNull();
  expect(runs).toHaveLength(2);
});

test('a drill that is due lets syncs run beside it, gives way to a person, and comes back', async () => {
  const mirror = await addMirror({ everySeconds: 7 * 86_400 });
  await mirror.configure((settings) => void (settings.staleAfterSeconds = 30 * 86_400));
  await mirror.sync();
  const { scheduler, runs, person, pass } = schedule(mirror.home, DAY + HOUR);
  await pass(1);
  scheduler.requestSync('film');
  await pass(10);
  expect(runs).toMatchObject([{ work: 'drill', stop: { aborted: false } }, { work: 'sync' }]);
  runs[1].resolve();
  person.isThere = true;
  await pass(10);
  expect(runs[0].stop.aborted).toBe(true);
  runs[0].fail('cancelled');
  await pass(60);
  expect(runs).toHaveLength(2);
  person.isThere = false;
  await pass(10);
  expect(runs[2].work).toBe('drill');
});

test('a held mirror goes on being synced, so that its server goes on being recorded', async () => {
  const mirror = await addMirror();
  put(mirror.tree, 'plan.txt', 'the plan');
  await mirror.sync();
  await holdMirror(mirror);
  const { runs, pass } = schedule(mirror.home, 2 * HOUR);
  await pass(10);
  expect(runs).toMatchObject([{ work: 'sync' }]);
});
