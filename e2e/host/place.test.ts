import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { recentAnswer } from '../../electron/engine/host/encryption.ts';
import { askSystem } from '../../electron/engine/host/encryption/ask.ts';
import { encrypted, plain } from '../../electron/engine/host/encryption/finding.ts';
import { addMirror as add, drillMirror, openMirror } from '../../electron/engine/index.ts';
import { takeSeedIn } from '../../electron/engine/seed/intake.ts';
import { type TestMirror, useSite } from '../rig/mirror.ts';
import { smallDisk } from '../rig/small-disk.ts';
import { write } from '../rig/trees.ts';

// What the disk under the tests is like differs between machines, so some tests answer for the system.
vi.mock('../../electron/engine/host/encryption/ask.ts', { spy: true });

const { addMirror, site } = useSite();
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  vi.mocked(askSystem).mockReset();
});

function requireEncryption({ at }: TestMirror) {
  write(at(), 'policy.toml', 'require_encryption = true\n');
  vi.stubEnv('LIFEBOAT_POLICY', at('policy.toml'));
}

const kinds = ({ status }: TestMirror) => status().notices.map(({ kind }) => kind);
const modeOf = (folder: string) => fs.statSync(folder).mode & 0o777;

test('the system is asked only under a policy that requires it, and a plain disk gets nothing', async () => {
  const mirror = await addMirror();
  write(mirror.tree, 'old.edl', 'old');
  await mirror.sync();
  expect(mirror.status().encryption).toBeUndefined();
  expect(askSystem).not.toHaveBeenCalled();

  requireEncryption(mirror);
  write(mirror.tree, 'new.edl', 'new');
  vi.mocked(askSystem).mockResolvedValue(plain('BitLocker is suspended'));
  await expect(mirror.sync({ accept: true })).rejects.toMatchObject({
    code: 'unencrypted',
    message: expect.stringContaining('BitLocker is suspended'),
  });
  expect(fs.readdirSync(mirror.current)).toEqual(['old.edl']);
  expect(mirror.status()).toMatchObject({
    encryption: { state: 'plain' },
    lastSync: { outcome: 'failed', wireBytes: 0 },
  });
  expect(kinds(mirror)).toEqual(['encryption']);
  expect(askSystem).toHaveBeenCalledOnce();

  vi.mocked(askSystem).mockResolvedValue(encrypted('BitLocker'));
  expect((await mirror.sync()).outcome).toBe('synced');
  expect(mirror.status()).toMatchObject({ encryption: { state: 'encrypted' }, notices: [] });
});

test('on a plain disk a repair fetches nothing, and no drill is restored there', async () => {
  const mirror = await addMirror();
  const { at, home, current } = mirror;
  write(mirror.tree, 'cut.edl', 'final');
  await mirror.sync();
  requireEncryption(mirror);
  fs.mkdirSync(at('vault'));
  vi.mocked(askSystem).mockImplementation(async (folder) =>
    folder === at('vault') ? encrypted('LUKS') : plain('no LUKS'),
  );
  await expect(drillMirror('film', {}, { home })).rejects.toMatchObject({ code: 'unencrypted' });
  expect(await drillMirror('film', { scratch: at('vault') }, { home })).toMatchObject({
    files: 1,
    problems: [],
  });

  fs.rmSync(path.join(current, 'cut.edl'));
  const { problems } = await mirror.verify({ repair: true });
  expect(problems).toMatchObject([{ unrepaired: expect.stringContaining('requires an encrypted disk') }]);
  expect(fs.readdirSync(current)).toEqual([]);
  vi.mocked(askSystem).mockResolvedValue(encrypted('LUKS'));
  expect((await mirror.verify({ repair: true })).problems).toEqual([]);
});

test('a disk that was never asked about does not pass for encrypted, even where an encrypted one was', async () => {
  const mirror = await addMirror();
  requireEncryption(mirror);
  expect(kinds(mirror)).toEqual(['encryption']);
  vi.mocked(askSystem).mockResolvedValue(encrypted('LUKS'));
  await mirror.sync();
  expect(kinds(mirror)).toEqual([]);

  fs.renameSync(mirror.folder, mirror.at('old-disk'));
  fs.mkdirSync(mirror.folder, { mode: 0o700 });
  for (const name of fs.readdirSync(mirror.at('old-disk')))
    fs.renameSync(mirror.at('old-disk', name), path.join(mirror.folder, name));
  expect(mirror.status().encryption).toBeUndefined();
  expect(kinds(mirror)).toEqual(['encryption']);
});

test('a seed is not copied onto a plain disk', async () => {
  write(site().at('seed'), 'secret.edl', 'secret');
  const mirror = await addMirror({ seed: { folder: site().at('seed'), move: false } });
  requireEncryption(mirror);
  vi.mocked(askSystem).mockResolvedValue(plain('FileVault is off'));
  await expect(takeSeedIn('film', { files: 1, bytes: 6 }, mirror)).rejects.toMatchObject({
    code: 'unencrypted',
  });
  expect(fs.readdirSync(mirror.folder, { recursive: true }).join()).not.toContain('secret');
});

test('a disk that the system says nothing of is synced to, and status calls it unknown', async () => {
  const small = smallDisk(site(), 32);
  const mirror = await addMirror({ folder: path.join(small.root, 'film') });
  requireEncryption(mirror);
  write(mirror.tree, 'cut.edl', 'final');
  expect((await mirror.sync()).outcome).toBe('synced');
  expect(mirror.status().encryption).toMatchObject({ state: 'unknown', detail: 'it is a tmpfs file system' });
  mirror.cli.options.env.LIFEBOAT_POLICY = mirror.at('policy.toml');
  expect((await mirror.cli.run('status')).stdout).toMatch(/requires an encrypted disk, and it is unknown/);
  small.unplug();
  expect((await askSystem(mirror.folder)).encryption).toBe('unknown');
});

test('where asking is slow an answer is kept for an hour, unless it would refuse a sync', async () => {
  const { home, folder } = await addMirror();
  vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  const now = async (options = {}) => (await recentAnswer(home, folder, options)).encryption;
  vi.mocked(askSystem).mockResolvedValue(plain('off'));
  expect(await now()).toBe('plain');
  vi.mocked(askSystem).mockResolvedValue(encrypted('on'));
  expect([await now(), await now({ doubtPlain: true })]).toEqual(['plain', 'encrypted']);
  vi.mocked(askSystem).mockResolvedValue(plain('off'));
  expect(await now({ doubtPlain: true })).toBe('encrypted');
  vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 3_600_001);
  expect(await now()).toBe('plain');
});

test('new, seeded and opened folders are private, and one that is opened up gets a notice', async () => {
  const mirror = await addMirror();
  const { at, home, folder, tree } = mirror;
  fs.mkdirSync(at('made'), { mode: 0o755 });
  write(at('seed'), 'cut.edl', 'final');
  const seed = { folder: at('seed'), move: true };
  await add(
    { name: 'seeded', source: `studio:${tree}`, folder: at('made'), sshConfig: site().sshConfig, seed },
    { home },
  );
  expect([modeOf(folder), modeOf(at('made'))]).toEqual([0o700, 0o700]);

  fs.chmodSync(folder, 0o755);
  fs.chmodSync(at(), 0o700);
  expect(kinds(mirror)).toEqual([]);
  for (const above of [at(), site().at()]) fs.chmodSync(above, 0o755);
  expect(kinds(mirror)).toEqual(['not-private']);
  expect((await openMirror({ folder }, { home })).notices).toEqual([]);
  expect(modeOf(folder)).toBe(0o700);
});

test('a folder that a cloud client syncs is warned of by add and by status, even through a link', async () => {
  const { cli, at, tree } = await addMirror();
  fs.mkdirSync(at('Dropbox'));
  fs.symlinkSync(at('Dropbox'), at('work'));
  const added = await cli.must(
    'add',
    'cloudy',
    `studio:${tree}`,
    at('work', 'film'),
    '--ssh-config',
    site().sshConfig,
  );
  expect(added.stdout).toContain('which Dropbox syncs');
  expect((await cli.run('status', 'cloudy')).stdout).toContain('which Dropbox syncs');
});
