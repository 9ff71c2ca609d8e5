import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { useSite } from './rig/mirror.ts';
import { write } from './rig/trees.ts';

const { addMirror } = useSite();

test('a removed mirror keeps its files, and can be opened again', async () => {
  const { cli, tree, current, sync } = await addMirror();
  write(tree, 'cut.edl', 'final');
  await sync();
  const folder = path.dirname(current);
  expect(await cli.json('remove', 'film')).toEqual({ code: 0, body: { name: 'film', folder } });
  expect((await cli.json('status')).body.mirrors).toEqual([]);
  expect((await cli.json('remove', 'film')).body.error.code).toBe('unknown-mirror');
  await cli.must('open', folder);
  await cli.must('verify', 'film');
  expect(fs.readFileSync(path.join(current, 'cut.edl'), 'utf8')).toBe('final');
});

test('a mirror can be removed while its folder is away, or its entry is spoilt', async () => {
  const { cli, current } = await addMirror();
  const folder = path.dirname(current);
  fs.renameSync(folder, `${folder}-away`);
  await cli.must('remove', 'film');

  await cli.must('open', `${folder}-away`);
  fs.writeFileSync(path.join(cli.options.env.LIFEBOAT_HOME, 'mirrors', 'film.json'), '{');
  expect((await cli.json('remove', 'film')).body).toEqual({ name: 'film', folder: null });
  expect((await cli.json('status')).body.mirrors).toEqual([]);
});
