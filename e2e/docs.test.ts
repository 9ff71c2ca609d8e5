import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';

const root = path.join(import.meta.dirname, '..');
const read = (file: string) => fs.readFileSync(path.join(root, file), 'utf8');
const pages = [
  'README.md',
  'CONTRIBUTING.md',
  'SECURITY.md',
  ...fs.readdirSync(path.join(root, 'docs')).map((name) => `docs/${name}`),
].filter((file) => file.endsWith('.md'));

test('every promise in the safety page names a test that exists', () => {
  const citations = [
    ...read('docs/safety.md').matchAll(/\(\.\.\/([\w/.-]+\.test\.ts)\): ((?:"[^"]+"(?:, )?)+)/g),
  ];
  expect(citations.length).toBeGreaterThan(100);
  const unknown = citations.flatMap(([, file, names]) =>
    [...names.matchAll(/"([^"]+)"/g)]
      .filter(([, name]) => !read(file).includes(name))
      .map(([, name]) => `${file}: ${name}`),
  );
  expect(unknown).toEqual([]);
});

test.each(pages)('every link in %s leads to a file', (page) => {
  const targets = [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => target);
  expect(targets.filter((target) => !fs.existsSync(path.join(root, path.dirname(page), target)))).toEqual([]);
});

const proseOf = (page: string) => read(page).replace(/^ *```[^]*?^ *```/gm, '');

/** As GitHub names them: lower case, no punctuation, and a number after a repeat. */
function anchorsOf(page: string) {
  const slugs = [...proseOf(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, at) => {
    const repeats = slugs.slice(0, at).filter((earlier) => earlier === slug).length;
    return repeats ? `${slug}-${repeats}` : slug;
  });
}

test('every #anchor in a link is a heading of its page', () => {
  const links = pages.flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)#([^)]+)\)/g)].map(([, file, anchor]) => ({
      page,
      target: file ? path.join(path.dirname(page), file) : page,
      anchor,
    })),
  );
  expect(links.length).toBeGreaterThan(50);
  expect(links.filter(({ target, anchor }) => !anchorsOf(target).includes(anchor))).toEqual([]);
});

test('every source file that a page names by its full path exists', () => {
  const named = pages.flatMap(
    (page) => proseOf(page).match(/(?<=`)(?:build|e2e|electron|renderer|shared)\/[\w/.-]+(?=`)/g) ?? [],
  );
  expect(named.length).toBeGreaterThan(10);
  expect(named.filter((file) => !fs.existsSync(path.join(root, file)))).toEqual([]);
});
