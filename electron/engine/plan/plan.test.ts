import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sha256 } from '../hash.ts';
import { EMPTY_ROOT } from '../tree/codec.ts';
import { byName } from '../tree/names.ts';
import { Drafts } from '../tree/trees.ts';
import { atRoot, walkFiles } from '../tree/walk.ts';
import { advance } from './advance.ts';
import { removals } from './arrivals.ts';
import { Plan } from './plan.ts';

/** Contents by path. */
type Files = Record<string, string>;

const SEEDED = { seed: 20_240_101, numRuns: 400 };
const ANY_NAME = { windowsNames: false, utf8Only: false, foldsNames: false };
const hashOf = (content: string) => sha256(Buffer.from(content));

/** A file's date follows its content, as a move keeps it. Where a name is both, the folder wins. */
function build(trees: Drafts, files: Files, known: (path: string) => boolean, prefix = '') {
  const below = Object.keys(files).filter((path) => path.startsWith(prefix));
  const entries = [...new Set(below.map((path) => path.slice(prefix.length).split('/')[0]))].map((name) => {
    const path = prefix + name;
    if (below.some((other) => other.startsWith(`${path}/`)))
      return { ...build(trees, files, known, `${path}/`), name };
    const [size, hash] = [files[path].length, hashOf(files[path])];
    const attributes = { name, mode: 0o644, uid: 0, gid: 0, mtime: BigInt(`0x${hash.slice(0, 8)}`) };
    return {
      kind: 'file',
      ...attributes,
      size,
      linkGroup: 0,
      stamp: 0,
      hash: known(path) ? hash : undefined,
    };
  });
  return { ...EMPTY_ROOT, tree: trees.write(entries.sort(byName)) };
}

function planFor(before: Files, after: Files, blind = false) {
  const trees = new Drafts();
  const head = build(trees, before, () => true);
  const target = build(trees, after, (path) => before[path] === after[path]);
  const hashes = new Map(
    blind ? [] : Object.entries(after).map(([path, content]) => [path, hashOf(content)]),
  );
  const sides = { trees, head, target };
  return new Plan(sides, removals(sides), hashes, blind);
}

const contents = ({ trees }: Plan, root) =>
  new Map([...walkFiles(trees, atRoot(root))].map(({ path, entry }) => [path, entry.hash]));
const pathsOf = (files) => files.map((file) => file.path).sort();
const arriving = (plan: Plan) => [
  ...plan.moves.map(({ to }) => to),
  ...plan.replacements.map(({ after }) => after),
  ...plan.additions(),
];

// Few names and few contents, so that twins, swaps and files that become folders are common.
const anyPath = fc
  .array(fc.constantFrom('a', 'b', 'c'), { minLength: 1, maxLength: 3 })
  .map((parts) => parts.join('/'));
const anyContent = fc.constantFrom('', 'x', 'y', 'zz', 'x'.repeat(400), 'y'.repeat(900));
const anyFiles = fc.dictionary(anyPath, anyContent, { maxKeys: 14, size: 'max' });

describe.each([false, true])('with blind set to %s', (blind) => {
  const forAnyChange = (check: (plan: Plan, after: Files, coins: Iterator<boolean>) => void) =>
    fc.assert(
      fc.property(anyFiles, anyFiles, fc.infiniteStream(fc.boolean()), (before, after, coins) =>
        check(planFor(before, after, blind), after, coins),
      ),
      SEEDED,
    );

  test('every new or changed file arrives exactly once', () =>
    forAnyChange((plan, after) => {
      const old = contents(plan, plan.head);
      const changed = [...contents(plan, plan.target).keys()].filter(
        (path) => old.get(path) !== hashOf(after[path]),
      );
      expect(pathsOf(arriving(plan))).toEqual(changed.sort());
    }));

  test('every old file that leaves is accounted for once, unless its content is elsewhere', () =>
    forAnyChange((plan, after) => {
      const replaced = plan.replacements.flatMap(({ before, displaces }) =>
        displaces ? [before, displaces] : [before],
      );
      const accounted = pathsOf([...plan.moves.map(({ from }) => from), ...replaced, ...plan.gone]);
      expect(new Set(accounted).size).toBe(accounted.length);
      const now = new Map([...contents(plan, plan.target).keys()].map((path) => [path, hashOf(after[path])]));
      for (const [path, hash] of contents(plan, plan.head)) {
        if (now.get(path) === hash) expect(accounted).not.toContain(path);
        else if (!now.has(path) || ![...now.values()].includes(hash)) expect(accounted).toContain(path);
      }
      for (const { from, to } of plan.moves) expect(now.get(to.path)).toBe(from.entry.hash);
    }));

  test('however files are shuffled and renamed, none is gone', () => {
    const shuffled = fc.shuffledSubarray([...'abcdefghijkl'], { minLength: 8, maxLength: 8 });
    const eight = fc.array(anyContent.filter(Boolean), { minLength: 8, maxLength: 8 });
    fc.assert(
      fc.property(eight, shuffled, shuffled, (data, from, to) => {
        const at = (names: string[]) => Object.fromEntries(names.map((name, index) => [name, data[index]]));
        expect([...planFor(at(from), at(to), blind).gone]).toEqual([]);
      }),
      SEEDED,
    );
  });

  test('a batch holds only old or landed files, and the last one makes the copy the target', () =>
    forAnyChange((plan, after, coins) => {
      const land = (head, files, last: boolean, vacated = []) => {
        const landed = new Map(
          files.map(({ path, entry }) => [path, { ...entry, hash: hashOf(after[path]) }]),
        );
        const landing = {
          files: landed,
          vacated: new Set(vacated),
          last,
          hashOf: (file) => plan.hashOf(file),
        };
        return advance(plan.trees, head, plan.target, landing, ANY_NAME);
      };
      const moved = plan.moves.map(({ to }) => to);
      const early = arriving(plan).filter((file) => moved.includes(file) || coins.next().value);
      const vacated = plan.moves.map(({ from }) => from.path);
      const partial = land(plan.head, early, false, vacated);

      const overlaps = (a: string, b: string) => `${a}/`.startsWith(`${b}/`) || `${b}/`.startsWith(`${a}/`);
      const staying = [...contents(plan, plan.head)].filter(
        ([path]) => !vacated.includes(path) && !early.some((file) => overlaps(file.path, path)),
      );
      expect(contents(plan, partial)).toEqual(
        new Map([...staying, ...early.map(({ path }) => [path, hashOf(after[path])])]),
      );

      const late = arriving(plan).filter(({ path }) => !early.some((file) => file.path === path));
      expect(land(partial, late, true).tree.id).toBe(build(plan.trees, after, () => true).tree.id);
    }));

  test('a changed file whose content never arrives keeps its old version', () =>
    forAnyChange((plan) => {
      const landing = {
        files: new Map(),
        vacated: new Set(),
        last: true,
        hashOf: (file) => plan.hashOf(file),
      };
      const result = contents(plan, advance(plan.trees, plan.head, plan.target, landing, ANY_NAME));
      const [old, wanted] = [contents(plan, plan.head), contents(plan, plan.target)];
      for (const [path, hash] of result) expect(hash).toBe(old.get(path));
      for (const [path, hash] of old) if (wanted.has(path)) expect(result.get(path)).toBe(hash);
    }));
});

test('a file moved and edited is not gone while it keeps its name and is within twice its size', () => {
  const gone = (path: string, size: number) =>
    [...planFor({ 'a/scene': 'x'.repeat(1000) }, { [path]: 'y'.repeat(size) }).gone].length;
  expect([gone('b/scene', 500), gone('b/scene', 2000)]).toEqual([0, 0]);
  expect([gone('b/scene', 499), gone('b/scene', 2001), gone('b/other', 1000)]).toEqual([1, 1, 1]);
});

test('namesakes that were moved and edited are found behind any number that were deleted', () => {
  const scenes = (folder: string, count: number, content: string) =>
    Object.fromEntries(
      Array.from({ length: count }, (_, index) => [`${folder}${index}/scene`, content + index]),
    );
  const before = { ...scenes('a', 40, 'x'), ...scenes('b', 200, 'x'.repeat(900)) };
  expect([...planFor(before, scenes('c', 200, 'y'.repeat(900))).gone]).toHaveLength(40);
});
