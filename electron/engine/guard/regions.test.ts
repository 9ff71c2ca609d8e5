import { expect, test } from 'vitest';
import { mapRegions } from './regions.ts';

const file = (folder: string, lost = false) => ({ folders: folder ? folder.split('/') : [], size: 10, lost });

test('files are summed two levels deep, worst hit first', () => {
  const map = mapRegions('', [
    file(''),
    file('art'),
    file('art'),
    file('shots/a/deep', true),
    file('shots/b'),
  ]);
  expect(map).toMatchObject({ kind: 'folder', files: 5, bytes: 50, lostFiles: 1, lostBytes: 10 });
  expect(map.parts.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    'folder shots',
    'folder art',
    'files ',
  ]);
  expect(map.parts[0]?.parts).toMatchObject([
    { name: 'a', lostFiles: 1, parts: [] },
    { name: 'b', lostFiles: 0 },
  ]);
});

test('a wide folder stays small, adds up, and still names its one harmed part', () => {
  const files = Array.from({ length: 1000 }, (_, index) => file(`shot${index}`, index === 900));
  const { parts } = mapRegions('', files);
  expect(parts).toHaveLength(25);
  expect(parts[0]?.name).toBe('shot900');
  expect(parts.at(-1)).toMatchObject({ kind: 'rest', files: 976, lostFiles: 0 });
});
