import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import type { HostSettings } from './config.ts';
import { HostKeyCheck } from './host-key.ts';
import { fingerprintOf } from './known-hosts.ts';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'host-key-'));
const file = path.join(folder, 'known_hosts');
afterAll(() => fs.rmSync(folder, { recursive: true }));

function makeKey(name: string, type: string) {
  execFileSync('ssh-keygen', ['-q', '-t', type, '-N', '', '-f', name], { cwd: folder });
  return fs.readFileSync(path.join(folder, `${name}.pub`), 'utf8').trim();
}
const [real, other, ecdsa] = [
  makeKey('real', 'ed25519'),
  makeKey('other', 'ed25519'),
  makeKey('ec', 'ecdsa'),
];
const shown = Buffer.from(real.split(' ')[1], 'base64');

function judge(settings: Partial<HostSettings> = {}) {
  const host = { alias: 'studio', hostName: 'nas.example', port: 22, knownHostsFiles: [file], ...settings };
  const check = new HostKeyCheck(host as HostSettings, { acceptedHostKeys: path.join(folder, 'absent') });
  return check.objection(shown)?.code.replace('host-key-', '') ?? 'trusted';
}

test.each([
  ['a plain line', `nas.example ${real}`, {}, 'trusted'],
  ['a list, in capitals', `10.0.0.1,NAS.example\t${real}`, {}, 'trusted'],
  ['a wildcard', `*.exampl? ${real}`, {}, 'trusted'],
  ['a negated wildcard', `*.example,!nas.* ${real}`, {}, 'unknown'],
  ['a comment', `#,nas.example ${real}`, {}, 'unknown'],
  ['a line cut short', 'nas.example ssh-ed25519 AAAA', {}, 'unknown'],
  ['its port', `[nas.example]:2222 ${real}`, { port: 2222 }, 'trusted'],
  ['another port', `[nas.example]:2222 ${real}`, {}, 'unknown'],
  ['no port', `nas.example ${real}`, { port: 2222 }, 'trusted'],
  ['no port and another key', `nas.example ${other}`, { port: 2222 }, 'unknown'],
  ['its port and another key', `nas.example ${real}\n[nas.example]:2222 ${other}`, { port: 2222 }, 'changed'],
  ['an alias', `vault ${real}`, { port: 2222, hostKeyAlias: 'vault' }, 'trusted'],
  ['an old line and a new', `nas.example ${other}\nnas.example ${real}`, {}, 'trusted'],
  ['no line, where new keys are welcome', '', { acceptsNewHostKey: true }, 'trusted'],
  [
    'another type, where new keys are welcome',
    `nas.example ${ecdsa}`,
    { acceptsNewHostKey: true },
    'changed',
  ],
  [
    'a replaced key, where new keys are welcome',
    `@revoked nas.example ${real.split(' ', 2).join(' ')} replaced-in-lifeboat`,
    { acceptsNewHostKey: true },
    'unknown',
  ],
  ['another key', `nas.example ${other}`, {}, 'changed'],
  ['another type of key', `nas.example ${ecdsa}`, {}, 'changed'],
  ['a revocation', `nas.example ${real}\n@revoked * ${real}`, {}, 'changed'],
  ["another key's revocation", `@revoked * ${other}`, {}, 'unknown'],
  [
    'a replaced key',
    `nas.example ${real}\nnas.example ${other}\n@revoked nas.example ${real.split(' ', 2).join(' ')} replaced-in-lifeboat`,
    {},
    'changed',
  ],
  ['an authority', `@cert-authority * ${real}`, {}, 'unknown'],
])('known_hosts with %s', (_, text, settings, verdict) => {
  fs.writeFileSync(file, text);
  expect(judge(settings)).toBe(verdict);
});

test('a key that was replaced can be accepted again, once its successor has been forgotten', () => {
  fs.writeFileSync(file, `@revoked nas.example ${real.split(' ', 2).join(' ')} replaced-in-lifeboat\n`);
  const host = { alias: 'studio', hostName: 'nas.example', port: 22, knownHostsFiles: [] };
  const check = new HostKeyCheck(host as never, { acceptedHostKeys: file, hostKey: fingerprintOf(shown) });
  expect([check.objection(shown), check.remember(), judge()]).toEqual([undefined, undefined, 'trusted']);
});

test('reads the lines that ssh-keygen hashes', () => {
  fs.writeFileSync(file, `[nas.example]:2222 ${real}\n`);
  execFileSync('ssh-keygen', ['-H', '-f', file], { stdio: 'ignore' });
  expect(fs.readFileSync(file, 'utf8')).toMatch(/^\|1\|/);
  expect([judge({ port: 2222 }), judge({ port: 2223 })]).toEqual(['trusted', 'unknown']);
});

test('prints fingerprints as ssh-keygen does', () => {
  const listing = execFileSync('ssh-keygen', ['-lf', 'real.pub'], { cwd: folder, encoding: 'utf8' });
  expect(fingerprintOf(shown)).toBe(listing.split(' ')[1]);
});
