import fs from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { examine } from '../../electron/engine/doctor/doctor.ts';
import { addMirror, mirrorStatus, syncMirror } from '../../electron/engine/index.ts';
import { ensureOwnKey } from '../../electron/engine/reach/own-key.ts';
import { installKey } from '../../electron/engine/setup/key/install.ts';
import { subjectOf } from '../../electron/engine/setup/subject.ts';
import { Visit } from '../../electron/engine/setup/visit.ts';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { openPamSite, type PamSite } from '../rig/pam.ts';
import { must, run } from '../rig/process.ts';
import { write } from '../rig/trees.ts';

const WAYS = { 'a shell': [], 'SFTP alone': ['ForceCommand internal-sftp'] };
let site: PamSite;
let home: string;
let asked: string[];
let userKey: string;

const keysFile = () => site.at('server-home', '.ssh', 'authorized_keys');
const listed = () => fs.readFileSync(keysFile(), 'utf8');
const modeOf = (file: string) => fs.statSync(file).mode & 0o777;
const server = () => subjectOf(home, { server: 'studio-lan', sshConfig: site.sshConfig });
const person = () => ({
  home,
  askSecret: async ({ kind }: { kind: string }) => (asked.push(kind), site.password),
});
const install = () => installKey(server(), person());

function plant(text: string) {
  write(site.at('server-home'), '.ssh/authorized_keys', text);
}

beforeAll(async () => {
  site = await openPamSite();
  userKey = fs.readFileSync(site.at('user_key.pub'), 'utf8');
});
afterAll(() => site.close());
beforeEach(() => {
  home = fs.mkdtempSync(site.at('home-'));
  asked = [];
  site.configure({});
  fs.writeFileSync(site.at('user_key.pub'), '');
  fs.rmSync(path.dirname(keysFile()), { recursive: true, force: true });
});
afterEach(() => void vi.unstubAllEnvs());

test('the key is private, readable by OpenSSH, and never replaced', async () => {
  const key = ensureOwnKey(home);
  expect([modeOf(path.dirname(key.file)), modeOf(key.file)]).toEqual([0o700, 0o600]);
  expect((await must('ssh-keygen', ['-yf', key.file])).stdout.trim()).toBe(key.line);
  expect((await must('ssh-keygen', ['-lf', `${key.file}.pub`])).stdout).toContain(key.fingerprint);

  fs.rmSync(`${key.file}.pub`);
  fs.chmodSync(key.file, 0o644);
  expect(ensureOwnKey(home)).toEqual(key);
  expect(modeOf(key.file)).toBe(0o600);
  expect(fs.readdirSync(path.dirname(key.file))).toEqual(['id_ed25519', 'id_ed25519.pub']);

  for (const damaged of ['', 'half a key', key.line]) {
    fs.writeFileSync(key.file, damaged);
    expect(() => ensureOwnKey(home)).toThrow('never overwritten');
    expect(fs.readFileSync(key.file, 'utf8')).toBe(damaged);
  }
});

test('one password sets up a key, after which a waiting mirror syncs with nobody there', async () => {
  write(site.tree, 'cut.edl', 'final');
  const source = `studio-lan:${site.tree}`;
  await addMirror({ name: 'film', source, folder: `${home}-film`, sshConfig: site.sshConfig }, person());
  await expect(syncMirror('film', {}, { home })).rejects.toMatchObject({ code: 'sign-in-needed' });
  const film = subjectOf(home, { name: 'film' });
  expect((await examine(film, {}, person())).steps[3]).toMatchObject({ step: 'sign-in', state: 'note' });

  asked = [];
  expect(await installKey(film, person())).toMatchObject({ added: true, cleared: ['film'] });
  expect(asked).toEqual(['password']);
  const { lastSync, verdict } = mirrorStatus(home, 'film');
  expect([lastSync?.error, lastSync?.outcome, verdict]).toEqual([undefined, 'failed', 'never-synced']);
  expect((await syncMirror('film', {}, { home, unattended: true })).outcome).toBe('synced');
});

test.each(['/bin/bash', '/bin/dash', '/usr/bin/tcsh', '/usr/bin/fish'])(
  'it works under %s',
  async (shell) => {
    // With no SFTP to fall back on.
    site.configure({ shell });
    const config = site.at('etc', 'sshd_config');
    fs.writeFileSync(config, fs.readFileSync(config, 'utf8').replace(/^Subsystem.*/m, ''));
    await install();
    expect(listed()).toBe(`${ensureOwnKey(home).line}\n`);
    expect([modeOf(path.dirname(keysFile())), modeOf(keysFile())]).toEqual([0o700, 0o600]);
  },
);

test('it makes a private folder and file over SFTP alone', async () => {
  site.configure({ sshd: WAYS['SFTP alone'] });
  await install();
  expect(listed()).toBe(`${ensureOwnKey(home).line}\n`);
  expect([modeOf(path.dirname(keysFile())), modeOf(keysFile())]).toEqual([0o700, 0o600]);
});

test.each(Object.entries(WAYS))(
  'with %s, what is there is kept and nothing is doubled',
  async (_way, sshd) => {
    site.configure({ sshd });
    const { line } = ensureOwnKey(home);
    const before = ` # ${line}\nssh-ed25519 AAAA zoë, with no last newline`;
    plant(before);
    fs.chmodSync(path.dirname(keysFile()), 0o777);
    fs.chmodSync(keysFile(), 0o666);
    expect([(await install()).added, (await install()).added]).toEqual([true, false]);
    expect(listed()).toBe(`${before}\n${line}\n`);
    expect([modeOf(path.dirname(keysFile())), modeOf(keysFile())]).toEqual([0o755, 0o644]);
    expect(asked).toEqual(['password']);
  },
);

test.each(Object.entries(WAYS))('with %s, a file that cannot be written is named', async (_way, sshd) => {
  site.configure({ sshd });
  fs.mkdirSync(keysFile(), { recursive: true });
  await expect(install()).rejects.toMatchObject({
    code: 'key-not-installed',
    message: expect.stringContaining('could not be added to .ssh/authorized_keys'),
  });
});

test.each(Object.entries(WAYS))(
  'with %s, a key that was restricted is not added again',
  async (_way, sshd) => {
    site.configure({ sshd });
    const restricted = `from="192.0.2.1" ${ensureOwnKey(home).line}\n`;
    plant(restricted);
    await expect(install()).rejects.toThrow('does not sign in by itself');
    expect(listed()).toBe(restricted);
  },
);

test("it works through OpenSSH's client", async () => {
  vi.stubEnv('LIFEBOAT_SSH_CLIENT', 'openssh');
  expect([(await install()).added, asked]).toEqual([true, ['password']]);
});

test.each(['built-in', 'openssh'])(
  'another key that gets in is no proof of this one (%s)',
  async (client) => {
    vi.stubEnv('LIFEBOAT_SSH_CLIENT', client);
    fs.writeFileSync(site.at('user_key.pub'), userKey);
    site.configure({ sshd: [`AuthorizedKeysFile ${site.at('user_key.pub')}`] });
    await expect(install()).rejects.toThrow('does not sign in by itself');
  },
);

test('while a mirror is added, the key goes in on the open connection, and spoils no listing', async () => {
  site.configure({ sshd: ['MaxSessions 1'] });
  const destination = { server: 'studio-lan', sshConfig: site.sshConfig, transport: 'auto' } as const;
  const visit = await Visit.begin(destination, person());
  expect(visit.needsKey).toBe(true);
  const [folder, { added }] = await Promise.all([
    visit.browse(site.tree, { home }),
    visit.setUpKey(person()),
  ]);
  expect([folder.path, added, visit.needsKey, asked]).toEqual([site.tree, true, false, ['password']]);
  expect((await visit.browse(site.tree, { home })).path).toBe(site.tree);
});

test('a wrong password installs nothing', async () => {
  const wrong = { home, askSecret: async ({ retry }: { retry: boolean }) => (retry ? undefined : 'wrong') };
  await expect(installKey(server(), wrong)).rejects.toMatchObject({ code: 'sign-in-needed' });
  expect(fs.existsSync(keysFile())).toBe(false);
});

test('with nobody to give the password, it says to use a terminal', async () => {
  await expect(installKey(server(), { home })).rejects.toMatchObject({
    code: 'sign-in-needed',
    message: expect.stringContaining('run this in a terminal'),
  });
});

test('a policy that forbids it stops it before a key is made or the server is called', async () => {
  fs.writeFileSync(site.at('policy.toml'), 'allow_key_setup = false\n');
  vi.stubEnv('LIFEBOAT_POLICY', site.at('policy.toml'));
  const calls = site.connections();
  await expect(install()).rejects.toMatchObject({ code: 'forbidden' });
  expect([site.connections(), fs.readdirSync(home)]).toEqual([calls, ['policy-last-good.json']]);
});

test('on a terminal the command asks for the password, and never shows it', async () => {
  const cli = lifeboatAt(site);
  const typist = [
    'import os, pty, sys',
    'def read(terminal):',
    '    shown = os.read(terminal, 4096)',
    '    if b"assword" in shown: os.write(terminal, os.environb[b"TYPED"] + b"\\r")',
    '    return shown',
    'pty.spawn(sys.argv[1:], read)',
  ].join('\n');
  const args = [cli.entry, 'key', 'install', 'ann@studio-lan', '--ssh-config', site.sshConfig];
  const env = { ...cli.options.env, TYPED: site.password };
  const { stdout } = await run('python3', ['-c', typist, process.execPath, ...args], { env });
  expect(stdout).toContain('is now on studio-lan, and signs in by itself');
  expect(stdout).not.toContain(site.password);
  expect((await cli.must('key', 'show')).stdout).toBe(listed());
});
