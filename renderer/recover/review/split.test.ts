import { expect, test } from 'vitest';
import { splitRows } from './split.ts';

const gap = { kind: 'gap', number: null, text: '' } as const;

test('both sides keep their own line numbers across folds', () => {
  expect(
    splitRows([
      gap,
      { kind: 'same', number: 5, text: 'e' },
      { kind: 'added', number: 6, text: 'new' },
      gap,
      { kind: 'same', number: 21, text: 't' },
      { kind: 'removed', number: 21, text: 'u' },
      { kind: 'removed', number: 22, text: 'v' },
      { kind: 'added', number: 22, text: 'w' },
    ]),
  ).toEqual([
    { folded: 4 },
    { changed: false, left: { number: 5, text: 'e' }, right: { number: 5, text: 'e' } },
    { changed: true, right: { number: 6, text: 'new' } },
    { folded: 14 },
    { changed: false, left: { number: 20, text: 't' }, right: { number: 21, text: 't' } },
    { changed: true, left: { number: 21, text: 'u' }, right: { number: 22, text: 'w' } },
    { changed: true, left: { number: 22, text: 'v' } },
  ]);
});

test('the part of a line that changed is marked in whole words and characters', () => {
  const [row] = splitRows([
    { kind: 'removed', number: 1, text: '🎬 mood 😀 fear ok' },
    { kind: 'added', number: 1, text: '🎬 mood 😁 cheer ok' },
  ]);
  expect(row).toMatchObject({ left: { differs: [8, 15] }, right: { differs: [8, 16] } });
});
