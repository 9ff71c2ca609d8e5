import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { TRANSPORTS } from '../rig/mirror.ts';
import { bash } from '../rig/process.ts';
import { curves, dice, write } from '../rig/trees.ts';
import {
  edit,
  expectHeld,
  expectPasses,
  LAST_YEAR,
  onServer,
  remove,
  rewrite,
  shots,
  shout,
  useStudio,
} from './studio.ts';

const { mirrored } = useStudio();

const TOUCH = 'find . -type f -exec touch {} +';
const EDIT = 'find . -type f -exec sed -i "1i a new first line" {} +';
const RENUMBER = 'for n in $(seq 19 -1 10); do mv shot$n shot$((n+1)); done';
const REVERSE = 'for n in 0 1 2 3 4; do mv shot1$n t; mv shot1$((9-n)) shot1$n; mv t shot1$((9-n)); done';
const RENAME = 'for f in */*.scn; do mv $f ${f%.scn}_final.scn; done';
const PNG = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
const git = 'git -c user.name=a -c user.email=a@example.com -c init.defaultBranch=main';

/** Frames of one size, written in one second. */
function frames(tree: string, seed = 'frames') {
  const roll = dice(seed);
  return Array.from({ length: 60 }, (_, index) => {
    const file = write(
      tree,
      `shot1${index % 2}/frame${100 + (index >> 1)}.png`,
      Buffer.concat([PNG, roll.bytes(3000)]),
    );
    fs.utimesSync(file, LAST_YEAR, LAST_YEAR);
    return file;
  });
}

describe.each(TRANSPORTS)('over %s', (transport) => {
  test.for([
    ['moving the whole tree', 'mkdir archive; mv shot* archive'],
    ['renaming every file', RENAME],
    ['renaming every file and touching it', `${RENAME}; ${TOUCH}`],
    ['moving every file and editing it', `mkdir new; mv shot* new; ${EDIT}`],
    ['copying the tree and removing the original', 'mkdir new; cp -r shot* new; rm -r shot*'],
    ['renumbering every shot', RENUMBER],
    ['renumbering every shot and editing it', `${RENUMBER}; ${EDIT}`],
    [
      'cutting a shot and closing the gap',
      'rm -r shot10; for n in $(seq 11 19); do mv shot$n shot$((n-1)); done',
    ],
    ['publishing files over their old versions', 'mv shot10/* shot19'],
  ])('%s never holds', async ([, script]) => {
    const { mirror } = await mirrored(transport);
    await onServer(mirror, script);
    expect((await expectPasses(mirror)).notices).toEqual([]);
    expect((await mirror.verify()).problems).toEqual([]);
  });

  test('touch, with any date, and chmod -R never hold', async () => {
    const { mirror } = await mirrored(transport);
    for (const script of [TOUCH, 'find . -exec touch -t 200101010000 {} +', 'chmod -R go-rx .']) {
      await onServer(mirror, script);
      await expectPasses(mirror);
    }
  });

  test('swapping folders, and swapping them back with new dates, never holds', async () => {
    const { mirror } = await mirrored(transport);
    for (const script of [REVERSE, `${REVERSE}; ${TOUCH}`]) {
      await onServer(mirror, script);
      await expectPasses(mirror);
    }
  });

  test('a move that one sync sees half done never holds', async () => {
    const { mirror } = await mirrored(transport, (tree) =>
      shots(tree).map((file) => write('/', `${file}.lock`, '')),
    );
    for (const script of ['mkdir new; cp -r shot* new', 'rm -r shot*']) {
      await onServer(mirror, script);
      await expectPasses(mirror);
    }
  });

  test('a release that edits a third of the tree, with every file written anew, never holds', async () => {
    const { mirror, files } = await mirrored(transport);
    const roll = dice('release');
    const third = files.filter((_, index) => index % 3 === 0);
    rewrite(third.slice(0, 15), (old) => curves(roll, 3) + old);
    rewrite(third.slice(15, 30), (old) => old.subarray(0, old.lastIndexOf('\n', -2) + 1));
    rewrite(third.slice(30), () => curves(roll, 2));
    remove(files.slice(1, 3));
    await onServer(mirror, 'mkdir ../next; cp -r . ../next; rm -r ./*; mv ../next/* .');
    await expectPasses(mirror);
  });

  test('re-rendered binaries never hold', async () => {
    const roll = dice('caches');
    const caches = (tree: string) =>
      Array.from({ length: 200 }, (_, index) => write(tree, `cache/${index}`, roll.bytes(8)));
    const { mirror, files } = await mirrored(transport, (tree) => [...frames(tree), ...caches(tree)]);
    rewrite(files.slice(0, 60), () => Buffer.concat([PNG, roll.bytes(1000 + roll.below(4000))]));
    rewrite(files.slice(60), () => roll.bytes(64));
    await expectPasses(mirror);
  });

  test('reordering frames that share one size and date never holds', async () => {
    const { mirror } = await mirrored(transport, frames);
    for (const script of [
      'mv shot10 z; mv shot11 a',
      'for n in $(seq 100 129); do for s in a z; do mv $s/frame$n.png $s/f$((999-n)).png; done; done',
    ]) {
      await onServer(mirror, script);
      expect((await expectPasses(mirror)).notices).toEqual([]);
    }
  });

  test('switching git branches and git gc never hold, but an old backup of the repository does', async () => {
    const { mirror, files, backUp } = await mirrored(transport, async (tree) => {
      const files = shots(tree, 5);
      await bash(`${git} init -q --template=; ${git} add .; ${git} commit -qm one`, tree);
      return files;
    });
    await backUp();
    rewrite(files.slice(0, 20), (old) => `${old}${old}`);
    await onServer(mirror, `${git} checkout -qb next; ${git} commit -qam two`);
    await expectPasses(mirror);
    await onServer(mirror, `${git} checkout -q main`);
    await expectPasses(mirror);
    await onServer(mirror, `${git} checkout -q next; ${git} gc -q`);
    await expectPasses(mirror);
    await onServer(mirror, 'cp -rf ../backup/. .');
    await expectHeld(mirror, 'mangled', 'back-in-time');
  });

  test('a new exclude never holds, even while a twin of the excluded folder moves', async () => {
    const { mirror } = await mirrored(transport, async (tree) => {
      shots(`${tree}/live`);
      await bash('cp -a live attic', tree);
    });
    await mirror.configure(({ excludes }) => void excludes.push('attic/'));
    await onServer(mirror, 'mv live moved');
    expect(await mirror.sync()).toMatchObject({ outcome: 'synced', files: 120, notices: [] });
    expect(mirror.differences()).toEqual(['attic: missing']);
  });
});

test('editing files that were dated in the future never holds', async () => {
  const { mirror, files } = await mirrored();
  await onServer(mirror, 'find . -type f -exec touch -t 209901010000 {} +');
  await expectPasses(mirror);
  rewrite(files, edit, LAST_YEAR);
  await expectPasses(mirror);
});

test('a release whose files all carry one fixed date never holds, though rot among such files does', async () => {
  const { mirror, files } = await mirrored('helper', (tree) => {
    const files = shots(tree);
    rewrite(files, (old) => old, LAST_YEAR);
    return files;
  });
  rewrite(files.slice(0, 20), edit, 'kept');
  rewrite(files.slice(20, 40), shout, 'kept');
  expect((await expectPasses(mirror)).notices).toEqual([]);
  rewrite(files.slice(0, 9), edit, 'kept');
  rewrite(files.slice(40, 50), shout, 'kept');
  await expectHeld(mirror, 'silent-change');
});

test('beside installed packages, a rebuild and an old checkout pass, but a commit excuses no deletion', async () => {
  const { mirror } = await mirrored('helper', async (tree) => {
    shots(tree, 3);
    await bash(`${git} init -q --template=; ${git} add shot10; ${git} commit -qm one`, tree);
    await bash(`${git} add .; ${git} commit -qm two`, tree);
    for (let index = 0; index < 800; index++) write(tree, `node_modules/${index}.js`, `${index}`);
    for (let index = 0; index < 40; index++) write(tree, `.next/old${index}.js`, `old ${index}`);
  });
  await onServer(mirror, 'rm .next/*; echo built > .next/new.js');
  await expectPasses(mirror);
  await onServer(mirror, `${git} checkout -q HEAD~`);
  await expectPasses(mirror);
  await onServer(mirror, `${git} rm -q shot10/take10.scn; ${git} commit -qm three; rm -r shot10`);
  await expectHeld(mirror, 'gone');
});
