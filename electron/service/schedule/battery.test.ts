import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isDischarging } from './battery.ts';

test.each([
  [{ BAT0: { type: 'Battery', status: 'Discharging' }, AC: { type: 'Mains' } }, true],
  [{ BAT0: { type: 'Battery', status: 'Not charging' }, AC: { type: 'Mains' } }, false],
  [{ mouse: { type: 'Battery', status: 'Discharging', scope: 'Device' } }, false],
  [{}, false],
])('%j: %s', (supplies, expected) => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'power-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  for (const [supply, facts] of Object.entries(supplies)) {
    fs.mkdirSync(path.join(folder, 'all', supply), { recursive: true });
    for (const [fact, value] of Object.entries(facts))
      fs.writeFileSync(path.join(folder, 'all', supply, fact), `${value}\n`);
  }
  expect(isDischarging(path.join(folder, 'all'))).toBe(expected);
});
