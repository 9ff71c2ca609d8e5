import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { Docket } from '../../electron/engine/reconcile/docket/docket.ts';
import { applyPlan, planReconcile } from '../../electron/engine/reconcile/reconcile.ts';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { TRANSPORTS, useSite } from '../rig/mirror.ts';
import { smallDisk } from '../rig/small-disk.ts';
import { write } from '../rig/trees.ts';

const { addMirror } = useSite();
const LONG_AGO = 1_600_000_000;

describe.each(TRANSPORTS)('over %s', (transport) => {
  async function mirrorOf(files: Record<string, string>, prepare?: (tree: string) => void) {
    const mirror = await addMirror({ transport });
    const { tree, home } = mirror;
    const on = (name: string) => path.join(tree, name);
    const save = (name: string, text: string, when = Date.now() / 1000 + 60) =>
      fs.utimesSync(write(tree, name, text), when, when);
    for (const [name, text] of Object.entries({ anchor: 'stays', ...files })) save(name, text, LONG_AGO);
    prepare?.(tree);
    await mirror.sync();
    const idOf = (name: string) =>
      Docket.open(home, 'film')
        .rows()
        .find((row) => row.path === name).id;
    return {
      ...mirror,
      ...{ on, save },
      read: (name: string) => fs.readFileSync(on(name), 'utf8'),
      lose: (...names: string[]) => names.forEach((name) => fs.rmSync(on(name), { recursive: true })),
      list: () => fs.readdirSync(tree, { recursive: true }).sort(),
      plan: (options = {}) => planReconcile('film', options, { home }),
      decide: (answers: Record<string, string>) =>
        Object.entries(answers).forEach(([name, decision]) =>
          Docket.open(home, 'film').decide([idOf(name)], decision),
        ),
      sheet: (answers: Record<string, string>) =>
        write(
          mirror.at(),
          'sheet.csv',
          ['id,decision', ...Object.entries(answers).map(([name, word]) => `${idOf(name)},${word}`)].join(
            '\n',
          ),
        ),
      apply: (options = {}, more = {}) => applyPlan('film', options, { home, ...more }),
    };
  }
  const pathsOf = (troubles: { path: string }[]) => troubles.map((trouble) => trouble.path);

  test('lost files, links and folders come back as they were, and a second apply changes nothing', async () => {
    const mirror = await mirrorOf({ 'seq/shot/a': 'one', 'seq/empty': '', é: 'two' }, (tree) => {
      fs.symlinkSync('shot/a', path.join(tree, 'seq/latest'));
      fs.mkdirSync(path.join(tree, 'renders/old'), { recursive: true, mode: 0o750 });
      fs.chmodSync(path.join(tree, 'seq/shot'), 0o2770);
      for (const name of ['renders', 'renders/old', 'seq/shot'])
        fs.utimesSync(path.join(tree, name), LONG_AGO, LONG_AGO);
    });
    mirror.lose('seq', 'renders', 'é');
    await mirror.plan();
    const expected = { restored: 4, folders: { made: 4 }, complete: true, replaced: null };
    expect(await mirror.apply({ dryRun: true })).toMatchObject(expected);
    expect(mirror.list()).toEqual(['anchor']);
    expect(await mirror.apply()).toMatchObject({ ...expected, proof: { files: 3, links: 1 } });
    expect(mirror.differences({ times: false })).toEqual([]);
    const look = (name: string) => [
      fs.statSync(mirror.on(name)).mode & 0o7777,
      fs.statSync(mirror.on(name)).mtimeMs / 1000,
    ];
    expect(['seq/shot', 'renders/old'].map(look)).toEqual([
      [0o2770, LONG_AGO],
      [0o750, LONG_AGO],
    ]);
    mirror.save('é', 'worked on since');
    expect(await mirror.apply()).toMatchObject({ restored: 0, alreadyDone: 4, skipped: [], complete: true });
    expect(mirror.read('é')).toBe('worked on since');
  });

  test('whatever changed since the plan is skipped, even with its size and date put back', async () => {
    const mirror = await mirrorOf({
      edited: 'mirror',
      appeared: 'mirror',
      deleted: 'mirror',
      sound: 'mirror',
    });
    for (const name of ['edited', 'deleted', 'sound']) mirror.save(name, 'server', LONG_AGO + 5);
    mirror.save('extra', 'new');
    mirror.lose('appeared');
    await mirror.plan();
    mirror.decide({ edited: 'mirror', deleted: 'mirror', sound: 'mirror', extra: 'mirror' });
    mirror.save('edited', 'SERVER', LONG_AGO + 5);
    mirror.save('appeared', 'afresh');
    mirror.save('extra', 'newer still');
    mirror.lose('deleted');
    const report = await mirror.apply();
    expect(pathsOf(report.skipped)).toEqual(['appeared', 'deleted', 'edited', 'extra']);
    expect(report).toMatchObject({ overwritten: 1, failed: [], pending: 4, complete: false });
    expect(['edited', 'appeared', 'extra', 'sound'].map(mirror.read)).toEqual([
      'SERVER',
      'afresh',
      'newer still',
      'mirror',
    ]);
    expect(mirror.list()).not.toContain('deleted');
  });

  test('what is overwritten or removed is saved first, and only emptied folders go', async () => {
    const mirror = await mirrorOf({ scene: 'mirror', lost: 'mirror' });
    const work = { scene: 'new work', 'cut/deep/a': 'a', 'half/a': 'b', 'half/b': 'c' };
    for (const [name, text] of Object.entries(work)) mirror.save(name, text);
    mirror.lose('lost');
    await mirror.plan();
    mirror.decide({ scene: 'mirror', 'cut/deep/a': 'mirror', 'half/a': 'mirror', lost: 'server' });
    const report = await mirror.apply();
    expect(report).toMatchObject({
      overwritten: 1,
      removed: 2,
      kept: 2,
      folders: { removed: 2 },
      complete: true,
    });
    expect(mirror.list()).toEqual(['anchor', 'half', 'half/b', 'scene']);

    mirror.decide({ scene: 'server' });
    expect((await mirror.apply()).skipped).toMatchObject([
      { path: 'scene', detail: expect.stringContaining('earlier apply') },
    ]);
    await mirror.restore(`studio:${mirror.tree}`, { at: report.replaced, overwrite: true });
    expect(Object.keys(work).map(mirror.read)).toEqual(Object.values(work));
  });

  test('what people take back after an apply stays, in that plan and in later ones', async () => {
    const mirror = await mirrorOf({ log: 'mirror', scene: 'mirror', lost: 'mirror', undone: 'mirror' });
    // Over SFTP a new file is hashed only if it has the size of a lost one, as `extra` has.
    const work = { log: '', scene: 'mine', extra: 'my own' };
    const saveWork = (when: number) =>
      Object.entries(work).forEach(([name, text]) => mirror.save(name, text, when));
    saveWork(LONG_AGO);
    mirror.save('undone', '', LONG_AGO);
    mirror.lose('lost');
    await mirror.plan();
    mirror.decide({ scene: 'mirror', extra: 'mirror' });
    const { replaced } = await mirror.apply();

    saveWork(LONG_AGO + 10);
    mirror.lose('lost');
    await mirror.restore(`studio:${mirror.tree}`, { at: replaced, paths: ['undone'], overwrite: true });
    const again = await mirror.apply();
    expect(again).toMatchObject({ restored: 0, overwritten: 1, removed: 0 });
    expect(pathsOf(again.skipped)).toEqual(['extra', 'log', 'lost', 'scene']);
    expect([...Object.keys(work), 'undone'].map(mirror.read)).toEqual([...Object.values(work), 'mirror']);
    mirror.decide({ lost: 'server' });
    expect(pathsOf((await mirror.apply()).skipped)).not.toContain('lost');

    // Each time, the answer to the time before must not be taken for an answer to this one.
    for (const when of [LONG_AGO + 20, LONG_AGO + 30]) {
      saveWork(when);
      expect((await mirror.plan()).counts).toMatchObject({ restore: 1, keep: 0, review: 3 });
      expect(await mirror.apply()).toMatchObject({ restored: 0, overwritten: 0, removed: 0, undecided: 3 });
      mirror.decide({ log: 'mirror', scene: 'mirror', extra: 'mirror' });
      expect(await mirror.apply()).toMatchObject({ overwritten: 2, removed: 1, complete: true });
    }
  });

  test('a merge keeps the mode on the server, and is dated today', async () => {
    const lines = (first: string, last: string) => [first, ...'abcdefgh', last, ''].join('\n');
    const mirror = await mirrorOf({ script: lines('start', 'end') });
    mirror.save('script', lines('better start', 'end'), LONG_AGO + 100);
    await mirror.sync();
    mirror.save('script', lines('start', 'better end'), LONG_AGO + 200);
    fs.chmodSync(mirror.on('script'), 0o640);
    await mirror.plan({ base: 's1' });
    expect(await mirror.apply()).toMatchObject({ undecided: 1, complete: false });
    expect(await mirror.apply({ files: [mirror.sheet({ script: 'merged' })] })).toMatchObject({
      merged: 1,
      complete: true,
    });
    expect(mirror.read('script')).toBe(lines('better start', 'better end'));
    const { mode, mtimeMs } = fs.statSync(mirror.on('script'));
    expect([mode & 0o777, mtimeMs > Date.now() - 600_000]).toEqual([0o640, true]);
  });

  test('a sheet is applied on a computer that has never seen its plan', async () => {
    const lines = (first: string, last: string) => [first, ...'abcdefgh', last, ''].join('\n');
    const mirror = await mirrorOf({ script: lines('a', 'z'), done: 'd', scene: 's' });
    mirror.save('script', lines('A', 'z'), LONG_AGO + 100);
    for (const name of ['late', '008']) mirror.save(name, name, LONG_AGO + 100);
    await mirror.sync();
    mirror.save('script', lines('a', 'Z'));
    mirror.save('scene', 'new work');
    mirror.lose('late', '008', 'done');
    const file = mirror.at('plan.csv');
    await mirror.plan({ base: 's1', file });
    const text = fs
      .readFileSync(file, 'utf8')
      .replace('script,review,', '$&merged')
      .replace(/(scene,keep|done,review),/g, '$&mirror');
    fs.writeFileSync(file, text);
    mirror.save('008', 'afresh');
    mirror.save('done', 'd');
    mirror.save('scene', 'newer work');
    // The newest snapshot is no longer the plan's.
    await mirror.sync({ accept: true });

    await lifeboatAt(mirror, 'other').must('open', mirror.folder, '--ssh-config', mirror.site.sshConfig);
    const apply = (sheet: string) => mirror.apply({ files: [sheet] }, { home: mirror.at('other') });
    const elsewhere = write(mirror.at(), 'elsewhere.csv', text.replaceAll('studio:', 'studio-lan:'));
    await expect(apply(elsewhere)).rejects.toThrow('add --server studio-lan:');
    const foreign = write(mirror.at(), 'foreign.csv', text.replace(/,[a-z]{20},/g, `,${'b'.repeat(20)},`));
    await expect(apply(foreign)).rejects.toThrow('No row of this plan fits');

    const skipped = [{ path: '008' }, { path: 'scene' }];
    expect(await apply(file)).toMatchObject({ restored: 1, merged: 1, skipped, complete: false });
    expect(await apply(file)).toMatchObject({ restored: 0, alreadyDone: 2, skipped });
    expect(['script', 'late', '008', 'scene'].map(mirror.read)).toEqual([
      lines('A', 'Z'),
      'late',
      'afresh',
      'newer work',
    ]);
  });

  test('a clash of kinds is resolved only as far as every row allows', async () => {
    const mirror = await mirrorOf({ file: 'mirror', 'folder/a': 'mirror' });
    mirror.lose('file', 'folder');
    for (const name of ['file/a', 'file/sub/b']) mirror.save(name, name);
    fs.mkdirSync(mirror.at('outside'));
    fs.symlinkSync(mirror.at('outside'), mirror.on('folder'));
    await mirror.plan();
    mirror.decide({ file: 'mirror', 'file/a': 'mirror', 'folder/a': 'mirror' });
    expect(pathsOf((await mirror.apply()).skipped)).toEqual(['file', 'folder/a']);
    expect([mirror.read('file/sub/b'), fs.readdirSync(mirror.at('outside'))]).toEqual(['file/sub/b', []]);
    mirror.decide({ 'file/sub/b': 'mirror', folder: 'mirror' });
    expect(await mirror.apply()).toMatchObject({ skipped: [], failed: [], complete: true });
    expect(mirror.differences({ times: false })).toEqual([]);
  });

  test('rows that a sheet lacks are not touched, and a refusal records nothing', async () => {
    const mirror = await mirrorOf({ mine: 'a', theirs: 'b', both: 'c' }, (tree) =>
      fs.mkdirSync(path.join(tree, 'renders')),
    );
    mirror.lose('mine', 'theirs', 'renders');
    mirror.save('both', 'new work');
    await mirror.plan();
    const refused = mirror.apply({ files: [mirror.sheet({ both: 'mirror' })], confirm: async () => false });
    await expect(refused).rejects.toMatchObject({ code: 'cancelled' });
    expect(await mirror.apply({ files: [mirror.sheet({ mine: '' })] })).toMatchObject({
      restored: 1,
      pending: 1,
      undecided: 1,
    });
    expect([mirror.list(), mirror.read('both')]).toEqual([['anchor', 'both', 'mine'], 'new work']);
  });

  test('an edit made while the question waits is not overwritten, and a second apply must wait', async () => {
    const mirror = await mirrorOf({ scene: 'mirror' });
    mirror.save('scene', '', LONG_AGO);
    await mirror.plan();
    const confirm = async () => {
      mirror.save('scene', 'just now');
      await expect(mirror.apply()).rejects.toMatchObject({ code: 'busy' });
      return true;
    };
    expect(pathsOf((await mirror.apply({ confirm })).skipped)).toEqual(['scene']);
    expect(mirror.read('scene')).toBe('just now');
  });

  test('only the changes that were summed up are made, whoever decides meanwhile', async () => {
    const mirror = await mirrorOf({ cut: 'a', mix: 'b', grade: 'c' });
    for (const name of ['cut', 'mix', 'grade']) mirror.save(name, 'new work');
    await mirror.plan();
    const refused = (options: object) =>
      expect(mirror.apply(options)).rejects.toMatchObject({ code: 'decisions-changed' });
    mirror.decide({ cut: 'mirror' });
    const { mark } = await mirror.apply({ dryRun: true });
    mirror.decide({ cut: 'server', mix: 'mirror' });
    await refused({ asShown: mark });
    await refused({ confirm: async () => (mirror.decide({ mix: 'server' }), true) });
    const files = [mirror.sheet({ cut: 'mirror' })];
    await refused({ files, confirm: async () => Boolean(mirror.sheet({ cut: 'server' })) });
    expect(['cut', 'mix'].map(mirror.read)).toEqual(['new work', 'new work']);

    mirror.decide({ cut: 'mirror', grade: 'server' });
    expect(await mirror.apply({ asShown: mark })).toMatchObject({ overwritten: 1, complete: true });
  });

  test('an apply that would fill the disk is refused, and its dry run says so', async () => {
    const mirror = await mirrorOf({ plate: 'x'.repeat(1_500_000) });
    const { root } = smallDisk(mirror.site, 1);
    await mirror.plan({ source: `studio:${root}` });
    expect(await mirror.apply({ dryRun: true })).toMatchObject({
      lackingBytes: 1_500_005 - (1 << 20),
      refusal: expect.stringContaining('--ignore-space'),
    });
    await expect(mirror.apply()).rejects.toThrow('Nothing was changed');
    expect(fs.readdirSync(root)).toEqual([]);
    await expect(mirror.apply({ ignoreSpace: true })).rejects.toThrow('is full');
  });

  test('the holes of a sparse file need no room', async () => {
    const mirror = await mirrorOf({ image: '\0'.repeat(3 << 20) });
    await mirror.plan({ source: `studio:${smallDisk(mirror.site, 1).root}` });
    expect(await mirror.apply()).toMatchObject({ lackingBytes: 0, complete: true });
  });

  test('a copy that has rotted in the mirror since the plan is never sent', async () => {
    const mirror = await mirrorOf({ scene: 'mirror' });
    mirror.lose('scene');
    await mirror.plan();
    fs.writeFileSync(path.join(mirror.current, 'scene'), 'rotten');
    expect((await mirror.apply()).failed).toMatchObject([
      { path: 'scene', detail: expect.stringContaining('no sound copy') },
    ]);
    expect(mirror.list()).toEqual(['anchor']);
  });

  test('a row that has been excluded since the plan is not taken for gone', async () => {
    const mirror = await mirrorOf({});
    mirror.save('cache/extra', 'new');
    await mirror.plan();
    mirror.decide({ 'cache/extra': 'mirror' });
    await mirror.cli.must('set', 'film', '--exclude', 'cache');
    expect(await mirror.apply()).toMatchObject({ removed: 1, alreadyDone: 0 });
  });

  // SFTP cannot see hard links.
  if (transport === 'sftp') return;

  test('hard links rejoin, with a name that survived too', async () => {
    const mirror = await mirrorOf({ a1: 'a', b1: 'b', c1: 'c' }, (tree) => {
      for (const name of 'abc') fs.linkSync(path.join(tree, `${name}1`), path.join(tree, `${name}2`));
    });
    mirror.lose('a1', 'a2', 'b1');
    mirror.save('c1', '', LONG_AGO);
    await mirror.plan();
    expect(await mirror.apply()).toMatchObject({ restored: 3, overwritten: 2, complete: true });
    const inodes = (digit: number) => [...'abc'].map((name) => fs.statSync(mirror.on(name + digit)).ino);
    expect(inodes(1)).toEqual(inodes(2));
    expect(mirror.differences({ times: false })).toEqual([]);
  });
});
