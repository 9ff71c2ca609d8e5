import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { disk } from '../../electron/engine/disk/disk.ts';
import { recordRetirement } from '../../electron/engine/mirror/retired.ts';
import * as engine from '../../electron/engine/index.ts';
import { checkPlace } from '../../electron/engine/manage/add.ts';
import { unregister } from '../../electron/engine/mirror/registry.ts';
import { machinePolicyFile } from '../../electron/engine/policy/file.ts';
import { policyFor } from '../../electron/engine/policy/policy.ts';
import { followPolicy, provision } from '../../electron/engine/provision/provision.ts';
import { layoutOf } from '../../electron/engine/store/layout.ts';
import { lockMirror } from '../../electron/engine/store/lock.ts';
import { previewSync } from '../../electron/engine/sync/preview.ts';
import { createService } from '../../electron/service/service.ts';
import { LifeboatError } from '../../shared/errors.ts';
import { lifeboatAt } from '../rig/lifeboat.ts';

let [root, home] = ['', ''];
const at = (...parts: string[]) => path.join(root, ...parts);
const mirror = (name: string, more = '', folder = name) =>
  `[[mirror]]\nname = "${name}"\nsource = "studio.invalid:/${folder}"\nfolder = "${at('copies', folder)}"\n${more}\n`;
const settings = (name = 'film') => engine.configurationOf(home, name);
const set = (changes: object) => engine.configure(home, 'film', (all) => void Object.assign(all, changes));
const actions = ({ mirrors }) => mirrors.map(({ name, action }) => `${action} ${name}`);

function apply(text: string | Buffer, options = {}) {
  fs.writeFileSync(at('given', 'own.toml'), text);
  return provision(at('given', 'own.toml'), options, { home });
}

function rule(text: string) {
  fs.writeFileSync(at('given', 'machine.toml'), text, { mode: 0o644 });
  vi.stubEnv('LIFEBOAT_POLICY', at('given', 'machine.toml'));
}

/** Every file's content, and with `exactly` also whether it was written again. */
function everything(exactly = true) {
  const names = fs.readdirSync(root, { recursive: true }).filter((name) => !/^given|lock$/.test(name));
  return names.sort().map((name) => {
    const stats = fs.statSync(at(name));
    return stats.isFile() ? [name, fs.readFileSync(at(name), 'latin1'), exactly && stats.ctimeMs] : [name];
  });
}

beforeEach(() => {
  root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'policy-')));
  home = at('settings');
  fs.mkdirSync(at('given'));
});

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  fs.rmSync(root, { recursive: true });
});

test('a dry run shows the difference and makes nothing, and a second run writes nothing', async () => {
  const text = `min_copies = 2\n${mirror('film', 'every = "30m"\nwebhook = "https://hooks.invalid/PLANTED"\nexclude = ["*.tmp"]\nquiet_hours = ["sat", "sun"]\nguard.gone_share = "7%"\nlocked = ["all"]')}`;
  const dry = await apply(text, { dryRun: true });
  expect(everything()).toEqual([]);
  expect(dry.policy).toEqual([{ key: 'min_copies', from: '1', to: '2' }]);
  expect(dry.mirrors[0].settings).toContainEqual({ key: 'every', from: '1h', to: '30m' });
  expect(JSON.stringify(dry)).not.toContain('PLANTED');

  expect(await apply(text)).toEqual({ ...dry, dryRun: false });
  expect(settings()).toMatchObject({ everySeconds: 1800, excludes: ['*.tmp'], guard: { goneShare: 0.07 } });
  expect(engine.mirrorStatus(home, 'film').verdict).toBe('never-synced');
  const before = everything();
  expect(await apply(text)).toMatchObject({ changed: false, policy: [], mirrors: [{ action: 'keep' }] });
  expect(everything()).toEqual(before);
});

test.each([
  ['a byte-order mark and CRLF', (text: string) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`)],
  ['UTF-16', (text: string) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['Latin-1', (text: string) => Buffer.from(text, 'latin1')],
])('a file with %s is the same policy', async (_how, save) => {
  await apply(mirror('Zoë'));
  expect((await apply(save(mirror('Zoë')))).changed).toBe(false);
});

test("a setting that is not locked is the user's until the policy changes it", async () => {
  await apply(mirror('film', 'every = "2h"\nstale_after = "3d"\nwebhook = "https://hooks.invalid/a"'));
  await set({ everySeconds: 60, staleAfterSeconds: 60 });
  await apply(mirror('film', 'every = "2h"\nstale_after = "4d"'));
  expect(settings()).toMatchObject({ everySeconds: 60, staleAfterSeconds: 4 * 86_400 });
  expect(settings().webhook).toBeUndefined();
  await apply(mirror('film', 'every = "2h"\nlocked = ["every"]'));
  expect(settings().everySeconds).toBe(7200);
});

test.each([
  ['holds other files', () => fs.mkdirSync(at('copies/third/thesis'), { recursive: true }), 'third'],
  ['cannot write', () => fs.mkdirSync(at('copies/shut'), { mode: 0o500 }), 'shut/third'],
  ['overlaps the folder of the mirror film', () => undefined, 'film/third'],
  ['overlaps the folder of the mirror sound', () => undefined, 'sound/third'],
])("trouble with the third mirror's folder applies nothing: %s", async (cause, prepare, folder) => {
  await apply(mirror('film'));
  prepare();
  const before = everything();
  const text = `paused = true\n${mirror('film', 'stale_after = "9d"')}${mirror('sound')}${mirror('third', '', folder)}`;
  await expect(apply(text)).rejects.toThrow(new RegExp(`line 15, mirror.folder: .*${cause}.*\nNothing was`));
  expect(everything()).toEqual(before);
});

test('a disk that fails part of the way has everything taken back', async () => {
  await apply(mirror('film') + mirror('old'));
  const before = [everything(false).map(([name]) => name), settings()];
  const { mkdir } = disk;
  vi.spyOn(disk, 'mkdir').mockImplementation((folder, mode) => {
    if (folder.endsWith('third/current')) throw new LifeboatError('disk-full', 'The disk is full.');
    mkdir(folder, mode);
  });
  const text = mirror('film', 'stale_after = "9d"\nevery = "9h"') + mirror('sound') + mirror('third');
  await expect(apply(text)).rejects.toThrow(/line 15, mirror.folder: The disk is full/);
  expect([everything(false).map(([name]) => name), settings()]).toEqual(before);
});

test('a mirror that is being written stops the whole change', async () => {
  await apply(mirror('film'));
  const lock = await lockMirror(layoutOf(at('copies/film')));
  const attempt = apply(mirror('sound') + mirror('film', 'stale_after = "9d"'));
  await expect(attempt.finally(() => lock.release())).rejects.toMatchObject({ code: 'busy' });
  expect(engine.mirrorNames(home)).toEqual(['film']);
});

test('a dropped mirror keeps its files, and comes back with them under any name', async () => {
  await apply(mirror('film'));
  fs.writeFileSync(at('copies/film/current/cut.edl'), 'final');
  expect(actions(await apply(''))).toEqual(['drop film']);
  expect(engine.mirrorNames(home)).toEqual([]);
  expect(actions(await apply(mirror('film')))).toEqual(['take-over film']);
  expect(actions(await apply(mirror('feature', '', 'film')))).toEqual(['drop film', 'take-over feature']);
  expect(actions(await apply(mirror('feature')))).toEqual(['drop feature', 'add feature']);
  expect(engine.mirrorStatuses(home)).toMatchObject([{ name: 'feature', folder: at('copies/feature') }]);
  expect(fs.readFileSync(at('copies/film/current/cut.edl'), 'utf8')).toBe('final');
});

test("a user's own mirror is taken over only if it matches, and is handed back", async () => {
  await apply(mirror('film'));
  await apply('');
  await engine.openMirror({ folder: at('copies/film') }, { home });
  await set({ staleAfterSeconds: 60 });
  await expect(apply(mirror('film').replace(':/film', ':/other'))).rejects.toThrow(/holds a mirror of/);
  await expect(apply(mirror('film', '', 'elsewhere'))).rejects.toThrow(/already has a mirror named film/);
  await expect(apply(mirror('other', '', 'film'))).rejects.toThrow(/folder of the mirror film/);
  expect(actions(await apply(mirror('film', 'every = "2h"\nlocked = ["every"]')))).toEqual([
    'take-over film',
  ]);
  expect(settings()).toMatchObject({ everySeconds: 7200, staleAfterSeconds: 60 });
  expect(actions(await apply(''))).toEqual(['release film']);
  expect((await set({ everySeconds: 60 })).everySeconds).toBe(60);
});

test('a mirror whose disk is away is not made again, and catches up when it is back', async () => {
  await apply(mirror('film'));
  fs.renameSync(at('copies'), at('unplugged'));
  expect(actions(await apply(mirror('film', 'every = "2h"')))).toEqual(['away film']);
  expect(actions(await apply(mirror('feature', 'every = "2h"', 'film')))).toEqual(['away feature']);
  await followPolicy(home);
  expect(fs.existsSync(at('copies'))).toBe(false);
  fs.renameSync(at('unplugged'), at('copies'));
  expect(await followPolicy(home)).toEqual({ changed: true });
  expect(settings('feature').everySeconds).toBe(7200);
});

test('a mirror behind a link to a disk that is away holds up no other, and a lost one can start afresh', async () => {
  fs.mkdirSync(at('disk'));
  fs.mkdirSync(at('copies'));
  fs.symlinkSync(at('disk'), at('copies/usb'));
  const film = mirror('film', '', 'usb/film');
  await apply(film);
  fs.rmSync(at('disk'), { recursive: true });
  expect(actions(await apply(film + mirror('sound')))).toEqual(['away film', 'add sound']);
  fs.mkdirSync(at('disk'));
  engine.removeMirror(home, 'film');
  await followPolicy(home);
  expect(engine.mirrorStatus(home, 'film').verdict).toBe('never-synced');
});

test('neither a file caught empty nor a folder that has come to mean another drops a mirror', async () => {
  const text = mirror('film').replace(at('copies'), '~');
  vi.stubEnv('HOME', at('first'));
  rule(text);
  await followPolicy(home);
  rule('');
  await followPolicy(home);
  rule(text);
  vi.stubEnv('HOME', at('second'));
  const { stderr } = await lifeboatAt({ at }).run('status');
  expect(stderr).toContain(`It now means ${at('second/film')}`);
  expect(engine.mirrorStatuses(home)).toMatchObject([{ folder: at('first/film') }]);
});

test.each([
  ['', 'sets nothing'],
  ['\ufeff# Our policy\r\n\r\n', 'sets nothing'],
  ['\0'.repeat(512), 'is not TOML'],
  ['require_end = true\nmachine = "ann"\n', 'line 1, require_end: The last line is not "# end"'],
])('a machine-wide policy cut down to %j lifts no pause and no lock', async (left, cause) => {
  rule(`require_end = true\npaused = true\n${mirror('film', 'locked = ["every"]')}#End\r\n\r\n`);
  await followPolicy(home);
  rule(left);
  await followPolicy(home);
  await expect(provision(at('given/machine.toml'), {}, { home })).rejects.toThrow('Nothing was applied');
  expect(policyFor(home).problem).toContain(cause);
  expect(engine.mirrorStatuses(home)).toMatchObject([
    { paused: true, managed: { locked: ['source', 'every'] } },
  ]);
});

test('a variable cannot replace the policy in the usual place', () => {
  rule('');
  vi.stubEnv('ProgramData', root);
  vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  expect(machinePolicyFile()).toBe(at('given/machine.toml'));
  fs.mkdirSync(at('Lifeboat'));
  fs.writeFileSync(at('Lifeboat/policy.toml'), '');
  expect(machinePolicyFile()).toBe(at('Lifeboat/policy.toml'));
});

test('a retired mirror is not brought back', async () => {
  await apply(mirror('film'));
  recordRetirement(home, { name: 'film', id: '', folder: '', source: '', at: '', erased: true });
  unregister(home, 'film');
  fs.rmSync(at('copies/film'), { recursive: true });
  expect(actions(await apply(mirror('film')))).toEqual(['retired film']);
  expect(engine.mirrorNames(home)).toEqual([]);
});

test('a machine-wide lock holds against every way round it', async () => {
  const text = mirror('film', 'every = "2h"\nlocked = ["every", "guard", "limit"]');
  rule(text);
  await followPolicy(home);
  const refusal = { code: 'forbidden', message: expect.stringContaining(at('given/machine.toml')) };
  for (const attempt of [
    () => set({ everySeconds: null }),
    () => set({ source: 'other.invalid:/x' }),
    () => set({ guard: { ...settings().guard, goneFiles: 9999 } }),
    async () => engine.removeMirror(home, 'film'),
    () => engine.openMirror({ folder: at('copies/film'), name: 'alias' }, { home }),
    () => engine.syncMirror('film', {}, { home, limit: Infinity }),
    () => engine.verifyMirror('film', { repair: true }, { home, limit: Infinity }),
    () => previewSync('film', {}, { home, limit: Infinity }),
    () => apply(mirror('film')),
  ])
    await expect(attempt()).rejects.toMatchObject(refusal);
  expect((await set({ staleAfterSeconds: 60 })).staleAfterSeconds).toBe(60);
  expect((await apply(text)).changed).toBe(false);

  const entry = at('settings/mirrors/film.json');
  fs.writeFileSync(entry, fs.readFileSync(entry, 'utf8').replace('7200', 'null'));
  await followPolicy(home);
  expect(settings().everySeconds).toBe(7200);
});

test("the ban stops mirrors that are not listed, the user's own policy's too", async () => {
  await apply(mirror('own'));
  rule(`allow_other_mirrors = false\n${mirror('film')}`);
  await followPolicy(home);
  expect(engine.mirrorStatuses(home).map(({ name, paused }) => [name, paused])).toEqual([
    ['film', false],
    ['own', true],
  ]);
  const banned = /machine.toml allows only the mirrors that it lists/;
  await expect(engine.syncMirror('own', {}, { home })).rejects.toThrow(banned);
  const wanted = { name: 'new', source: 'studio.invalid:/new', folder: at('new') };
  await expect(engine.addMirror(wanted, { home })).rejects.toThrow(banned);
  engine.removeMirror(home, 'own');
  await expect(engine.openMirror({ folder: at('copies/own') }, { home })).rejects.toThrow(banned);
});

test('a machine-wide policy that was never readable lets no new mirror start', async () => {
  rule('require_encryption = true\npased = false');
  const wanted = { name: 'own', source: 'studio.invalid:/own', folder: at('copies/own') };
  await expect(engine.addMirror(wanted, { home })).rejects.toMatchObject({
    code: 'bad-policy',
    message: expect.stringContaining('line 2, pased'),
  });
  rule('require_encryption = true');
  await followPolicy(home);
  rule('require_encryption = true\npased = false');
  expect(checkPlace(home, wanted.name, wanted.folder).folder).toBe(wanted.folder);
});

test('a folder that Notepad saved in Windows-1252 keeps its name', async () => {
  await apply(Buffer.from(mirror('film', '', 'Zo\xeb\x92s \x96 film'), 'latin1'));
  expect(fs.readdirSync(at('copies'))).toEqual(['Zoë’s – film']);
});

test("a service's entry applies the policy to the home that it names, and to no other", async () => {
  rule(mirror('film'));
  const { child, done } = lifeboatAt({ at }, 'usual').start('service', 'run', '--home', home);
  try {
    await expect.poll(() => engine.mirrorNames(home), { timeout: 30_000 }).toEqual(['film']);
  } finally {
    child.kill();
    await done;
  }
  expect(fs.existsSync(at('usual'))).toBe(false);
});

test('a policy that anyone could write is not followed', async () => {
  rule(mirror('film'));
  for (const [open, mode] of [
    ['given/machine.toml', 0o644],
    ['given', 0o755],
  ] as const) {
    fs.chmodSync(at(open), 0o777);
    expect(policyFor(home)).toMatchObject({ mirrors: [], problem: expect.stringContaining('not trusted') });
    fs.chmodSync(at(open), mode);
  }
  expect(policyFor(home).mirrors).toHaveLength(1);
});

test('the service follows the file, and keeps the last good policy through a broken edit', async () => {
  rule(`paused = true\n${mirror('film')}`);
  const service = createService(home);
  const overview = async () => (await service.call('overview', {})).value;
  try {
    rule(`paused = true\n${mirror('film')}${mirror('sound', 'locked = ["every"]')}`);
    await expect.poll(async () => (await overview()).mirrors.length, { timeout: 20_000 }).toBe(2);
    rule('pasued = false');
    expect(await overview()).toMatchObject({
      policy: { paused: true, problems: [expect.stringMatching(/line 1.*paused\?\nThe last good policy/)] },
      mirrors: [{ paused: true }, { managed: { listed: true, locked: ['source', 'every'] } }],
    });
    expect(await service.call('resumeMirror', { name: 'film' })).toMatchObject({
      failure: { code: 'paused' },
    });
    rule(`paused = true\n${mirror('film')}`);
    expect((await overview()).policy.problems).toEqual([]);
  } finally {
    await service.close();
  }
});

test('the command line provisions, follows the machine-wide file, and says when that is broken', async () => {
  fs.writeFileSync(at('given/own.toml'), mirror('film', 'evry = "2h"\nlimt = "1M"'));
  const failed = await lifeboatAt({ at }).run('provision', at('given/own.toml'));
  expect([failed.code, failed.stderr.trim().split('\n').length]).toEqual([1, 3]);

  rule(mirror('film', 'locked = ["every"]'));
  const cli = lifeboatAt({ at });
  expect((await cli.run('provision', at('given/machine.toml'), '--dry-run')).stdout).toContain('+ film: new');
  expect(everything()).toEqual([]);
  expect((await cli.json('status')).body.mirrors).toMatchObject([{ managed: { listed: true } }]);
  expect((await cli.json('set', 'film')).body.locked).toEqual(['source', 'every']);
  rule('[[mirror');
  const refused = await cli.run('set', 'film', 'every=never');
  expect(refused.code).toBe(1);
  expect(refused.stderr).toMatch(/line 1 is not TOML.*last good policy.*locks every for film/s);
});
