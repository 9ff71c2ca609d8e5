import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anyEntry, anyFolder, plant } from './arbitraries.ts';
import { EMPTY_ROOT } from './codec.ts';
import { diff } from './diff.ts';
import { filesOf, movedFolders } from './moves.ts';
import { fromText } from './names.ts';
import { Drafts } from './trees.ts';
import { atRoot, filesOfSize, walk, walkFiles } from './walk.ts';

const names = fc.constantFrom(...['a', 'b', 'c'].map(fromText));
const pool = fc.sample(anyEntry(names), { seed: 1, numRuns: 14 });
const contents = fc.sample(anyFolder(fc.constantFrom(...pool), 1), { seed: 1, numRuns: 6 });
const folderOf = (children) =>
  fc.uniqueArray(fc.record({ entry: names.map((name) => ({ ...EMPTY_ROOT, name })), children }), {
    selector: ({ entry }) => entry.name,
  });
// The same few folders at different places and depths, so that moves, twins and nested moves are common.
const known = fc.constantFrom(...contents);
const tree = folderOf(fc.oneof(known, folderOf(known)));
const SEEDED = { seed: 1, numRuns: 150 };

test('the moved folders and the changes beside them are all the changes, each once', () => {
  let found = 0;
  const property = fc.property(tree, tree, (one, other) => {
    const trees = new Drafts();
    const [from, to] = [plant(trees, one), plant(trees, other)];
    const describe = ({ before, after }) => `${before?.path} > ${after?.path}`;
    const moved = movedFolders(trees, from, to);
    const inside = moved.flatMap((move) => [
      ...[...walk(trees, move.from)].slice(1).map((before) => ({ before })),
      ...[...walk(trees, move.to)].slice(1).map((after) => ({ after })),
    ]);
    expect([...diff(trees, from, to, { moved }), ...inside].map(describe).sort()).toEqual(
      [...diff(trees, from, to)].map(describe).sort(),
    );
    for (const file of moved.flatMap((move) => [...filesOf(trees, move)]))
      expect(file.to.entry).toEqual(file.from.entry);
    found += moved.length;
  });
  fc.assert(property, SEEDED);
  expect(found).toBeGreaterThan(10);
});

test('passing over files by size finds what looking at each would', () => {
  const wanted = (size: number) => size % 2 === 0;
  const property = fc.property(tree, (sketch) => {
    const trees = new Drafts();
    const top = atRoot(plant(trees, sketch));
    expect([...filesOfSize(trees, top, wanted)]).toEqual(
      [...walkFiles(trees, top)].filter(({ entry }) => wanted(entry.size)),
    );
  });
  fc.assert(property, SEEDED);
});
