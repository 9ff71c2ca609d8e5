import { expect, test } from 'vitest';
import { linesOf, suggestName } from './draft.ts';

test.each([
  ['/srv/My Film', 'My Film'],
  ['/srv/.cut (old)', 'cut'],
  ['/', 'mirror'],
  ['/srv/Film', 'Film-3'],
])('%s suggests the name %s', (path, name) => {
  expect(suggestName(path, ['film', 'film-2'])).toBe(name);
});

test('blank lines go, and an escaped last space stays', () => {
  expect(linesOf(' *.tmp\n \n/odd\\ \n')).toEqual(['*.tmp', '/odd\\ ']);
});
