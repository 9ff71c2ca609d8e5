import { expect, test } from 'vitest';
import { restoreCommand } from './command.ts';

test.each([
  ['film', 'film'],
  ['Película 2', '"Película 2"'],
  ['a;reboot', 'NAME'],
  ['$(id)', 'NAME'],
  ['%PATH%', 'NAME'],
  ['a" b', 'NAME'],
  ['--overwrite', 'NAME'],
  ['film\n', 'NAME'],
])('the mirror %j is written as %s', (name, written) => {
  expect(restoreCommand(name, 's4')).toBe(`lifeboat restore ${written} TARGET --at s4`);
});

test('a snapshot cannot carry a flag in', () => {
  expect(restoreCommand('film', '--yes')).toBe('lifeboat restore film TARGET --at SNAPSHOT');
});
