import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { loadMirror } from '../../electron/engine/mirror/mirror.ts';
import { storedVersions } from '../../electron/engine/store/history.ts';
import { packagesBehind } from '../../shared/guard.ts';
import { TRANSPORTS } from '../rig/mirror.ts';
import { dice, write } from '../rig/trees.ts';
import {
  edit,
  expectHeld,
  expectPasses,
  LAST_YEAR,
  onServer,
  remove,
  rewrite,
  scramble,
  shots,
  shout,
  useStudio,
} from './studio.ts';

const { site, mirrored } = useStudio();

const JPEG = Buffer.from([0xff, 0xd8, 0xff, 0xe0]);
const photos = (tree: string) =>
  Array.from({ length: 12 }, (_, index) =>
    write(tree, `${index}.jpg`, Buffer.concat([JPEG, dice(index).bytes(2000)])),
  );

describe.each(TRANSPORTS)('over %s', (transport) => {
  /** Does `harm` to one file more than may pass, sees the hold, puts that one back, and sees the rest pass. */
  async function expectLimit(sign: string, limit: number, harm: (files: string[]) => void, fill = shots) {
    const { mirror, files, backUp } = await mirrored(transport, fill);
    const backup = await backUp();
    harm(files.slice(0, limit));
    expect((await expectHeld(mirror, sign)).findings[0].files).toBe(limit);
    await onServer(mirror, `cp -a ${backup}/. .`);
    await expectPasses(mirror);
    harm(files.slice(0, limit - 1));
    await expectPasses(mirror);
  }

  test('an empty source holds, however small the copy', async () => {
    const { mirror, files } = await mirrored(transport, (tree) => [write(tree, 'only', 'file')]);
    remove(files);
    await expectHeld(mirror, 'source-empty');
    write(mirror.tree, '.DS_Store', 'litter');
    await expectHeld(mirror, 'source-empty');
  });

  test('50 files gone hold, and 49 pass', () => expectLimit('gone', 50, remove));

  test('half of a tree of 10 files gone holds, and 4 of them pass', () =>
    expectLimit('gone', 5, remove, (tree) =>
      Array.from({ length: 10 }, (_, index) => write(tree, `${index}`, `${index}`)),
    ));

  test.for([
    ['emptied', () => ''],
    ['zero-filled', (old: Buffer) => Buffer.alloc(old.length)],
    ['cut off', (old: Buffer) => old.subarray(0, old.length >> 1)],
    ['turned to noise', scramble],
  ] as const)('10 files %s hold, and 9 pass', ([, change]) =>
    expectLimit('mangled', 10, (files) => rewrite(files, change)),
  );

  test('10 files that lost their signature hold, and 9 pass', () =>
    expectLimit('mangled', 10, (files) => rewrite(files, scramble), photos));

  test('10 files that went back to an earlier date hold, and 9 pass', () =>
    expectLimit('back-in-time', 10, (files) => rewrite(files, edit, LAST_YEAR - 1e6)));

  test('an old backup restored with new dates holds', async () => {
    const { mirror, files, backUp } = await mirrored(transport);
    await backUp();
    rewrite(files.slice(0, 10), shout);
    await expectPasses(mirror);
    await onServer(mirror, 'cp -r ../backup/. .');
    await expectHeld(mirror, 'back-in-time');
  });

  test('an old backup kept inside the tree, and moved over the work, holds', async () => {
    const { mirror, files } = await mirrored(transport);
    await onServer(mirror, 'cp -a shot10 shot10.bak');
    rewrite(files.slice(0, 12), shout);
    await expectPasses(mirror);
    await onServer(mirror, 'mv shot10.bak/* shot10');
    await expectHeld(mirror, 'back-in-time');
  });

  test('files that are scrambled and renamed, or scrambled and moved, hold', async () => {
    const { mirror, files } = await mirrored(transport);
    rewrite(files, scramble);
    await onServer(mirror, 'mkdir moved; mv shot* moved');
    await expectHeld(mirror, 'mangled');
    await mirror.sync({ accept: true });
    const moved = files.map((file) => file.replace('/shot', '/moved/shot'));
    rewrite(moved, scramble);
    for (const file of moved) fs.renameSync(file, `${file}.locked`);
    await expectHeld(mirror, 'gone');
  });

  test('files moved to where they cannot be read count as gone', async () => {
    const { mirror } = await mirrored(transport);
    await onServer(mirror, 'mkdir moved; mv shot* moved; chmod 0 moved/*/*');
    await expectHeld(mirror, 'gone');
  });

  test('a scrambled tree is held on a sample, before it is downloaded', async () => {
    const { mirror, files } = await mirrored(transport, (tree) => shots(tree, 10, 300));
    rewrite(files, scramble);
    site().link.reset();
    const { findings } = await expectHeld(mirror, 'mangled');
    expect(findings[0].message).toMatch(/^Going by a sample, at least 1\d\d files/);
    expect(mirror.status().bytes).toBeGreaterThan(2_000_000);
    expect(site().link.total()).toBeLessThan(80_000);
  });
});

test('10 files changed under the same size and date hold, and 9 pass with a notice and a pin', async () => {
  const { mirror, files } = await mirrored();
  rewrite(files.slice(0, 9), shout, 'kept');
  expect((await expectPasses(mirror)).notices).toMatchObject([{ kind: 'silent-change', snapshot: 's1' }]);
  expect((await mirror.snapshots()).at(-1).pins).toHaveLength(1);
  rewrite(files.slice(9, 10), shout, 'kept');
  expect((await expectHeld(mirror, 'silent-change')).findings[0].files).toBe(10);
});

test('the limits are settings of each mirror', async () => {
  const [strict, lax] = [await mirrored(), await mirrored()];
  await strict.mirror.cli.must('set', 'film', 'guard.gone-bytes=1K', 'guard.gone-bytes-share=1%');
  for (const { files } of [strict, lax]) remove(files.slice(0, 3));
  await expectHeld(strict.mirror, 'gone');
  await expectPasses(lax.mirror);
  await lax.mirror.configure(({ guard }) => void (guard.mangledFiles = 500));
  rewrite(lax.files.slice(3), scramble);
  await expectPasses(lax.mirror);
});

describe('a scratch folder', () => {
  async function withScratch() {
    const made = await mirrored('helper', (tree) => [
      ...shots(`${tree}/work`, 1),
      ...shots(`${tree}/tmp`, 10, 11),
    ]);
    await made.mirror.configure(({ scratch }) => void scratch.push('tmp/'));
    return made;
  }

  test('can be scrambled and wiped with no hold, and leaves nothing in history', async () => {
    const { mirror, files } = await withScratch();
    rewrite(files.slice(12), scramble);
    await expectPasses(mirror);
    await onServer(mirror, 'rm -r tmp');
    expect((await expectPasses(mirror)).notices).toEqual([]);
    expect([...storedVersions(loadMirror(mirror.home, 'film').layout)]).toEqual([]);
  });

  test('hides no loss elsewhere, by its number of files or by their names', async () => {
    const { mirror, files } = await withScratch();
    remove(files.slice(0, 6));
    shots(`${mirror.tree}/tmp/more`, 1, 13);
    await expectHeld(mirror, 'gone');
  });
});

describe('in a project that is mostly installed packages', () => {
  const project = (tree: string) => {
    for (let index = 0; index < 600; index++)
      write(tree, `app/node_modules/p${index % 5}/${index}.js`, `${index}`);
    return shots(`${tree}/app/src`, 2);
  };

  test("losing half of a project's own files holds, however many packages lie beside them", async () => {
    const { mirror, files } = await mirrored('helper', project);
    remove(files.slice(0, 11));
    await expectPasses(mirror);
    remove(files.slice(11));
    const { findings } = await expectHeld(mirror, 'gone');
    expect(findings[0].message).toMatch(/^13 of 13 files .* own files/);
    expect(findings[0].packages).toBeUndefined();
  });

  test("scrambling a project's own files holds, and the hold lifts when they are back", async () => {
    const { mirror, files, backUp } = await mirrored('helper', project);
    await backUp();
    rewrite(files.slice(0, 10), scramble);
    await expectHeld(mirror, 'mangled');
    await onServer(mirror, 'cp -a ../backup/app/src app');
    await expectPasses(mirror);
  });

  test('a hold that began in packages stops blaming them alone once the project goes too', async () => {
    const { mirror, files } = await mirrored('helper', project);
    await onServer(mirror, 'rm -r app/node_modules');
    expect(packagesBehind((await mirror.sync()).hold)).toBe('node_modules');
    remove(files.slice(1));
    expect(packagesBehind((await mirror.sync()).hold)).toBeUndefined();
  });

  test("losing the packages does not hide other harm to the project's own files", async () => {
    const { mirror, files } = await mirrored('helper', project);
    for (const file of files.slice(0, 10)) fs.truncateSync(file);
    await onServer(mirror, 'rm -r app/node_modules');
    const { hold } = await mirror.sync();
    expect(hold.findings.map(({ sign }) => sign)).toEqual(['gone', 'mangled']);
    expect(packagesBehind(hold)).toBeUndefined();
  });

  test("a tool's cache is not the project's own work", async () => {
    const { mirror } = await mirrored('helper', (tree) => {
      for (let index = 0; index < 30; index++) write(tree, `app/.mypy_cache/${index}.json`, `[${index}]`);
      return project(tree);
    });
    await onServer(mirror, 'rm -r app/.mypy_cache');
    await expectPasses(mirror);
  });

  test('a hold over packages alone offers to make them scratch, which lifts it', async () => {
    const { mirror } = await mirrored('helper', project);
    await onServer(mirror, 'rm -r app/node_modules');
    const { stdout } = await mirror.cli.run('sync');
    const [, offer] = /lifeboat (set film --scratch .*)/.exec(stdout);
    await mirror.cli.must(...offer.split(' '));
    await expectPasses(mirror);
  });
});
