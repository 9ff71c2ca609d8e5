import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anyEntry, anyFolder, anyName, plant } from './arbitraries.ts';
import { decodeTree, EMPTY_TREE, encodeTree } from './codec.ts';
import { fromText } from './names.ts';
import { Drafts } from './trees.ts';

const seeded = { seed: 1, numRuns: 150 };
const entry = anyEntry(anyName).map((each) =>
  each.kind === 'folder' ? { ...each, tree: EMPTY_TREE } : each,
);

test('any listing comes back from its bytes exactly', () => {
  const aliased = fc
    .tuple(entry, fc.option(anyName, { nil: undefined }))
    .map(([each, alias]) => ({ ...each, alias }));
  const roundTrip = fc.property(fc.array(aliased), (entries) => {
    expect(decodeTree(encodeTree(entries).body)).toEqual(entries);
  });
  fc.assert(roundTrip, seeded);
});

test('a listing that is cut short is reported as damage', () => {
  const cutShort = fc.property(fc.array(entry), fc.nat(), (entries, place) => {
    const { body } = encodeTree(entries);
    expect(() => decodeTree(body.subarray(0, place % body.length))).toThrow(/The catalog holds/);
  });
  fc.assert(cutShort, seeded);
});

test.each([{ name: '..' }, { name: 'a/b' }, { name: '' }, { alias: '../a' }, { target: 'a\0' }])(
  'a stored link with %j is reported as damage',
  (odd) => {
    const link = { kind: 'link', name: 'a', target: 'b', mode: 0, uid: 0, gid: 0, mtime: 0n, ...odd };
    expect(() => decodeTree(encodeTree([link]).body)).toThrow(/The catalog holds an impossible name/);
  },
);

test('each digest covers what it should, at any depth, and nothing more', () => {
  const [file] = fc.sample(
    entry.filter(({ kind }) => kind === 'file'),
    seeded,
  );
  const [folder] = fc.sample(
    entry.filter(({ kind }) => kind === 'folder'),
    seeded,
  );
  const refOf = (change) =>
    plant(new Drafts(), [{ entry: folder, children: [{ entry: { ...file, ...change }, children: [] }] }])
      .tree;
  const moves = (change) => ['id', 'stamp', 'shape'].filter((key) => refOf(change)[key] !== refOf({})[key]);

  expect(moves({ hash: '0'.repeat(64) })).toEqual(['id']);
  expect(moves({ alias: fromText('other') })).toEqual(['id']);
  expect(moves({ stamp: 77 })).toEqual(['id', 'stamp']);
  for (const change of [
    { name: 'other' },
    { size: 77 },
    { mode: 77 },
    { uid: 77 },
    { gid: 77 },
    { linkGroup: 77 },
    { mtime: file.mtime + 1n },
  ])
    expect(moves(change)).toEqual(['id', 'stamp', 'shape']);
});

test('a folder counts the files and bytes beneath it', () => {
  const sizes = (folder) =>
    folder.flatMap(({ entry, children }) => (entry.kind === 'folder' ? sizes(children) : (entry.size ?? [])));
  const counts = fc.property(anyFolder(entry), (folder) => {
    const bytes = sizes(folder).reduce((a, b) => a + b, 0);
    expect(plant(new Drafts(), folder).tree).toMatchObject({ files: sizes(folder).length, bytes });
  });
  fc.assert(counts, { ...seeded, numRuns: 40 });
});
