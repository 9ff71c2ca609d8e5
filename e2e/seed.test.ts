import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import * as engine from '../electron/engine/index.ts';
import { takeSeedIn } from '../electron/engine/seed/intake.ts';
import { lifeboatAt } from './rig/lifeboat.ts';
import { useSite } from './rig/mirror.ts';
import { onceAt, watchingDisk } from './rig/operations.ts';
import { must } from './rig/process.ts';
import { smallDisk } from './rig/small-disk.ts';
import { dice, differences, film, write } from './rig/trees.ts';

const { site } = useSite();
const BIG = 400_000;
let made = 0;

const filesIn = (folder: string) =>
  fs.existsSync(folder)
    ? (fs.readdirSync(folder, { recursive: true }) as string[])
        .filter((name) => !fs.lstatSync(path.join(folder, name)).isDirectory())
        .sort()
    : [];

/** Everything that touching a tree would change. */
const fingerprint = async (folder: string) =>
  (await must('find', [folder, '-printf', '%p %m %n %s %T@ %C@\n'])).stdout;

/** A server's tree, and a seed made from it by `cp` with these flags. */
async function scene(fill: (tree: string) => unknown, flags = '-a', base = site().at(`seeding-${++made}`)) {
  const at = (...parts: string[]) => path.join(base, ...parts);
  const [tree, seed, folder, home] = ['tree', 'seed', 'mirror', 'home'].map((name) => at(name));
  fs.mkdirSync(tree, { recursive: true });
  fill(tree);
  await must('cp', [flags, tree, seed]);
  const [source, sshConfig, context] = [`studio:${tree}`, site().sshConfig, { home }];
  const cli = lifeboatAt({ at }, 'home');
  const record = (move: boolean, from = seed) =>
    engine.addMirror({ name: 'film', source, folder, sshConfig, seed: { folder: from, move } }, context);
  return {
    ...{ at, tree, seed, folder, home, record, cli },
    kept: at('mirror/.lifeboat/seed-kept'),
    async add(move = false, from = seed) {
      await record(move, from);
      return takeSeedIn('film', { files: 0, bytes: 0 }, context);
    },
    typed: (...flags: string[]) => ['add', 'film', source, folder, '--ssh-config', sshConfig, ...flags],
    sync: (options = {}) => engine.syncMirror('film', options, context),
    status: () => engine.mirrorStatus(home, 'film'),
    differences: () => differences(tree, at('mirror/current')),
  };
}

const plates =
  (...names: string[]) =>
  (tree: string) => {
    for (const name of names) write(tree, name, dice(name).bytes(BIG));
  };

describe('the cost on the wire', () => {
  const FILES = 2000;
  /** A session, with the helper sent afresh. */
  const SESSION = 25_000;

  test('a matching seed costs under 10 bytes a file, whatever its modes, and can be unplugged after add', async () => {
    const it = await scene((tree) => film(tree, dice(1), FILES));
    await must('chmod', ['-R', 'a+rwx', it.seed]);
    const before = await fingerprint(it.seed);
    expect(await it.cli.must(...it.typed('--seed', it.seed))).toMatchObject({
      stdout: expect.stringContaining('can be unplugged'),
    });
    expect(await fingerprint(it.seed)).toBe(before);
    expect(it.status().verdict).toBe('never-synced');
    expect(filesIn(it.at('mirror/current'))).toEqual([]);
    fs.rmSync(it.seed, { recursive: true });

    const report = await it.sync();
    expect(report).toMatchObject({ outcome: 'synced', notices: [] });
    expect(report.wireBytes).toBeLessThan(8000 + 10 * FILES);
    expect(it.differences()).toEqual([]);
    expect(fs.readdirSync(it.at('mirror/.lifeboat')).filter((name) => name.startsWith('seed'))).toEqual([]);
    expect(await it.sync()).toMatchObject({ snapshot: null });
  });

  test('a seed with no dates costs only the dates more', async () => {
    const it = await scene((tree) => film(tree, dice(1), FILES), '-r');
    await it.add();
    expect((await it.sync()).wireBytes).toBeLessThan(8000 + 17 * FILES);
    expect(it.differences()).toEqual([]);
  });

  test('edited, renamed, swapped, copied and respelled files are all built from the seed', async () => {
    const it = await scene(
      plates(
        'a/edited',
        'a/rotted',
        'a/renamed',
        'a/left',
        'a/right',
        'a/hero_v1.exr',
        'old/1',
        'b/1st',
        'café/Été',
      ),
    );
    const inTree = (name: string) => path.join(it.tree, name);
    fs.appendFileSync(inTree('a/edited'), 'more');
    fs.writeFileSync(path.join(it.seed, 'a/rotted'), 'rot', { flag: 'r+' });
    await must('touch', ['-r', inTree('a/rotted'), path.join(it.seed, 'a/rotted')]);
    fs.appendFileSync(inTree('a/hero_v1.exr'), 'more');
    for (const [from, to] of [
      ['a/renamed', 'elsewhere'],
      ['a/hero_v1.exr', 'hero_v2.exr'],
      ['a/left', 'spare'],
      ['a/right', 'a/left'],
      ['spare', 'a/right'],
      ['old', 'new'],
    ])
      fs.renameSync(inTree(from), inTree(to));
    fs.cpSync(inTree('b'), inTree('b copy'), { recursive: true });
    const decomposed = path.join(it.seed, 'café'.normalize('NFD'));
    fs.renameSync(path.join(it.seed, 'café'), decomposed);
    fs.renameSync(path.join(decomposed, 'Été'), path.join(decomposed, 'ÉTÉ'.normalize('NFD')));

    await it.add(true);
    const report = await it.sync();
    expect(report).toMatchObject({ outcome: 'synced' });
    expect(report.wireBytes).toBeLessThan(SESSION);
    expect(it.differences()).toEqual([]);
    expect(filesIn(it.kept)).toEqual(['a/edited', 'a/hero_v1.exr', 'a/rotted']);
  });

  test("another mirror's folder serves, and stays sound", async () => {
    const first = await scene(plates('a/1', 'b/2'));
    await first.add();
    await first.sync();
    const second = await scene(plates('a/1', 'b/2'));
    await expect(second.add(true, first.folder)).rejects.toThrow(/would break the mirror/);
    await second.add(false, first.folder);
    expect((await second.sync()).wireBytes).toBeLessThan(SESSION);
    expect([...first.differences(), ...second.differences()]).toEqual([]);
  });
});

describe('a seed that is moved in', () => {
  async function oldSeed() {
    const it = await scene((tree) => {
      for (const name of ['a/same', 'a/edited', 'b/same']) write(tree, name, name);
      fs.symlinkSync('a/same', path.join(tree, 'link'));
    });
    write(it.tree, 'a/edited', 'A/EDITED');
    write(it.seed, 'mine/notes', 'only here');
    return it;
  }

  test('is renamed, never copied, and what does not match is kept and named', async () => {
    const it = await oldSeed();
    const { ino } = fs.statSync(path.join(it.seed, 'a/same'));
    fs.chmodSync(path.join(it.seed, 'a'), 0o555);
    await it.cli.must(...it.typed('--seed', it.seed, '--move-seed'));
    expect(fs.existsSync(it.seed)).toBe(false);
    expect((await it.cli.must('sync', 'film')).stdout).toMatch(/2 files .*did not match.*seed-kept/);
    expect(fs.statSync(it.at('mirror/current/a/same')).ino).toBe(ino);
    expect(it.differences()).toEqual([]);
    expect(filesIn(it.kept)).toEqual(['a/edited', 'mine/notes']);
    expect(fs.readFileSync(path.join(it.kept, 'a/edited'), 'utf8')).toBe('a/edited');
    expect((await it.cli.run('verify', 'film')).code).toBe(0);
  });

  test('keeps what the mirror leaves out, and does not take that for a loss on the server', async () => {
    const it = await scene(plates('a/1', 'cache/1', 'cache/2'));
    await it.cli.must(...it.typed('--seed', it.seed, '--move-seed', '--exclude', 'cache/'));
    expect((await it.sync()).notices).toMatchObject([
      { message: expect.stringMatching(/^Of the seed, 2 files/) },
    ]);
    expect(filesIn(it.kept)).toEqual(['cache/1', 'cache/2']);
  });

  test('needs no room for a second copy', async () => {
    const small = smallDisk(site(), 24);
    const it = await scene((tree) => write(tree, 'a/cache', dice(3).bytes(8 << 20)), '-a', small.root);
    small.leaveFree(3 << 20);
    await expect(it.add()).rejects.toThrow(/more than is free.*--move-seed/);
    await it.add(true);
    expect((await it.sync()).outcome).toBe('synced');
    expect(it.differences()).toEqual([]);
  });

  test('is moved by the sync if add was killed first, unless another folder has taken its path', async () => {
    const it = await oldSeed();
    await it.record(true);
    fs.renameSync(it.at('mirror/.lifeboat/seed/files'), it.at('original'));
    write(it.seed, 'unrelated', '');
    await expect(it.sync()).rejects.toThrow(/went away/);
    fs.renameSync(it.seed, it.at('other'));
    fs.renameSync(it.at('original'), it.seed);
    await it.sync();
    expect(filesIn(it.kept)).toEqual(['a/edited', 'mine/notes']);
  });

  test('shares no file with a backup that it was hard-linked to', async () => {
    const it = await oldSeed();
    await must('cp', ['-al', it.seed, it.at('backup')]);
    await it.add(true);
    await it.sync();
    expect(fs.statSync(it.at('mirror/current/a/same')).nlink).toBe(1);
    expect(filesIn(it.kept)).toEqual(['a/edited', 'mine/notes']);
  });

  test('loses no file, wherever it is killed, though the server changes them all meanwhile', async () => {
    const it = await oldSeed();
    await it.record(true);
    const states = new Map<string, string>();
    await watchingDisk(
      () => {
        const names = filesIn(it.folder).filter((name) => /seed|staging|current|journal/.test(name));
        const key = names.filter((name) => !name.endsWith('.new')).join();
        if (states.has(key)) return;
        states.set(key, it.at(`state-${states.size}`));
        fs.cpSync(it.folder, states.get(key), {
          recursive: true,
          preserveTimestamps: true,
          verbatimSymlinks: true,
        });
      },
      () => it.sync(),
    );
    expect(states.size).toBeGreaterThan(10);
    for (const name of ['a/same', 'b/same']) write(it.tree, name, 'rewritten');
    for (const [story, state] of states) {
      fs.rmSync(it.folder, { recursive: true });
      fs.renameSync(state, it.folder);
      expect((await it.sync()).outcome, story).toBe('synced');
      expect(it.differences(), story).toEqual([]);
      const contents = [it.kept, it.at('mirror/.lifeboat/history')].flatMap((folder) =>
        filesIn(folder).map((name) => fs.readFileSync(path.join(folder, name), 'utf8')),
      );
      expect(contents, story).toEqual(expect.arrayContaining(['a/same', 'b/same', 'a/edited', 'only here']));
    }
  }, 120_000);
});

describe('a seed that the server does not bear out', () => {
  test('against an empty server, the sync stops and the mirror stays never-synced', async () => {
    const it = await scene(plates('a/1', 'a/2'));
    fs.rmSync(path.join(it.tree, 'a'), { recursive: true });
    await it.add();
    await expect(it.sync()).rejects.toThrow(/server is empty, though the seed holds 2 files/);
    expect(it.status().verdict).toBe('never-synced');
    await it.sync({ accept: true });
    expect(filesIn(it.kept)).toEqual(['a/1', 'a/2']);
  });

  test('against a server that has lost most, there is no hold and no snapshot of the seed, but a warning', async () => {
    const it = await scene((tree) => film(tree, dice(2), 300));
    for (const shot of ['shot1', 'shot2']) fs.rmSync(path.join(it.tree, 'seq0', shot), { recursive: true });
    await it.add();
    const { outcome, notices } = await it.sync();
    expect(outcome).toBe('synced');
    expect(notices).toMatchObject([{ message: expect.stringContaining('lacks most of the seed') }]);
    expect(await engine.listSnapshots(it.home, 'film')).toMatchObject([{ files: 100 }]);
    expect(filesIn(it.kept)).toHaveLength(200);
  });

  test('over SFTP it is not used, and add says what that costs', async () => {
    const it = await scene(plates('a/1'));
    const typed = it.typed('--transport', 'sftp', '--seed', it.seed);
    expect((await it.cli.json(...typed, '--move-seed')).body.error.message).toMatch(/nothing was moved/);
    expect((await it.cli.must(...typed)).stdout).toMatch(/not used.*fetch everything/);
    expect((await it.sync()).wireBytes).toBeGreaterThan(BIG);
  });
});

describe('bad input', () => {
  test('is refused with its cause, and nothing is made or moved', async () => {
    const it = await scene(plates('a/1'));
    write(it.at('usb'), 'film/a/1', '');
    fs.symlinkSync(it.at(), it.at('alias'));
    fs.mkdirSync(it.at('closed'), 0);
    for (const move of [false, true]) {
      for (const [seed, cause] of [
        ['', /No seed was given/],
        [it.at('nowhere'), /There is no folder/],
        [it.at('seed/a/1'), /is a file/],
        [it.at(), /overlap/],
        [it.at('alias'), /overlap/],
        [it.at('closed'), /cannot read/],
        [it.at('usb'), /name .*usb\/film as the seed/],
      ] as const)
        await expect(it.add(move, seed)).rejects.toThrow(cause);
    }
    expect((await it.cli.run(...it.typed('--move-seed'))).code).toBe(2);
    expect(fs.existsSync(it.folder)).toBe(false);
    write(it.folder, 'inner/1', '');
    await expect(it.add(false, it.at('mirror/inner'))).rejects.toThrow(/overlap/);
    expect(engine.mirrorNames(it.home)).toEqual([]);
    expect(differences(it.tree, it.seed)).toEqual([]);
  });

  test("neither the server's own folder nor Lifeboat's settings are moved in", async () => {
    const it = await scene(plates('a/1'));
    await expect(it.add(true, it.tree)).rejects.toThrow(/server's own folder/);
    const wanted = {
      name: 'film',
      source: `studio:${it.tree}`,
      folder: it.folder,
      sshConfig: site().sshConfig,
    };
    await expect(
      engine.addMirror(
        { ...wanted, seed: { folder: it.seed, move: true } },
        { home: it.at('seed/settings') },
      ),
    ).rejects.toThrow(/own settings/);
    expect(differences(it.tree, it.seed)).toEqual([]);
  });

  test.runIf(process.platform === 'linux')('a move across disks is refused', async () => {
    const it = await scene(plates('a/1'));
    const far = fs.mkdtempSync('/dev/shm/seed-');
    try {
      await expect(it.add(true, far)).rejects.toThrow(/on another disk/);
    } finally {
      fs.rmdirSync(far);
    }
  });

  test('links are not followed, and unreadable files come from the server', async () => {
    const it = await scene(plates('a/1', 'a/2', 'b/3'));
    fs.renameSync(path.join(it.seed, 'b'), it.at('outside'));
    fs.symlinkSync(it.at('outside'), path.join(it.seed, 'b'));
    fs.chmodSync(path.join(it.seed, 'a/1'), 0);
    await must('mkfifo', [path.join(it.seed, 'pipe')]);
    expect(await it.add()).toEqual({ count: 1, examples: ['a/1'] });
    const { wireBytes } = await it.sync();
    expect(Math.round(wireBytes / BIG)).toBe(2);
    expect(it.differences()).toEqual([]);
  });

  test('a seed that is unplugged half-way is asked for again, and then carried on with', async () => {
    const it = await scene(plates('a/1', 'b/2'));
    const unplug = () => fs.renameSync(it.seed, it.at('away'));
    await expect(onceAt(({ path }) => path.endsWith('files/a/1'), unplug, it.add)).rejects.toThrow(
      /went away/,
    );
    await expect(it.sync()).rejects.toThrow(/plug its disk in/);
    fs.renameSync(it.at('away'), it.seed);
    expect((await it.sync()).wireBytes).toBeLessThan(BIG / 10);
    expect(it.differences()).toEqual([]);
  });
});
