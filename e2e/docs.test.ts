import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';

const root = path.join(import.meta.dirname, '..');
const read = (file: string) => fs.readFileSync(path.join(root, file), 'utf8');
const pages = ['README.md', ...fs.readdirSync(path.join(root, 'docs')).map((name) => `docs/${name}`)].filter(
  (file) => file.endsWith('.md'),
);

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
