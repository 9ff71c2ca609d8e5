import { expect, onTestFinished, test, vi } from 'vitest';
import { Pace } from './pace.ts';
import type { Task } from './workload.ts';

const tasksOf = (count: number, size: number, more = {}): Task[] =>
  Array.from({ length: count }, () => ({ file: { entry: { size } }, rank: 2, ...more }) as Task);

/** How long each run takes on a line of `rate` bytes a second. */
async function secondsOfRuns(tasks: Task[], rate: number, limit?: number): Promise<number[]> {
  let wire = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (wire / rate) * 1000);
  onTestFinished(() => clock.mockRestore());
  const pace = new Pace({ wireBytes: () => wire, limit: () => limit }, true);
  const seconds = [];
  for (const run of pace.runs(tasks)) {
    const bytes = run.reduce((total, { file }) => total + file.entry.size, 0);
    await pace.timing(() => Promise.resolve((wire += bytes)));
    seconds.push(bytes / rate);
  }
  return seconds;
}

test('on a thin line, each run after the first takes about a minute', async () => {
  const [first, ...later] = await secondsOfRuns(tasksOf(1000, 20_000), 16_000);
  expect(first).toBeLessThan(135);
  expect(new Set(later.slice(0, -1).map((seconds) => Math.round(seconds / 60)))).toEqual(new Set([1]));
});

test('a limit sizes the first run too', async () => {
  expect(Math.max(...(await secondsOfRuns(tasksOf(1000, 20_000), 16_000, 16_000)))).toBeLessThan(60);
});

test('a day’s edits share one run, and a fast line needs few', async () => {
  expect(await secondsOfRuns(tasksOf(240, 100_000, { basis: { hash: 'old' } }), 1e6)).toHaveLength(1);
  expect(await secondsOfRuns(tasksOf(1000, 100_000), 100e6)).toHaveLength(3);
});
