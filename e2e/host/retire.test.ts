import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { disk } from '../../electron/engine/disk/disk.ts';
import { retirementOf } from '../../electron/engine/mirror/retired.ts';
import { planRetirement, retireMirror } from '../../electron/engine/retire/retire.ts';
import * as engine from '../../electron/engine/index.ts';
import { registrationOf } from '../../electron/engine/mirror/registry.ts';
import { Unfinished } from '../../electron/engine/restore/unfinished.ts';
import { layoutOf } from '../../electron/engine/store/layout.ts';
import { lockMirror } from '../../electron/engine/store/lock.ts';
import { type TestMirror, useSite } from '../rig/mirror.ts';
import { smallDisk } from '../rig/small-disk.ts';
import { write } from '../rig/trees.ts';

const { addMirror, site } = useSite();
afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

async function synced(extra = {}) {
  const mirror = await addMirror(extra);
  write(mirror.tree, 'secret-reel/secret-cut.edl', 'final');
  await mirror.sync();
  return mirror;
}

const retire = ({ home }: TestMirror, options = {}) => retireMirror('film', options, { home });
const filesIn = (folder: string) =>
  fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name));
const naming = (folder: string) =>
  filesIn(folder).filter((file) => fs.readFileSync(file).includes('secret-'));
const copy = (from: string, to: string) => execFileSync('cp', ['-a', from, to]);

test('retire asks first, then erases all that is Lifeboat’s and nothing else', async () => {
  const mirror = await synced();
  const { cli, at, tree, home, folder, current } = mirror;
  write(at('outside'), 'keep.txt', 'mine');
  fs.symlinkSync(at('outside'), path.join(tree, 'link'));
  write(tree, 'locked/deep/a.txt', 'a');
  fs.writeFileSync(Buffer.concat([Buffer.from(`${tree}/latin-`), Buffer.from([0xe9])]), '');
  fs.chmodSync(path.join(tree, 'locked'), 0o555);
  await mirror.sync();
  fs.chmodSync(path.join(current, 'secret-reel'), 0);
  write(folder, 'my notes.txt', 'mine');

  const refused = await cli.run('retire', 'film');
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('--yes') });
  expect((await cli.json('retire', 'film', '--dry-run')).body.plan).toMatchObject({ files: 3, held: false });
  expect(mirror.status().verdict).toBe('fresh');

  const { stdout } = await cli.must('retire', 'film', '--yes');
  expect(stdout).toMatch(/no forensic wipe[^]*my notes\.txt/);
  expect(fs.readdirSync(folder)).toEqual(['my notes.txt']);
  expect(fs.readdirSync(at('outside'))).toEqual(['keep.txt']);
  expect(fs.existsSync(path.join(tree, 'locked/deep/a.txt'))).toBe(true);
  expect(engine.mirrorNames(home)).toEqual([]);
  expect((await cli.json('retire', 'other', '--yes')).body.error.code).toBe('unknown-mirror');
});

test('its plans and reports go too, and those of a mirror with a like name stay', async () => {
  const mirror = await synced();
  const { at, home, tree, cli } = mirror;
  const other = { name: 'film-restore', source: `studio:${tree}`, folder: at('other') };
  await engine.addMirror({ ...other, sshConfig: site().sshConfig }, { home });
  await engine.syncMirror(other.name, {}, { home });
  await engine.restoreMirror(other.name, { target: at('out-other') }, { home });
  const theirs = filesIn(path.join(home, 'reports'));
  write(at('out'), 'secret-reel/secret-cut.edl', 'another cut');
  await mirror.restore(at('out'));
  await engine.drillMirror('film', {}, { home });
  fs.rmSync(path.join(tree, 'secret-reel/secret-cut.edl'));
  await cli.run('reconcile', 'film', '--plan', at('plan.csv'));
  const noteOf = (name: string) => Unfinished.of(home, registrationOf(home, name).id, at('out'));
  Object.assign(noteOf('film'), { replaced: 'secret-reel' }).save();
  Object.assign(noteOf(other.name), { replaced: 'r1' }).save();
  const kinds = naming(home).map((file) => path.relative(home, file).split('/')[0]);
  expect(kinds).toEqual(expect.arrayContaining(['plans', 'reports', 'restores']));

  expect(await retire(mirror)).toEqual({ name: 'film', folder: mirror.folder, left: [], fleet: 'none' });
  expect(naming(home).filter((file) => !theirs.includes(file))).toEqual([]);
  expect(filesIn(path.join(home, 'reports'))).toEqual(theirs);
  expect(noteOf(other.name).replaced).toBe('r1');
  expect(fs.existsSync(mirror.folder)).toBe(false);
});

test('a held mirror needs more than --yes, and a busy one is refused', async () => {
  const mirror = await synced();
  for (let count = 0; count < 60; count++) write(mirror.tree, `shots/${count}.exr`, `frame ${count}`);
  await mirror.sync();
  for (const name of ['shots', 'secret-reel']) fs.rmSync(path.join(mirror.tree, name), { recursive: true });
  write(mirror.tree, 'survivor', '');
  expect((await mirror.sync()).outcome).toBe('held');
  expect(planRetirement(mirror.home, 'film').warnings[0]).toContain('only good copy');
  await expect(retire(mirror)).rejects.toThrow('--even-if-held');

  const lock = await lockMirror(layoutOf(mirror.folder));
  await expect(retire(mirror, { evenIfHeld: true })).rejects.toMatchObject({ code: 'busy' });
  lock.release();
  expect([mirror.status().files, retirementOf(mirror.home, 'film')]).toEqual([61, undefined]);
  await mirror.cli.must('retire', 'film', '--yes', '--even-if-held');
  expect(fs.existsSync(mirror.folder)).toBe(false);
});

test('a disk that is away, or is pulled out half-way, is never called erased', async () => {
  const small = smallDisk(site(), 32);
  const mirror = await synced({ folder: small.root });
  small.unplug();
  await expect(retire(mirror)).rejects.toMatchObject({ code: 'unavailable' });
  expect(retirementOf(mirror.home, 'film')).toBeUndefined();

  small.plug();
  const { unlink } = disk;
  vi.spyOn(disk, 'unlink').mockImplementation((file) => {
    unlink(file);
    if (file.endsWith('README.txt')) small.unplug();
  });
  await expect(retire(mirror)).rejects.toThrow('only partly erased');
  await expect(retire(mirror)).rejects.toMatchObject({ code: 'unavailable' });
  expect(retirementOf(mirror.home, 'film')?.erased).toBe(false);

  small.plug();
  expect(mirror.status()).toMatchObject({
    verdict: 'unavailable',
    reason: expect.stringContaining('partly erased'),
  });
  small.leaveFree(0);
  expect((await retire(mirror)).left).toEqual(['filler']);
  expect(fs.readdirSync(small.root)).toEqual(['filler']);
});

test('it stops at a folder that is mounted inside the copy, and at a copy that is a link', async () => {
  const mirror = await synced();
  const { at, current } = mirror;
  fs.renameSync(current, at('moved'));
  fs.symlinkSync(at('moved'), current);
  await expect(retire(mirror)).rejects.toThrow('is a link');
  fs.rmSync(current);
  fs.renameSync(at('moved'), current);

  write(at('outside'), 'keep.txt', 'mine');
  const inside = path.join(current, 'secret-reel');
  execFileSync('mount', ['--bind', at('outside'), inside]);
  try {
    await expect(retire(mirror)).rejects.toThrow('mounted');
  } finally {
    execFileSync('umount', [inside]);
  }
  await retire(mirror);
  expect(fs.readdirSync(at('outside'))).toEqual(['keep.txt']);
});

test('killed after any step, it never passes for a copy or for erased, and another run finishes', async () => {
  const mirror = await synced();
  const { at, home, folder } = mirror;
  fs.mkdirSync(at('states'));
  let states = 0;
  for (const operation of ['unlink', 'rmdir', 'rename'] as const) {
    const real = disk[operation];
    vi.spyOn(disk, operation).mockImplementation((...paths) => {
      real(...paths);
      const state = at('states', String(states++));
      fs.mkdirSync(state);
      for (const part of [home, folder]) if (fs.existsSync(part)) copy(part, state);
    });
  }
  await retire(mirror);
  vi.restoreAllMocks();
  expect(states).toBeGreaterThan(15);

  for (let state = 0; state < states; state++) {
    for (const part of [home, folder]) fs.rmSync(part, { recursive: true, force: true });
    copy(`${at('states', String(state))}/.`, at());
    const remains = () => (fs.existsSync(folder) ? filesIn(folder) : []);
    if (retirementOf(home, 'film')?.erased) expect(remains().join()).not.toMatch(/current|records|catalog/);
    else if (mirror.status().verdict !== 'unavailable') expect(mirror.differences()).toEqual([]);
    await retire(mirror);
    expect([remains(), engine.mirrorNames(home)]).toEqual([[], []]);
    expect(retirementOf(home, 'film')?.erased).toBe(true);
  }
});

test('the fleet is told, later if need be, and the policy does not bring the mirror back', async () => {
  const { at, tree, cli } = await addMirror();
  await cli.must('remove', 'film');
  write(tree, 'cut.edl', 'final');
  fs.mkdirSync(at('fleet'));
  const policy = { machine: 'laptop', ssh_config: site().sshConfig, fleet: `studio:${at('fleet')}` };
  const listed = { name: 'film', source: `studio:${tree}`, folder: at('managed') };
  const toml = (table: object) =>
    Object.entries(table)
      .map(([key, value]) => `${key} = "${value}"\n`)
      .join('');
  write(at(), 'policy.toml', `${toml(policy)}[[mirror]]\n${toml(listed)}`);
  await cli.must('provision', at('policy.toml'));
  await cli.must('sync');

  fs.renameSync(at('fleet'), at('fleet-away'));
  fs.writeFileSync(at('fleet'), '');
  expect(await cli.json('retire', 'film', '--yes')).toMatchObject({ code: 4, body: { fleet: 'failed' } });
  fs.rmSync(at('fleet'));
  fs.renameSync(at('fleet-away'), at('fleet'));
  expect(await cli.json('retire', 'film')).toMatchObject({ code: 0, body: { fleet: 'reported' } });
  expect((await cli.json('fleet')).body.copies).toMatchObject([{ mirror: 'film', verdict: 'retired' }]);

  expect((await cli.must('provision', at('policy.toml'))).stdout).toContain('retired');
  expect(fs.existsSync(listed.folder)).toBe(false);
  await cli.must('retire', 'film', '--forget');
  await cli.must('provision', at('policy.toml'));
  expect((await cli.json('status')).body.mirrors).toMatchObject([{ name: 'film', verdict: 'never-synced' }]);
});
