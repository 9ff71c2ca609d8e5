import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, afterEach, describe, expect, test, vi } from 'vitest';
import { listHosts, resolveHost } from './config.ts';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'ssh-config-'));
afterAll(() => fs.rmSync(folder, { recursive: true }));
afterEach(() => void vi.unstubAllEnvs());

function save(name: string, text: string | Buffer) {
  const file = path.join(folder, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
  return file;
}
const resolve = (text: string | Buffer) => resolveHost({ host: 'studio' }, save('config', text));

describe('agrees with ssh -G on', () => {
  save('parts/20 second.conf', 'Port 20\nUser second\n');
  save('parts/10-first.conf', 'Port 10\nHost elsewhere\nUser nobody\n');
  save('parts/.hidden.conf', 'Port 1\n');

  test.each([
    ['nothing', ''],
    ['the first value', 'Host studio\n Port 1\nHost *\n Port 2\n User ann\nHost studio\n User bob'],
    ['patterns', 'Host studio?\nPort 1\nHost a,studio Studio\nPort 2\nHost x st?d*\nPort 3'],
    ['negation', 'Host * !studio\nPort 1\nHost !other\nPort 2\nHost * !other\nPort 3'],
    ['case and signs', 'HOST=studio\r\n\thostname = NAS.Example\r\nPORT=7\r\nidentitiesonly YES\r\n'],
    ['quotes', `Host "studio"\nUser 'ann lee'\nIdentityFile /a" "b\\ c\nIdentityFile "/d\\"e"`],
    ['comments', "# Port 1\nHost studio # the NAS's name\nPort 2 # two\nIdentityFile /a#b=c\nUser CORP\\ann"],
    ['several keys', 'IdentityFile /a\nHost studio\nIdentityFile /b\nIdentityFile /a'],
    ['tokens', 'HostName %h.lan\nUser ann\nUserKnownHostsFile /%h/%p/%r/%n/%u/%i/%% /%C/%L/%l/%k ${PATH}'],
    ['an alias and a time', 'HostKeyAlias Vault\nConnectTimeout 1m30'],
    ['Include', `Include ${folder}/par*/*.conf ${folder}/absent\nHostName after`],
    ['Include in a block', `Host other\nInclude ${folder}/parts/*\nHost studio\nPort 5`],
    [
      'Match',
      'Hostname nas\nUser ann\nMatch host studio\nPort 1\nMatch host a,NAS user ann !user b*\nPort 2',
    ],
    [
      'Match on the name typed',
      'HostName nas\nMatch originalhost studio localuser *\nPort 1\nMatch all\nUser u',
    ],
    ['Match final', 'Host studio\nHostName nas\nHost nas\nPort 9\nMatch final all\nUser late'],
    ['ProxyJump', 'Host studio\nProxyJump gate\nHost *\nProxyCommand none'],
    ['ProxyCommand', 'ProxyCommand nc "%h" %p'],
    ['a proxy turned off', 'Host studio\nProxyCommand none\nHost *\nProxyJump gate'],
    ['a proxy by real name', 'Host studio\nHostname nas.corp\nMatch host *.corp\nProxyJump gate'],
    ['a proxy on the second pass', 'CanonicalizeHostname yes\nHostName a.corp\nHost *.corp\nProxyJump gate'],
  ])('%s', (_, lines) => {
    const ours = resolve(
      `${lines}\nHost *\nIdentityFile /k\nUserKnownHostsFile /u\nGlobalKnownHostsFile /g\n`,
    );
    const answer = execFileSync('ssh', ['-TG', '-F', path.join(folder, 'config'), 'studio'], {
      encoding: 'utf8',
    });
    const all = (key: string) =>
      [...answer.matchAll(new RegExp(`^${key} (.*)`, 'gm'))].map((match) => match[1]);
    expect({ ...ours, knownHostsFiles: ours.knownHostsFiles.join(' '), detour: !!ours.detour }).toMatchObject(
      {
        hostName: all('hostname')[0],
        port: Number(all('port')[0]),
        user: all('user')[0],
        identityFiles: all('identityfile'),
        identitiesOnly: all('identitiesonly')[0] === 'yes',
        knownHostsFiles: all('(?:user|global)knownhostsfile').reverse().join(' '),
        hostKeyAlias: all('hostkeyalias')[0],
        connectTimeoutSeconds: Number(all('connecttimeout')[0]) || undefined,
        detour: all('proxy(?:jump|command)').length > 0,
      },
    );
  });
});

test("finds the user's own files, from the home folder", () => {
  vi.stubEnv('HOME', path.join(folder, 'home'));
  save('home/.ssh/config', 'Include more\nHost studio\nIdentityFile ~/keys/%h\nIdentityAgent %d/agent');
  save('home/.ssh/more', 'Host nas *.lan !old backup\nHost studio\nPort 7');
  expect(resolveHost({ host: 'studio' })).toMatchObject({
    port: 7,
    identityFiles: [path.join(folder, 'home/keys/studio')],
    agent: path.join(folder, 'home/agent'),
    knownHostsFiles: expect.arrayContaining([path.join(folder, 'home/.ssh/known_hosts')]),
  });
  expect(listHosts('~/.ssh/config')).toEqual(['nas', 'backup', 'studio']);
});

test("the source's user and port win", () => {
  const file = save('config', 'User ann\nPort 1\nIdentityFile /%r/%p');
  expect(resolveHost({ host: 'studio', user: 'bob', port: 2 }, file).identityFiles).toEqual(['/bob/2']);
});

test.each([
  ['', '/usual'],
  ['IdentityAgent SSH_AUTH_SOCK', '/usual'],
  ['IdentityAgent $OTHER_AGENT', '/other'],
  ['IdentityAgent none', undefined],
])('%j picks the agent %s', (text, agent) => {
  vi.stubEnv('SSH_AUTH_SOCK', '/usual');
  vi.stubEnv('OTHER_AGENT', '/other');
  expect(resolve(text).agent).toBe(agent);
});

test('reads a file as Windows saves it', () => {
  expect(resolve(Buffer.from('\uFEFFHost studio\r\nPort 7\r\n', 'utf16le')).port).toBe(7);
});

test('passes over a condition that it cannot test, where that changes nothing', () => {
  const text =
    'Port 7\nMatch exec true\nPort 8\nForwardAgent yes\nMatch host other exec true\nProxyJump gate';
  expect(resolve(text)).toMatchObject({ port: 7, detour: undefined });
});

test('does not guess what CanonicalDomains would make of a short name', () => {
  expect(resolve('CanonicalizeHostname yes\nCanonicalDomains corp').detour?.line).toBe(2);
});

test.each([
  ['\nPort many', /Line 2 of .*config has a wrong port/],
  ['ConnectTimeout soon', /wrong time/],
  [`Port 7\n${Buffer.from('ProxyJump gate', 'utf16le')}`, /Line 2 .* zero bytes/],
  ['User "ann', /never closes/],
  ['HostName', /gives HostName no value/],
  ['IdentityFile /%z', /uses %z/],
  [`Include ${folder}/config`, /in a circle/],
  ['Match exec "on-vpn"\nProxyJump gate', /Line 1 .* cannot test/],
])('refuses %j', (text, message) => {
  expect(() => resolve(text)).toThrow(
    expect.objectContaining({ code: 'bad-ssh-config', message: expect.stringMatching(message) }),
  );
});

test('names a file that is missing or cannot be read', () => {
  expect(() => listHosts(path.join(folder, 'absent'))).toThrow(/no ssh_config file at .*absent/);
  fs.chmodSync(save('locked', ''), 0);
  expect(() => resolve(`Include ${folder}/locked`)).toThrow(/locked cannot be read/);
});
