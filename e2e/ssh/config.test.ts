import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { allowedBy, OFFERED } from '../../electron/engine/ssh/algorithms.ts';
import { sshIsAtLeast } from '../../electron/engine/ssh/config/version.ts';
import { must } from '../rig/process.ts';
import { type Dice, dice, write } from '../rig/trees.ts';
import { bothAnswers, NO_DEFAULTS } from './ask-ssh.ts';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'ssh-config-'));
afterAll(() => fs.rmSync(folder, { recursive: true }));

const ROUNDS = Number(process.env.LIFEBOAT_CONFIG_ROUNDS ?? 60);
const me = os.userInfo().username;

describe('agrees with ssh -G on', () => {
  write(folder, 'parts/20 second.conf', 'Port 20\nUser second\n');
  write(folder, 'parts/10-first.conf', 'Port 10\nHost elsewhere\nUser nobody\n');
  write(folder, 'parts/.hidden.conf', 'Port 1\n');
  write(folder, 'by-host/studio', 'Port 30\n');
  write(folder, 'final', 'Match final\nUser never\n');

  test.each([
    ['nothing', ''],
    ['the first value', 'Host studio\n Port 1\nHost *\n Port 2\n User ann\nHost studio\n User bob'],
    ['patterns', 'Host studio?\nPort 1\nHost a,studio Studio\nPort 2\nHost x st?d*\nPort 3'],
    ['negation', 'Host * !studio\nPort 1\nHost !other\nPort 2\nHost * !other\nPort 3'],
    ['case and signs', 'HOST=studio\r\n\thostname = NAS.Example\r\nPORT=7\r\nidentitiesonly YES\r\n'],
    ['quotes', `Host "studio"\nUser 'ann lee'\nIdentityFile /a" "b\\ c\nIdentityFile "/d\\"e"\n"Port" 3`],
    ['comments', "# Port 1\nHost studio # the NAS's name\nPort 2 # two\nIdentityFile /a#b=c\nUser CORP\\ann"],
    ['several keys', 'IdentityFile /a\nHost studio\nIdentityFile /b\nIdentityFile /a'],
    ['several certificates', 'CertificateFile /a\nCertificateFile /b'],
    ['tokens', 'HostName %h.lan\nUser ann\nUserKnownHostsFile /%h/%p/%r/%n/%u/%i/%% /%C/%L/%l/%k ${PATH}'],
    ['the hash behind a jump host', 'ProxyJump a,ann@gate:3\nControlPath /%C'],
    ['tokens in User', 'User %u-%h'],
    ['an alias and a time', 'HostKeyAlias Vault\nConnectTimeout 1m30'],
    ['a former name', 'ChallengeResponseAuthentication no\nKbdInteractiveAuthentication yes'],
    ['a short address', 'HostName 127.1'],
    ['a long address', 'HostName 0:0:0::01\nAddressFamily INET6\nBindAddress ::1'],
    ['Include', `Include ${folder}/par*/*.conf ${folder}/absent\nHostName after`],
    ['Include with a range', `Include ${folder}/parts/[!0-1]?*.conf`],
    ['Include with a token', `Include ${folder}/by-host/%h`],
    ['Include in a block', `Host other\nInclude ${folder}/parts/*\nHost studio\nPort 5`],
    [
      'Match final in an unused Include',
      `HostName nas\nHost other\nInclude ${folder}/final\nHost nas\nPort 5`,
    ],
    [
      'Match',
      'Hostname nas\nUser ann\nMatch host studio\nPort 1\nMatch host a,NAS user ann !user b*\nPort 2',
    ],
    [
      'Match on the name typed',
      'HostName nas\nMatch originalhost studio localuser *\nPort 1\nMatch all\nUser u',
    ],
    ['Match final', 'Host studio\nHostName nas\nHost nas\nPort 9\nMatch final all\nUser late'],
    ['Match canonical', 'Match canonical all\nPort 9\nHost *\nCanonicalizeHostname yes'],
    [
      'Match exec',
      'HostName NAS\nMatch exec false\nPort 1\nMatch exec "test %h:%p:%n = NAS:22:studio"\nPort 2',
    ],
    ['ProxyJump', 'Host studio\nProxyJump ann@b@gate:2,[::1]:3 # two\nHost *\nProxyCommand none'],
    ['ProxyCommand', 'ProxyCommand nc "%h" %p # kept'],
    ['a proxy turned off', 'Host studio\nProxyCommand none\nHost *\nProxyJump gate'],
    ['a jump turned off', 'ProxyJump none\nProxyJump gate\nProxyCommand relay'],
    ['a proxy by real name', 'Host studio\nHostname nas.corp\nMatch host *.corp\nProxyJump gate'],
    ['a proxy on the second pass', 'CanonicalizeHostname yes\nHostName a.corp\nHost *.corp\nProxyJump gate'],
  ])('%s', async (_, lines) => {
    const file = write(folder, 'config', `${lines}\n${NO_DEFAULTS}`);
    const { ours, theirs } = await bothAnswers(file, { host: 'studio' });
    expect(ours).toEqual(theirs);
  });

  test.each([
    ['ciphers', 'aes256-ctr,chacha20-poly1305@openssh.com,aes128-gcm@openssh.com'],
    ['ciphers', '-aes128*'],
    ['macs', '+hmac-md5'],
    ['kexalgorithms', '-diffie-hellman-*,curve25519-sha256'],
    ['hostkeyalgorithms', 'rsa-*,ssh-ed25519'],
    ['hostkeyalgorithms', '^rsa-sha2-256'],
  ] as const)('%s %s', async (keyword, list) => {
    const { stdout } = await must('ssh', ['-TG', '-F', 'none', '-o', `${keyword}=${list}`, 'studio']);
    const theirs = new RegExp(`^${keyword} (.*)`, 'm').exec(stdout)[1].split(',');
    const expected = OFFERED[keyword].filter((name) => theirs.includes(name));
    expect(allowedBy(list, OFFERED[keyword]).sort()).toEqual(expected.sort());
  });
});

/** Uses the conditions that the installed ssh knows. It never has a name looked up. */
function configMaker({ pick, below }: Dice, isNew: boolean) {
  const some = (most: number, make: () => string) => Array.from({ length: 1 + below(most) }, make);
  const pattern = () =>
    pick(['', '', '', '!']) + pick(['*', 'studio', 'Studio', 'st*', 'nas', '*.lan', 'n?s*', '10.*']);
  const conditions = [
    () => `${pick(['host', 'originalhost', 'HOST'])}${pick([' ', '='])}${some(3, pattern).join()}`,
    () => `user ${pick(['ann', 'b*', '*,!ann', me])}`,
    () => `localuser ${pick([me, 'other'])}`,
    () =>
      `exec "test ${pick(['%h = nas', '%h = NAS.lan', '%n = studio', '%p = 22', '%r = ann', '%k = nas'])}"`,
    () => 'canonical',
    ...(isNew
      ? [
          () => `tagged ${pick(['work', 'h*', '*', '""'])}`,
          () => `localnetwork ${pick(['127.0.0.0/8', '203.0.113.0/24', '2001:db8::/32,127.0.0.1'])}`,
          () => `version ${pick(['OpenSSH_1*', 'OpenSSH_8.*'])}`,
          () => `sessiontype ${pick(['exec', 'shell,none'])}`,
          () => `command ${pick(['*', '""', 'tmux*'])}`,
        ]
      : []),
  ];
  const condition = () => (below(8) ? pick(['', '', '!']) + pick(conditions)() : 'final');
  const settings = {
    HostName: ['nas', 'NAS.lan', '%h.lan', '10.1', '"10.0.0.2"'],
    User: ['ann', 'bob', "'bob'"],
    Port: ['1', '22', '"2222"'],
    IdentityFile: ['/a', '"/b c"', '/b\\ c', '/d#e'],
    CertificateFile: ['/a', '/b'],
    IdentitiesOnly: ['yes', 'No', 'TRUE'],
    BatchMode: ['yes', 'false'],
    UserKnownHostsFile: ['/h/%h /n/%n', '/%r/%p/%k', '/%C'],
    HostKeyAlias: ['Vault', 'nas'],
    ConnectTimeout: ['5', '1m', 'none'],
    AddressFamily: ['inet', 'any'],
    CanonicalizeHostname: ['yes', 'no', 'always'],
    ProxyJump: ['gate', 'ann@gate:2,far', 'none'],
    ProxyCommand: ['relay %h "%p"', 'none'],
    ...(isNew && { Tag: ['work', 'home'] }),
  };
  const spell = (keyword: string, value: string) =>
    pick(['', '  ', '\t']) +
    pick([keyword, keyword.toLowerCase(), keyword.toUpperCase()]) +
    pick([' ', '\t', '=', ' = ']) +
    value +
    (keyword.startsWith('Proxy') ? '' : pick(['', '', ' ', ' # note']));

  let files = 0;
  function line(depth: number): string {
    const kind = below(20);
    if (kind < 3) return spell('Host', some(3, pattern).join(' '));
    if (kind < 6) return spell('Match', below(8) ? some(2, condition).join(' ') : 'all');
    if (kind === 6 && depth < 2) {
      const prefix = `included/${++files}-`;
      some(2, () => write(folder, prefix + pick(['a', 'B', 'c']), text(depth + 1)));
      return spell('Include', path.join(folder, prefix + pick(['*', '?', '[a-c]'])));
    }
    const [keyword, values] = pick(Object.entries(settings));
    return spell(keyword, pick(values));
  }
  const text = (depth: number) => some(depth ? 6 : 30, () => line(depth)).join(pick(['\n', '\r\n', '\n\n']));
  return () => text(0);
}

test('agrees with ssh -G on random configs', { timeout: 500_000 }, async () => {
  const roll = dice('ssh_config');
  const makeConfig = configMaker(roll, sshIsAtLeast(10, 0));
  for (let round = 0; round < ROUNDS; round++) {
    const text = `${makeConfig()}\n${NO_DEFAULTS}`;
    const target = {
      host: roll.pick(['studio', 'Studio', 'nas', 'nas.lan']),
      ...roll.pick([{}, {}, { user: 'ann' }, { port: 7 }]),
    };
    const { ours, theirs } = await bothAnswers(write(folder, 'config', text), target);
    expect(ours, `Round ${round}, for ${JSON.stringify(target)}:\n${text}`).toEqual(theirs);
  }
});
