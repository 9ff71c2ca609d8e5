import { expect, test } from 'vitest';
import type { BytePath } from '../tree/names.ts';
import { Tally } from './tally.ts';

test('folders that are shown as one add up, and give the first files as examples', () => {
  const tally = new Tally();
  const shots = Array.from({ length: 13 }, (_, index) => `film/shot${index}/scene`);
  for (const path of ['notes', 'film/a', ...shots, 'film/z']) tally.add(path as BytePath, 2);
  expect(tally.byFolder()).toEqual([
    { folder: 'film', files: 15, bytes: 30, examples: ['film/a', 'film/shot0/scene', 'film/shot1/scene'] },
    { folder: '.', files: 1, bytes: 2, examples: ['notes'] },
  ]);
});
