import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { display, fromText } from './names.ts';
import { patternFor, Patterns } from './patterns.ts';

const repository = fs.mkdtempSync(`${os.tmpdir()}/patterns-`);
afterAll(() => fs.rmSync(repository, { recursive: true }));

const FOLDERS = ['a', 'ab', 'a/a', 'a/ab', 'ab/a', 'a/a/a', 'a/ab/a', 'a/ab/a/ab'];
const NAMES = [
  'b',
  'ba',
  'aab',
  'abab',
  'a.b',
  'B',
  '1',
  '-',
  ']',
  '[',
  '*',
  '!b',
  '#b',
  'b ',
  'é',
  'a\nb',
  '\\',
];
const FILES = ['', ...FOLDERS.map((folder) => `${folder}/`)].flatMap((at) => NAMES.map((name) => at + name));
const PIECES = [
  ...'a a a b b ab * * * * ? ? . B 1 - é ] ! # \\! \\# \\* \\[ \\\\ \\a'.split(' '),
  ...'[ab] [!a] [^b] [a-c] [c-a] []a] [a-] [--1] [\\]] [a/b] [[] [[:alpha:]] [![:digit:]B] [[:punct:]-b]'.split(
    ' ',
  ),
  ...[' ', '\\ '],
];

// Versions of Git disagree about two stars that are only part of a name.
const name = fc
  .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 4 })
  .map((pieces) => pieces.join('').replace(/\*+/g, '*'));
const pattern = fc
  .tuple(
    fc.constantFrom('', '', '', '/', '!', '!/'),
    fc.array(fc.oneof(name, fc.constantFrom('**', '**', '*', 'a', 'ab', 'b', '*a*', '*a*b*')), {
      minLength: 1,
      maxLength: 5,
      size: 'xsmall',
    }),
    fc.constantFrom('', '', '', '/'),
  )
  .map(([start, names, end]) => start + names.join('/') + end)
  .filter((text) => !/^!?\.\.?\//.test(text));
const lists = fc.sample(fc.array(pattern, { minLength: 1, maxLength: 4 }), { seed: 1, numRuns: 400 });
lists.push(['**/a/**/a/**/b'], ['a/**/ab/**/*a*b'], ['a/**/**'], ['a/*', '!a/ab'], ['b   '], ['a/**/a/**/']);

/** Runs every rule on every path, as the helper does. */
function matchInPython(rules: string[], paths: string[]): boolean[][] {
  const program = `import json, re, sys
rules, paths = json.load(sys.stdin)
matchers = [re.compile(rule.encode(), re.DOTALL).fullmatch for rule in rules]
print(json.dumps([[bool(matches(path.encode('latin1'))) for path in paths] for matches in matchers]))`;
  const options = {
    input: JSON.stringify([rules, paths]).replace(
      /[\x80-\xff]/g,
      (byte) => `\\u00${byte.charCodeAt(0).toString(16)}`,
    ),
    maxBuffer: 1 << 26,
    timeout: 50_000,
  };
  return JSON.parse(execFileSync('python3', ['-W', 'error', '-c', program], options).toString());
}

test('random patterns exclude exactly what Git ignores', () => {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  const git = (args: string[], input = '') =>
    spawnSync('git', args, { cwd: repository, env, input, encoding: 'utf8' });
  git(['init']);
  for (const folder of FOLDERS) fs.mkdirSync(`${repository}/${folder}`);
  const paths = [...FOLDERS, ...FILES];
  let telling = 0;
  for (const list of lists) {
    fs.writeFileSync(`${repository}/.gitignore`, `${list.join('\n')}\n`);
    const { stdout, stderr } = git(
      ['-c', 'core.ignoreCase=false', 'check-ignore', '--stdin', '-z'],
      paths.join('\0'),
    );
    const patterns = new Patterns(list);
    const excluded = paths.filter((path) => patterns.covers(fromText(path), FOLDERS.includes(path)));
    expect(stderr).toBe('');
    expect(excluded, JSON.stringify(list)).toEqual(stdout.split('\0').slice(0, -1));
    if (excluded.length > 0 && excluded.length < paths.length) telling++;
  }
  expect(telling).toBeGreaterThan(100);
});

test('every rule means the same to Python as to JavaScript', () => {
  const rules = lists.flatMap((list) => new Patterns(list).rules.map((rule) => rule.expression));
  const paths = [...FOLDERS, ...FILES].map(fromText);
  const regexes = rules.map((rule) => new RegExp(`^(?:${rule})$`, 's'));
  expect(matchInPython(rules, paths)).toEqual(regexes.map((regex) => paths.map((path) => regex.test(path))));
});

// With plain backtracking, each of these would outlast the universe.
test.each([
  ['many stars in a name', `${'*a'.repeat(30)}*b`, 'a'.repeat(255)],
  ['many double stars', `${'**/a/'.repeat(30)}b`, `${'a/'.repeat(199)}a`],
  ['double stars in a row', `${'**/'.repeat(30)}b`, `${'a/'.repeat(199)}a`],
  ['both', `${'**/*a*a*/'.repeat(15)}b`, `${'aaaaaaaaaaaaaaaaaa/'.repeat(199)}a`],
])('a near miss with %s comes to an end', (_, glob, path) => {
  const patterns = new Patterns([glob]);
  const [miss, hit] = [fromText(path), fromText(`${path.slice(0, -1)}b`)];
  expect([miss, hit].map((each) => patterns.matches(each, false))).toEqual([false, true]);
  expect(matchInPython([patterns.rules[0].expression], [miss, hit])).toEqual([[false, true]]);
});

test.each(['[a', `[${'\\a'.repeat(60)}`, 'a\\', '[[:vowel:]]', './cache', '*a'.repeat(120)])(
  'a pattern that could never match is refused: %s',
  (glob) => expect(() => new Patterns([glob])).toThrow(expect.objectContaining({ code: 'usage' })),
);

test('a pattern may be as long as a path, and no longer', () => {
  expect(new Patterns(['[a-z]'.repeat(4095)]).matches(fromText('a'.repeat(4095)), false)).toBe(true);
  expect(() => new Patterns(['a'.repeat(50_000)])).toThrow(
    /^The pattern "a{300}\.\.\." is longer than any path/,
  );
});

test('a class of endless openings is refused without a search for the end of each', () => {
  expect(() => new Patterns(['[:'.repeat(200_000)])).toThrow(/never closed/);
});

test('the pattern offered for a path matches that path alone', () => {
  for (const path of FILES) {
    const patterns = new Patterns([patternFor(path)]);
    expect(FILES.filter((other) => patterns.matches(fromText(other), false))).toEqual([path]);
  }
});

test.each(['latin\xe9', 'two\nlines', 'next\xc2\x85line'])(
  'the pattern offered for %j can be typed, and matches',
  (path) => {
    const pattern = patternFor(display(path));
    expect(pattern).toMatch(/^[ -~]+$/);
    expect(
      [path, 'latine', 'two lines'].filter((each) => new Patterns([pattern]).matches(each, false)),
    ).toEqual([path]);
  },
);
