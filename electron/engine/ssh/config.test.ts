import dns from 'node:dns';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { listHosts, resolveHost } from './config.ts';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'ssh-config-'));
afterAll(() => fs.rmSync(folder, { recursive: true }));
afterEach(() => void vi.unstubAllEnvs().restoreAllMocks());

function save(name: string, text: string | Buffer) {
  const file = path.join(folder, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
  return file;
}
const resolve = (text: string | Buffer) => resolveHost({ host: 'studio' }, save('config', text));

test("finds the user's own files, from the home folder", async () => {
  vi.stubEnv('HOME', path.join(folder, 'home'));
  save('home/.ssh/config', 'Include more\nHost studio\nIdentityFile ~/keys/%h\nIdentityAgent %d/agent');
  save('home/.ssh/more', 'Host nas *.lan !old backup\nHost studio\nPort 7');
  expect(await resolveHost({ host: 'studio' })).toMatchObject({
    port: 7,
    identityFiles: [path.join(folder, 'home/keys/studio')],
    agent: path.join(folder, 'home/agent'),
    knownHostsFiles: expect.arrayContaining([path.join(folder, 'home/.ssh/known_hosts')]),
  });
  expect(listHosts('~/.ssh/config')).toEqual(['nas', 'backup', 'studio']);
});

test("the source's user and port win", async () => {
  const file = save('config', 'User ann\nPort 1\nIdentityFile /%r/%p');
  expect((await resolveHost({ host: 'studio', user: 'bob', port: 2 }, file)).identityFiles).toEqual([
    '/bob/2',
  ]);
});

test.each([
  ['', '/usual'],
  ['IdentityAgent SSH_AUTH_SOCK', '/usual'],
  ['IdentityAgent $OTHER_AGENT', '/other'],
  ['IdentityAgent none', undefined],
])('%j picks the agent %s', async (text, agent) => {
  vi.stubEnv('SSH_AUTH_SOCK', '/usual');
  vi.stubEnv('OTHER_AGENT', '/other');
  expect((await resolve(text)).agent).toBe(agent);
});

test.each(['utf8', 'utf16le'] as const)(
  'reads %s as Windows saves it, in an Include too',
  async (encoding) => {
    const included = save('windows', Buffer.from('\uFEFFPort 7\r\n', encoding));
    const text = `\uFEFFHost studio\r\nProxyCommand relay %p\r\nInclude ${included}\r\n`;
    expect(await resolve(Buffer.from(text, encoding))).toMatchObject({
      port: 7,
      proxy: { command: 'relay 7' },
    });
  },
);

test('a block that does not apply runs no command', async () => {
  const mark = path.join(folder, 'ran');
  const included = save('runs', `Match exec "touch ${mark}"`);
  await resolve(`Match host other exec "touch ${mark}"\nHost other\nInclude ${included}`);
  expect(fs.existsSync(mark)).toBe(false);
});

test.each(['Match exec true', 'ProxyCommand relay'])(
  'takes no %s from a file that anyone can write',
  async (line) => {
    vi.stubEnv('HOME', path.join(folder, 'open-home'));
    fs.chmodSync(save('open-home/.ssh/config', line), 0o666);
    await expect(resolveHost({ host: 'studio' })).rejects.toThrow(/others can change that file/);
  },
);

test.each([
  ['Tag work\nMatch tagged w*', true],
  ['Match tagged *\nPort 1\nMatch tagged ""', true],
  ['Match tagged work', false],
  ['Match localnetwork 2001:db8::/32,127.0.0.0/8', true],
  ['Match localnetwork 203.0.113.0/24', false],
  ['Match version OpenSSH_*', true],
  ['Match version OpenSSH_3.*', false],
  ['Match sessiontype shell', false],
  ['Match sessiontype exec !command ""', true],
])('%j applies: %s', async (lines, applies) => {
  expect((await resolve(`${lines}\nPort 7`)).port).toBe(applies ? 7 : 22);
});

test.each([
  ['', 'studio.b.test', 7],
  ['HostName studio.b.test.', 'studio.b.test', 7],
  ['HostName studio.b\nCanonicalDomains test', 'studio.b.test', 7],
  ['HostName studio.b\nCanonicalDomains test\nCanonicalizeMaxDots 0', 'studio.b', 22],
  ['HostName other', 'other', 22],
  ['ProxyJump gate', 'studio', 22],
  ['ProxyJump gate\nCanonicalizeHostname always', 'studio.b.test', 7],
])('with %j, CanonicalDomains makes the name %s', async (lines, hostName, port) => {
  // The answer of a real resolver depends on the network that the tests run on.
  vi.spyOn(dns, 'lookup').mockImplementation((name, _, done) =>
    done(name === 'studio.b.test.' ? null : new Error()),
  );
  const rest = 'CanonicalizeHostname yes\nCanonicalDomains a.test b.test\nHost *.b.test\nPort 7';
  expect(await resolve(`${lines}\n${rest}`)).toMatchObject({ hostName, port });
});

test('a name that must be completed, and cannot be, is unreachable', async () => {
  await expect(resolve('CanonicalizeHostname yes\nCanonicalizeFallbackLocal no')).rejects.toMatchObject({
    code: 'unreachable',
  });
});

test.each([
  'BindInterface eth0',
  'BindAddress laptop',
  'Ciphers chacha20-poly1305@openssh.com',
  'KexAlgorithms mlkem768x25519-sha256',
  'HostKeyAlgorithms *-cert-*',
  'PubkeyAcceptedKeyTypes ssh-ed25519',
  'KnownHostsCommand /bin/lookup %H',
  'PKCS11Provider /lib/card.so',
  'GSSAPIKeyExchange yes',
  'RekeyLimit 1G 1h',
  'ProxyUseFdpass yes\nProxyCommand relay',
  'CanonicalizePermittedCNAMEs *:*\nCanonicalizeHostname yes',
  'IdentityFile ~someone-else/key',
  'Match weather fine',
  'ProxyTeleport gate',
])('%j is for OpenSSH', async (lines) => {
  const [keyword] = lines.split(' ');
  expect((await resolve(lines)).handover?.message).toMatch(new RegExp(`^Line 1 .* ${keyword} `));
});

test.each([
  'GSSAPIKeyExchange no\nPKCS11Provider none\nRekeyLimit default none\nProxyUseFdpass yes',
  'PubkeyAcceptedAlgorithms +ssh-rsa\nHostKeyAlgorithms +ssh-rsa\nRequiredRSASize 2048',
  'Host other\nBindInterface eth0',
  'RemoteCommand ""',
])('%j is not', async (lines) => {
  expect((await resolve(lines)).handover).toBeUndefined();
});

test.each([
  { host: '-oProxyCommand=x' },
  { host: 'a b' },
  { host: 'a$b' },
  { host: 'a,b' },
  { host: 'studio', user: '-l' },
  { host: 'studio', user: 'a -b' },
  { host: 'studio', user: 'a`b`' },
  { host: 'studio', user: 'a\nb' },
  { host: 'studio', user: 'a\\' },
])('refuses the names in %j', async (target) => {
  await expect(resolveHost(target, save('config', ''))).rejects.toMatchObject({ code: 'bad-source' });
});

test('a user goes into a command if it is plain, or if ssh_config itself gives it', async () => {
  const file = save('config', 'User CORP\\ann\nProxyCommand relay %r %h %%');
  const commandFor = async (target) => (await resolveHost(target, file)).proxy.command;
  expect(await commandFor({ host: '::1', user: 'ann@corp' })).toBe('relay ann@corp ::1 %');
  expect(await commandFor({ host: 'studio' })).toBe('relay CORP\\ann studio %');
  await expect(commandFor({ host: 'st*' })).rejects.toThrow(/a shell could act on it/);
});

test("a comma in the user's name adds no jump host", async () => {
  const { proxy } = await resolveHost({ host: 'studio', user: 'a,b' }, save('config', 'ProxyJump %r@gate'));
  expect(proxy).toEqual({ kind: 'jump', hops: [{ host: 'gate', user: 'a,b' }] });
});

test.each([
  ['\nPort many', /Line 2 of .*config has a wrong port/],
  ['ConnectTimeout soon', /wrong time/],
  [`Port 7\n${Buffer.from('ProxyJump gate', 'utf16le')}`, /Line 2 .* zero bytes/],
  ['User "ann', /never closes/],
  ['HostName', /gives HostName no value/],
  ['IdentityFile /%z', /uses %z/],
  [`Include ${folder}/config`, /in a circle/],
  ['HostName ""', /gives HostName no value/],
  ['Match host', /nothing to match/],
  ['Match localnetwork 10.0.0.0/40', /wrong network/],
  ['ProxyJump gate, far', /wrong ProxyJump/],
  ['ProxyJump gate:99999', /wrong ProxyJump/],
  ['IdentitiesOnly perhaps', /IdentitiesOnly a wrong value; use yes or no/],
  ['RefuseConnection "moved to vault"', /refuses connections to studio \("moved to vault"\)/],
])('refuses %j', async (text, message) => {
  await expect(resolve(text)).rejects.toThrow(
    expect.objectContaining({ code: 'bad-ssh-config', message: expect.stringMatching(message) }),
  );
});

test('names a file that is missing or cannot be read', async () => {
  expect(() => listHosts(path.join(folder, 'absent'))).toThrow(/no ssh_config file at .*absent/);
  fs.chmodSync(save('locked', ''), 0);
  await expect(resolve(`Include ${folder}/locked`)).rejects.toThrow(/locked cannot be read/);
});

test('many wildcards, or a very long pattern, neither hang nor fail', async () => {
  const host = 'a'.repeat(60);
  save(`many/${host}`, 'Port 1');
  const misses = [`${'*a'.repeat(30)}b`, 'a'.repeat(50_000)];
  const lines = misses.map((miss) => `Include ${folder}/many/*${miss}\nHost ${miss}\nPort 2\nHost *`);
  const config = save('config', [...lines, `Host ${'*?'.repeat(30)}`, 'Port 3'].join('\n'));
  expect(await resolveHost({ host }, config)).toMatchObject({ port: 3 });
});

test('asks ssh for its release once, however many lines hang on it', async () => {
  fs.chmodSync(save('bin/ssh', '#!/bin/sh\necho asked >> "$0.log"; echo OpenSSH_9.9p1 >&2'), 0o755);
  vi.stubEnv('PATH', path.join(folder, 'bin')).resetModules();
  const fresh = await import('./config.ts');
  await fresh.resolveHost({ host: 'studio' }, save('config', `Include ${folder}/none-%h\n`.repeat(3)));
  expect(fs.readFileSync(path.join(folder, 'bin/ssh.log'), 'utf8')).toBe('asked\n');
});
