import { expect, test } from 'vitest';
import type { BytePath } from '../engine/tree/names.ts';
import { revealCommand } from './file-manager.ts';

const place = (path: string) => path as BytePath;

test('the item is selected, or its folder opened, and never opened itself', () => {
  expect(revealCommand(place('/m/caf\xe9 #1/run.sh'), 'linux', { DISPLAY: ':0' })).toEqual([
    'xdg-open',
    'file:///m/caf%e9%20%231/',
  ]);
  expect(revealCommand(place('/m/Tool.app'), 'darwin', {})).toEqual(['/usr/bin/open', '-R', '/m/Tool.app']);
  expect(revealCommand(place('D:/m/a,b.exe'), 'win32', {})).toEqual([
    'C:\\Windows\\explorer.exe',
    '/select,"D:\\m\\a,b.exe"',
  ]);
});

test('with no desktop there is no command', () => {
  expect(revealCommand(place('/m/a'), 'linux', {})).toBeUndefined();
  expect(revealCommand(place('/m/a'), 'darwin', { SSH_CONNECTION: 'yes' })).toBeUndefined();
});
