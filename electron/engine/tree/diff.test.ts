import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { anyEntry, anyFolder, plant } from './arbitraries.ts';
import { diff, superseded } from './diff.ts';
import { fromText, parentOf } from './names.ts';
import { Drafts } from './trees.ts';
import { atRoot, walk } from './walk.ts';

// Few distinct entries, so that two trees have much in common.
const pool = fc.sample(anyEntry(fc.constantFrom(...['a', 'a.b', 'a0', 'é'].map(fromText))), {
  seed: 1,
  numRuns: 14,
});
const folder = anyFolder(fc.constantFrom(...pool));
const flat = (trees, root) => new Map([...walk(trees, atRoot(root))].map(({ path, entry }) => [path, entry]));

function forAnyTwoTrees(check) {
  const property = fc.property(folder, folder, (one, other) => {
    const trees = new Drafts();
    check(trees, plant(trees, one), plant(trees, other));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
}

test('applying the changes to one tree gives the other, and none of them is needless', () => {
  forAnyTwoTrees((trees, from, to) => {
    const state = flat(trees, from);
    for (const { before, after } of diff(trees, from, to)) {
      const { path } = before ?? after;
      expect(before?.entry).toEqual(state.get(path));
      expect(before?.entry).not.toEqual(after?.entry);
      if (before && after) expect(before.entry.kind).toBe(after.entry.kind);
      if (after) expect(state.get(parentOf(path)).kind).toBe('folder');
      if (after) state.set(path, after.entry);
      else state.delete(path);
    }
    expect(state).toEqual(flat(trees, to));
  });
});

test('the superseded files are those whose content is no longer at their path', () => {
  forAnyTwoTrees((trees, from, to) => {
    const now = flat(trees, to);
    const isKept = (path, { hash }) => now.get(path)?.kind === 'file' && now.get(path).hash === hash;
    const expected = [...flat(trees, from)].filter(
      ([path, entry]) => entry.kind === 'file' && !isKept(path, entry),
    );
    expect([...superseded(trees, from, to)].map(({ path }) => path)).toEqual(expected.map(([path]) => path));
  });
});

test('folders that are equal are never read', () => {
  const trees = new Drafts();
  const file = { entry: pool.find(({ kind }) => kind === 'file'), children: [] };
  const same = { entry: { ...pool.find(({ kind }) => kind === 'folder'), name: 'same' }, children: [file] };
  const [from, to] = [plant(trees, [same]), plant(trees, [same, file])];
  const read = vi.spyOn(trees, 'encoded');
  expect([...diff(trees, from, to)].map(({ after }) => after.path)).toEqual(['', file.entry.name]);
  expect(read.mock.calls.map(([tree]) => tree.id)).toEqual([from.tree.id, to.tree.id]);
});
