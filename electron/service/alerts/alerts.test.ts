import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { EVERY_STATE } from '../../../e2e/app/samples.ts';
import { Alerts } from './alerts.ts';

test('after a sleep it waits for the scheduler to notice, and then for catching up to end', async () => {
  vi.useFakeTimers();
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'alerts-'));
  const world = { verdict: 'fresh', catchingUp: false };
  const alerts = new Alerts(home, {
    read: async () => ({
      mirrors: EVERY_STATE.mirrors
        .filter(({ verdict }) => verdict === world.verdict)
        .map((status) => ({ ...status, name: 'film' })),
    }),
    isCatchingUp: () => world.catchingUp,
    onChange: () => undefined,
  });
  onTestFinished(async () => {
    await alerts.close();
    vi.useRealTimers();
    fs.rmSync(home, { recursive: true });
  });
  const told: string[] = [];
  alerts.subscribe(({ kind }) => told.push(kind));
  await vi.advanceTimersByTimeAsync(1000);

  vi.setSystemTime(Date.now() + 3 * 86_400_000);
  world.verdict = 'stale';
  await vi.advanceTimersByTimeAsync(30_000);
  world.catchingUp = true;
  await vi.advanceTimersByTimeAsync(300_000);
  expect(told).toEqual([]);
  world.catchingUp = false;
  await vi.advanceTimersByTimeAsync(300_000);
  expect(told).toEqual(['stale']);
});
