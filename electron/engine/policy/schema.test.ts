import fs from 'node:fs';
import Ajv from 'ajv';
import { format, resolveConfig } from 'prettier';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { FIELDS } from './fields.ts';
import { parsePolicy } from './parse.ts';
import { policyJsonSchema, toFileKey } from './schema.ts';

const published = `${import.meta.dirname}/../../../build/deploy/policy.schema.json`;
const example = fs.readFileSync(published.replace('schema.json', 'example.toml'), 'utf8');

// After a change to the schema, vitest's --update writes the published one again.
test('the published JSON Schema is the schema in code', async () => {
  const options = { ...(await resolveConfig(published)), filepath: published };
  await expect(await format(JSON.stringify(policyJsonSchema()), options)).toMatchFileSnapshot(published);
});

test('a validator and Lifeboat both accept the example, and both refuse it spoilt', () => {
  const validate = new Ajv().compile(JSON.parse(fs.readFileSync(published, 'utf8')));
  const read = (text: string) => parsePolicy({ file: '/p.toml', scope: 'user', text });
  expect(validate(parse(example))).toBe(true);
  expect(read(example).mirrors.map(({ name }) => name)).toEqual(['film', 'accounts']);
  for (const [good, bad] of [
    ['gone_files', 'gone_file'],
    ['min_copies = 3', 'min_copies = "3"'],
    ['name = "film"', ''],
    ['["all"]', '["everything"]'],
  ]) {
    expect(validate(parse(example.replace(good, bad)))).toBe(false);
    expect(() => read(example.replace(good, bad))).toThrow(/line \d+/);
  }
});

test('no beginning of the example passes for a policy that sets anything', () => {
  const accepted = Array.from(example.trimEnd(), (_, length) => example.slice(0, length)).filter((text) => {
    try {
      return !parsePolicy({ file: '/p.toml', scope: 'machine', text }).isEmpty;
    } catch (error) {
      return error.code !== 'bad-policy';
    }
  });
  expect(accepted).toEqual([]);
});

test('a policy has a key for everything that can be set, and no other', () => {
  const keys = Object.entries(policyJsonSchema().properties.mirror.items.properties).flatMap(([key, node]) =>
    node.properties ? Object.keys(node.properties).map((inner) => `${key}.${inner}`) : key,
  );
  expect(keys.sort()).toEqual(['name', 'folder', 'locked', ...[...FIELDS.keys()].map(toFileKey)].sort());
});
