import { expect, test } from 'vitest';
import type { Region } from '#shared/api/mirror.ts';
import { layTiles, type Tile } from './tiles.ts';

const folder = (name: string, files: number, lostFiles = 0, parts: Region[] = []): Region => ({
  kind: 'folder',
  name,
  files,
  lostFiles,
  bytes: 0,
  lostBytes: 0,
  parts,
});
const map = folder('', 400, 50, [
  folder('shots', 300, 50, [folder('a', 200, 50), folder('b', 100)]),
  folder('art', 100),
]);

test('areas follow the counts, and parts lie inside their folder', () => {
  const [shots, a, b, art] = layTiles(map, 'files', 800, 400) as [Tile, Tile, Tile, Tile];
  expect([shots, a, b, art].map((tile) => tile.path.join('/'))).toEqual([
    'shots',
    'shots/a',
    'shots/b',
    'art',
  ]);
  expect((shots.width * shots.height) / (art.width * art.height)).toBeCloseTo(3, 0);
  expect(a.top).toBeGreaterThan(shots.top);
  expect(b.left + b.width).toBeLessThanOrEqual(shots.left + shots.width);
  expect([a.lostShare, b.lostShare]).toEqual([0.25, 0]);
});

test('a tree of empty files has nothing to draw by size', () => {
  expect(layTiles(map, 'bytes', 800, 400)).toEqual([]);
});
