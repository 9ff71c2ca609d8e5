import { isUtf8 } from 'node:buffer';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anyEntry, anyFolder, anyName, plant } from './arbitraries.ts';
import { fromText, toBuffer } from './names.ts';
import { folded, spell, spellTree } from './spelling.ts';
import { Drafts } from './trees.ts';
import { atRoot, walk } from './walk.ts';

const WINDOWS = { windowsNames: true, utf8Only: true, foldsNames: true };
const seeded = { seed: 1, numRuns: 300 };
const built = (pieces: string[], maxLength: number) =>
  fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength }).map((parts) => fromText(parts.join('')));
const awkward = built(
  ['~', '%', '~%', '3A', ':', '.', ' ', 'nul', 'COM1', 'a', '\\', '\n', '\u200c', 'é'],
  5,
);
const twins = built(['a', 'A', 'é', 'e\u0301', 'É', '~%41', '\u200c'], 2);
const unspell = (name: string) =>
  name.replace(/~%([0-9A-F]{2})/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)));

test('any name is spelled as one that Windows allows, and can be read back from its spelling', () => {
  const property = fc.property(fc.oneof(anyName, awkward), fc.nat(1), (name, forced) => {
    const spelled = spell(name, WINDOWS, forced);
    expect(isUtf8(toBuffer(spelled))).toBe(true);
    expect(spelled.length).toBeLessThanOrEqual(255);
    expect(spelled).not.toMatch(/[<>:"\\|?*]|[^ -\xff]|[. ]$|^(nul|com1) *(\.|$)/i);
    if (!/~%~[0-9a-f]{16}$/.test(spelled)) expect(unspell(spelled)).toBe(name);
  });
  fc.assert(property, { ...seeded, numRuns: 1000 });
});

test('an ordinary name keeps its spelling', () => {
  for (const name of ['Shot 010 (final).blend', '100%', '~backup', 'café', '映画', '.hidden', 'console'].map(
    fromText,
  ))
    expect(spell(name, WINDOWS)).toBe(name);
});

test.each([
  ['PROGRA~1', 'PROGRA~%7E1'],
  ['notes~12.txt', 'notes~%7E12.txt'],
  ['too long~1.txt', 'too long~1.txt'],
  ['notes~1.blend', 'notes~1.blend'],
  ['a\uffff', 'a~%EF~%BF~%BF'],
])("%s, beside NTFS's short names and the characters that APFS refuses, is spelled %s", (name, spelled) => {
  expect(spell(fromText(name), WINDOWS)).toBe(spelled);
});

test('names too long to spell out stay distinct', () => {
  const [one, other] = ['a', 'b'].map((end) => spell(fromText(':'.repeat(254) + end), WINDOWS));
  expect(one).not.toBe(other);
});

test.each([
  ['readme', 'README'],
  ['é', 'e\u0301'],
  ['ß', 'ẞ'],
  ['ς', 'σ'],
  ['k', '\u212a'],
  ['link', 'li\u200cnk'],
])('%s and %s count as one name on a disk that folds them', (one, other) => {
  expect(folded(fromText(one), WINDOWS)).toBe(folded(fromText(other), WINDOWS));
});

test('twins never share a place on the disk, and what is there already keeps its place', () => {
  const folder = anyFolder(anyEntry(twins), 1);
  const property = fc.property(folder, folder, (first, second) => {
    const trees = new Drafts();
    const places = (root) => new Map([...walk(trees, atRoot(root))].map(({ path, place }) => [path, place]));
    const held = spellTree(trees, undefined, plant(trees, first), WINDOWS);
    const now = places(spellTree(trees, held, plant(trees, second), WINDOWS));
    expect(new Set([...now.values()].map((place) => folded(place, WINDOWS))).size).toBe(now.size);
    for (const [path, place] of places(held)) expect(now.get(path) ?? place).toBe(place);
  });
  fc.assert(property, seeded);
});
