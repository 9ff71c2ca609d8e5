// What every `Target` promises, on a real disk and a real server.
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { unreadable } from '../../electron/engine/disk/source.ts';
import { draftOf } from '../../electron/engine/target/draft.ts';
import { useSite } from '../rig/mirror.ts';
import { bash } from '../rig/process.ts';
import { dice } from '../rig/trees.ts';
import {
  apply,
  attributes,
  DONE,
  file,
  folder,
  hardLink,
  KINDS,
  link,
  nanoseconds,
  reach,
  removal,
  scan,
  staged,
  WHEN,
} from './changes.ts';

const { site } = useSite();
const NOT_DONE = expect.objectContaining({ done: false });
const CHANGED = expect.objectContaining({ done: false, cause: 'changed' });
const LARGE = dice('large').bytes(700_000);

describe.each(KINDS)('a %s target', (kind) => {
  const stage = (script?: string) => staged(site(), kind, script);

  test('writes any name, with its mode and date, and leaves no draft', async () => {
    const { apply, list, read, stat, mode, at } = await stage();
    const names = [
      '-rf',
      'a b\n"c"',
      'back\\slash',
      'latin\xe9',
      'caf\xc3\xa9',
      '*',
      'n'.repeat(255),
      'README',
      'readme',
    ];
    const changes = [
      folder('odd\xff', { mode: 0o2750 }),
      ...names.map((name) => file(`odd\xff/${name}`, Buffer.from(name, 'latin1'))),
      file('empty', '', { copies: [], mode: 0o400 }),
      file('large', LARGE, { mode: 0o4755, mtime: nanoseconds(WHEN) + 500_000_000n }),
      file('secret', 'x', { mode: 0 }),
      link('link', '../no\xffwhere'),
    ];
    expect(await apply(...changes)).toEqual(changes.map(() => DONE));
    expect(list()).toEqual(['empty', 'large', 'link', 'odd\xff', 'secret']);
    expect(list('odd\xff')).toEqual(names.toSorted());
    expect(names.map((name) => read(`odd\xff/${name}`))).toEqual(names);
    expect(fs.readFileSync(at('large')).equals(LARGE)).toBe(true);
    expect(['odd\xff', 'empty', 'large', 'secret'].map(mode)).toEqual([0o2750, 0o400, 0o4755, 0]);
    expect(['odd\xff', 'empty', 'link'].map((path) => stat(path).mtimeMs)).toEqual(
      [WHEN, WHEN, WHEN].map((at) => at * 1000),
    );
    expect(stat('large').mtimeMs).toBe(WHEN * 1000 + (kind === 'sftp' ? 0 : 500));
    expect(fs.readlinkSync(at('link'), 'latin1')).toBe('../no\xffwhere');
  });

  test('gives a date before 1970, or says that it could not', async () => {
    const { apply, stat } = await stage();
    const outcomes = await apply(file('old', 'x', { mtime: nanoseconds(-86400) }));
    expect(outcomes).toEqual([kind === 'sftp' ? { done: true, shortfalls: ['date'] } : DONE]);
    expect(stat('old').mtimeMs).toBe(kind === 'sftp' ? 0 : -86400_000);
  });

  test('gives a set-id bit only with its owner, and says when the owner is another', async () => {
    const { apply, stat, mode } = await stage();
    // The first is for root to give. The second is no account's: to the system it means "leave it".
    const [given, refused] = await apply(
      file('given', 'x', { uid: 1234, gid: 2345, mode: 0o6755 }),
      file('refused', 'x', { uid: 2 ** 32 - 1, mode: 0o4755 }),
    );
    const isGiven = stat('given').uid === 1234 && stat('given').gid === 2345;
    expect([given.shortfalls?.includes('owner') ?? false, mode('given')]).toEqual(
      isGiven ? [false, 0o6755] : [true, 0o755],
    );
    expect(refused).toMatchObject({ done: true, shortfalls: expect.arrayContaining(['owner']) });
    expect(mode('refused')).toBe(0o755);
  });

  test('keeps holes as holes', async () => {
    const { apply, stat, at } = await stage();
    const data = Buffer.concat([Buffer.alloc(3 << 20), Buffer.from('island'), Buffer.alloc(3 << 20)]);
    site().link.reset();
    expect(await apply(file('sparse', data))).toEqual([DONE]);
    expect(fs.readFileSync(at('sparse')).equals(data)).toBe(true);
    expect(stat('sparse').blocks * 512).toBeLessThan(data.length / 4);
    expect(site().link.bytes.up).toBeLessThan(100_000);
  });

  test('makes a missing root, which scans as empty until then', async () => {
    const root = `${(await stage()).root}/new/deeper`;
    const target = await reach(site(), kind, root);
    expect(Object.keys((await scan(target.remote)).found)).toEqual(['']);
    expect(await apply(target, [])).toEqual([]);
    expect(fs.existsSync(root)).toBe(false);
    expect(await apply(target, [folder('', { mode: 0o750 }), file('a', 'a')])).toEqual([DONE, DONE]);
    const { found } = await scan(target.remote);
    expect([Object.keys(found), found[''].entry.mode]).toEqual([['', 'a'], 0o750]);
    expect(await target.remote.hash([found.a])).toEqual([{ hash: file('a', 'a').entry.hash }]);
  });

  test('fills read-only folders, and leaves them read-only', async () => {
    const { apply, found, list, mode } = await stage('mkdir old; touch old/gone; chmod 555 old');
    const changes = [
      file('old/a', 'a'),
      removal(found['old/gone']),
      folder('old/new', { mode: 0o500 }),
      file('old/new/b', 'b'),
    ];
    expect(await apply(...changes)).toEqual(changes.map(() => DONE));
    expect([list('old'), list('old/new'), mode('old'), mode('old/new')]).toEqual([
      ['a', 'new'],
      ['b'],
      0o555,
      0o500,
    ]);
  });

  test('joins hard links, and writes a file where the first name failed', async () => {
    const { apply, stat, read, list, found } = await stage('echo old > taken');
    const outcomes = await apply(
      file('a', LARGE, { linkGroup: 1 }),
      hardLink('b', 'a', LARGE),
      hardLink('taken', 'a', LARGE, { replaces: found.taken }),
      file('lost', 'lost', { linkGroup: 2, copies: [] }),
      hardLink('second', 'lost', 'lost', { linkGroup: 2 }),
    );
    expect(outcomes).toEqual([DONE, DONE, DONE, NOT_DONE, { done: true, shortfalls: ['hard-link'] }]);
    expect([stat('b').ino, stat('taken').ino, stat('a').nlink]).toEqual([stat('a').ino, stat('a').ino, 3]);
    expect([read('second'), list()]).toEqual(['lost', ['a', 'b', 'second', 'taken']]);
  });

  test('replaces each name of a hard-linked file, and never writes through one', async () => {
    const { apply, found, read } = await stage('echo old > a; ln a b; ln a ../outside/c');
    expect(
      await apply(file('a', 'one', { replaces: found.a }), file('b', 'two', { replaces: found.b })),
    ).toEqual([DONE, DONE]);
    expect(['a', 'b', '../outside/c'].map(read)).toEqual(['one', 'two', 'old\n']);
  });

  test('follows no link, whether in the way, in a parent or under the name of a draft', async () => {
    const { apply, found, root, list, read, stat, mode } = await stage(
      `echo theirs > ../outside/victim; ln -s ../outside/victim link; ln -s ../outside/victim ${draftOf('drafted')}
       ln -s ../outside/new dangling; ln -s ../outside way; mkdir -p swapped/inner ../outside/inner
       echo theirs > swapped/victim`,
    );
    await bash('mv swapped ../moved; ln -s ../outside swapped', root);
    const outcomes = await apply(
      file('link', 'ours', { replaces: found.link }),
      file('drafted', 'ours'),
      file('dangling', 'ours'),
      folder('way'),
      file('way/new', 'ours'),
      file('swapped/inner/new', 'ours'),
      link('swapped/link', 'x'),
      attributes(found['swapped/victim'], { mode: 0o777 }),
      removal(found['swapped/victim']),
      attributes(found.swapped, { mode: 0o700 }),
      file('../outside/up', 'ours'),
    );
    expect(outcomes).toEqual([DONE, DONE, ...Array(9).fill(NOT_DONE)]);
    expect([read('link'), read('drafted'), stat('link').isFile()]).toEqual(['ours', 'ours', true]);
    expect([list('../outside'), list('../outside/inner'), read('../outside/victim')]).toEqual([
      ['inner', 'victim'],
      [],
      'theirs\n',
    ]);
    expect([mode('../outside'), mode('../outside/victim')]).toEqual([0o755, 0o644]);
  });

  test('leaves alone whatever has changed since the scan', async () => {
    const { apply, found, root, read, list, mode } = await stage(
      'for f in a b c d; do echo old > $f; done; ln -s a link',
    );
    await bash('for f in a b c new; do echo NEW > $f; done; rm d; ln -sf b link', root);
    const outcomes = await apply(
      file('a', 'ours', { replaces: found.a }),
      removal(found.b),
      attributes(found.c, { mode: 0o600 }),
      file('d', 'ours', { replaces: found.d }),
      file('new', 'ours'),
      link('link', 'ours', found.link),
    );
    expect(outcomes).toEqual(Array(6).fill(CHANGED));
    expect(list()).toEqual(['a', 'b', 'c', 'link', 'new']);
    expect([list().map(read), mode('c')]).toEqual([Array(5).fill('NEW\n'), 0o644]);
  });

  test('leaves alone a file that is saved while its replacement is on the way', async () => {
    const { apply, found, read, list, at } = await stage('echo old > a');
    const saving = (path) => async (offset, length) => {
      if (offset + length === LARGE.length) fs.writeFileSync(at(path), 'their work');
      return LARGE.subarray(offset, offset + length);
    };
    const outcomes = await apply(
      file('a', LARGE, { replaces: found.a, copies: [saving('a')] }),
      file('b', LARGE, { copies: [saving('b')] }),
    );
    expect(outcomes).toEqual([CHANGED, CHANGED]);
    expect([list(), list().map(read)]).toEqual([
      ['a', 'b'],
      ['their work', 'their work'],
    ]);
  });

  test.each([
    ['small', LARGE.subarray(0, 900)],
    ['large', LARGE],
  ])('never lands a damaged copy of a %s file', async (_, data) => {
    const { apply, found, read, list, at } = await stage('echo old > kept');
    const flipped = Buffer.from(data).fill(0, 500, 600);
    const failing = () => Promise.reject(unreadable('copy', 'a bad sector'));
    const bad = [flipped, data.subarray(1), failing];
    const outcomes = await apply(
      file('mended', data, { copies: [...bad, data] }),
      file('kept', data, { copies: bad, replaces: found.kept }),
    );
    expect(outcomes).toEqual([DONE, expect.objectContaining({ done: false, cause: 'no-copy' })]);
    expect([list(), read('kept'), fs.readFileSync(at('mended')).equals(data)]).toEqual([
      ['kept', 'mended'],
      'old\n',
      true,
    ]);
  });

  test('puts nothing in the place of another kind, unless that was removed first', async () => {
    const { apply, found, read, list } = await stage(
      'mkdir -p dir was-dir/deep; touch was-dir/deep/x; echo old | tee file > was-file; mkfifo pipe',
    );
    const clashes = [
      file('dir', 'x'),
      link('dir', 'x'),
      folder('file'),
      file('file/inner', 'x'),
      file('pipe', 'x'),
    ];
    const swaps = [
      ...['was-dir/deep/x', 'was-dir/deep', 'was-dir', 'was-file'].map((path) => removal(found[path])),
      file('was-dir', 'now a file'),
      folder('was-file'),
      file('was-file/inner', 'inside'),
    ];
    expect(await apply(...clashes, ...swaps)).toEqual([
      ...clashes.map(() => NOT_DONE),
      ...swaps.map(() => DONE),
    ]);
    expect([list(), list('dir')]).toEqual([['dir', 'file', 'pipe', 'was-dir', 'was-file'], []]);
    expect(['file', 'was-dir', 'was-file/inner'].map(read)).toEqual(['old\n', 'now a file', 'inside']);
  });

  test('removes a link and not what it points to, and a folder only if it is empty', async () => {
    const { apply, found, list, at } = await stage(
      'mkdir empty busy; touch ../outside/x; ln -s ../outside link',
    );
    fs.writeFileSync(at('busy/new'), 'their work');
    expect(await apply(...['link', 'empty', 'busy'].map((path) => removal(found[path])))).toEqual([
      DONE,
      DONE,
      NOT_DONE,
    ]);
    expect([list(), list('busy'), list('../outside')]).toEqual([['busy'], ['new'], ['x']]);
  });

  test("sets attributes, a link's on the link itself and a folder's last", async () => {
    const { apply, found, stat, mode } = await stage('mkdir dir; touch file other; ln -s other link');
    const mtime = nanoseconds(WHEN);
    const changes = [
      attributes(found.dir, { mode: 0o550, mtime }),
      file('dir/a', 'a'),
      attributes(found.file, { mode: 0o600, mtime }),
      attributes(found.link, { mtime }),
    ];
    expect(await apply(...changes)).toEqual(changes.map(() => DONE));
    expect(['dir', 'file', 'link', 'other'].map((path) => stat(path).mtimeMs / 1000)).toEqual([
      WHEN,
      WHEN,
      WHEN,
      WHEN - 100,
    ]);
    expect(['dir', 'file', 'other'].map(mode)).toEqual([0o550, 0o600, 0o644]);
  });

  test('makes more changes than are ever under way at once', async () => {
    const { apply, list, read } = await stage();
    const changes = Array.from({ length: 30 }, (_, shot) => [
      folder(`shot${shot}`),
      ...Array.from({ length: 20 }, (_, take) => file(`shot${shot}/${take}`, `${shot} ${take}`)),
    ]).flat();
    expect(await apply(...changes)).toEqual(changes.map(() => DONE));
    expect([list().length, list('shot29').length, read('shot29/19')]).toEqual([30, 20, '29 19']);
  });
});
