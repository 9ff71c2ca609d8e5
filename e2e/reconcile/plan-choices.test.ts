// Which snapshot, base and server a plan compares.
import fs from 'node:fs';
import { beforeAll, expect, test, vi } from 'vitest';
import { type TestMirror, useSite } from '../rig/mirror.ts';
import { keepCopy, put, shell } from '../rig/scene.ts';
import { planOf } from './planning.ts';

const { site, addMirror } = useSite();
let mirror: TestMirror;

beforeAll(async () => {
  mirror = await addMirror();
  put(mirror.tree, 'docs/script', 'a\nb\nc\n');
  await mirror.sync();
  put(mirror.tree, 'docs/script', 'A\nb\nc\n');
  await mirror.sync();
  put(mirror.tree, 'docs/script', 'a\nb\nC\n');
  await mirror.sync();
});

test('the newest snapshot is the default, and a later one than that chosen is never an older version', async () => {
  expect((await planOf(mirror)).summary).toMatchObject({ snapshot: 's3', base: null, counts: { agree: 1 } });
  expect((await planOf(mirror, { at: 's2' })).rules).toEqual({ 'docs/script': 'differs' });
});

test('a snapshot serves as the base, and history gives the ancestor of a merge', async () => {
  const { merges, summary, rows } = await planOf(mirror, { at: 's2', base: 'S1' });
  expect([...merges.values()].map(String)).toEqual(['A\nb\nC\n']);
  expect(summary.base).toBe('s1');
  expect(rows['docs/script']).toMatchObject({ verdict: 'review', canMerge: true, base: { size: 6 } });
});

test('a base that is unknown, ambiguous or not the top of the project is refused', async () => {
  const refusal = (base: string) =>
    planOf(mirror, { base }).catch(({ code, message }) => `${code}: ${message}`);
  expect(await refusal('b9')).toMatch(/^not-found: .*no recorded listing b9/);
  expect(await refusal('s9')).toMatch(/^not-found: .*no snapshot s9/);
  for (const base of ['', mirror.at('nowhere')])
    expect(await refusal(base)).toMatch(/^not-found: .*is no folder/);
  expect(await refusal(put(mirror.at(), 'file', ''))).toMatch(/is not a folder/);
  expect(await refusal(mirror.folder)).toMatch(/^usage: .*no name in common/);

  fs.renameSync(keepCopy(mirror), mirror.at('s1'));
  const cwd = vi.spyOn(process, 'cwd').mockReturnValue(mirror.at());
  try {
    expect(await refusal('s1')).toMatch(/^usage: .*write \.\/s1/);
    expect((await planOf(mirror, { base: './s1' })).summary.base).toBe(mirror.at('s1'));
  } finally {
    cwd.mockRestore();
  }
});

test('what the base cannot show counts as no base, and not as absent from it', async () => {
  const base = keepCopy(mirror);
  shell(base, 'chmod 0 docs');
  expect((await planOf(mirror, { at: 's2', base })).rules).toEqual({ 'docs/script': 'differs' });
});

test('another server can be named, and a folder that is gone is an error and never an empty tree', async () => {
  const source = `studio:${mirror.at('rebuilt')}`;
  await expect(planOf(mirror, { source })).rejects.toMatchObject({
    code: 'source-missing',
    message: expect.stringContaining(`lifeboat restore film ${source}`),
  });
  fs.mkdirSync(mirror.at('rebuilt'));
  const { sshConfig } = site();
  const { rules, summary } = await planOf(mirror, { source, sshConfig });
  expect(rules).toEqual({ 'docs/script': 'missing' });
  expect(summary).toMatchObject({ source, sshConfig });
});

test('planning carries on after the link drops', async () => {
  const { rules } = await planOf(mirror, { at: 's2', base: 's1' }, { comparing: site().link.cut });
  expect(rules).toEqual({ 'docs/script': 'conflict' });
});
