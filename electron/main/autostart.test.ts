import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { autostartFile, autostartItem } from './autostart.ts';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'autostart-'));
const file = autostartFile({ XDG_CONFIG_HOME: folder });
afterAll(() => fs.rmSync(folder, { recursive: true }));

test('the entry goes where desktops look, and a relative XDG_CONFIG_HOME is ignored', () => {
  expect(file).toBe(path.join(folder, 'autostart/lifeboat.desktop'));
  expect(autostartFile({ XDG_CONFIG_HOME: 'here' })).toBe(
    path.join(os.homedir(), '.config/autostart/lifeboat.desktop'),
  );
});

test('it switches on and off, and heeds a desktop that has switched it off', () => {
  const item = autostartItem(file, '/opt/lifeboat', ['/opt/lifeboat']);
  const states = [item.isOn()];
  for (const step of [
    () => item.set(true),
    () => fs.appendFileSync(file, 'Hidden=true\n'),
    () => item.set(true),
    () => item.set(false),
  ]) {
    step();
    states.push(item.isOn());
  }
  expect(states).toEqual([false, true, false, true, false]);
});

test('an entry needs its program, and is off for one that has moved', () => {
  const itemAt = (program: string) => autostartItem(file, program, [program]);
  itemAt('/here/Life\\boat').set(true);
  expect(fs.readFileSync(file, 'utf8')).toContain('\nTryExec=/here/Life\\\\boat\n');
  expect([itemAt('/here/Life\\boat').isOn(), itemAt('/there/Lifeboat').isOn()]).toEqual([true, false]);
});

test('an awkward path stays one argument on one line', () => {
  autostartItem(file, '/opt/my app', ['/opt/my app', '100% "$a\\b"\nHidden=true']).set(true);
  expect(fs.readFileSync(file, 'utf8').split('\n')).toContain(
    String.raw`Exec="/opt/my app" "100%% \\"\\$a\\\\b\\"\nHidden=true"`,
  );
});
