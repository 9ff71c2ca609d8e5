// ssh_config, known_hosts and key files. They are only read: nothing here connects.
import assert from 'node:assert';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { listHosts, resolveHost } from '../../../electron/engine/ssh/config.ts';
import { MOST_ROUNDS, readKeyFile } from '../../../electron/engine/ssh/key-file.ts';
import { openSshHeader } from '../../../electron/engine/ssh/keys/parse.ts';
import { findKnownKeys } from '../../../electron/engine/ssh/known-hosts.ts';
import { decodeText } from '../../../electron/engine/text.ts';
import { write } from '../../rig/trees.ts';
import type { Target } from '../cases.ts';
import { checkWords } from '../oracle.ts';

const HOST = 'render-farm-gateway-0001.studio.example';
const CONFIG = `Include conf.d/*.[a-z]onf
Match originalhost render-* !user nobody localnetwork 127.0.0.0/8,::1
  Port 1
Host render-*-000?.* !other
  HostName 127.0.0.1
  Port=2222
  User "ann smith" # a comment
  IdentityFile ~/.ssh/%r@%h
  ProxyJump bob@[::1]:22,ssh://127.0.0.2
  ConnectTimeout 1m30s
Match final host 127.*
  IdentitiesOnly yes
  StrictHostKeyChecking accept-new
  Ciphers +aes128-cbc
  UserKnownHostsFile \${HOME}/known %d/more
  ConnectionAttempts 2
`;
const CONFIG_WORDS = [
  'Host ',
  'Match ',
  'Include ',
  'all',
  'none',
  '*?',
  '?*',
  '[z-a]',
  '[a-',
  '%',
  '%%',
  '${',
  '\\"',
  '65536',
  '::',
];
/** The lines that would run a command, or look up a name. */
const ACTIVE = /exec|canonical/i;

export const sshConfig: Target<string> = {
  quick: 100,
  long: 5000,
  samples() {
    write(process.env.HOME, '.ssh/conf.d/the-settings-that-every-machine-shares.conf', 'Compression yes\n');
    return [CONFIG];
  },
  async run(sample, mutate, folder) {
    const saved = mutate.saved(mutate.text(sample, CONFIG_WORDS));
    if (ACTIVE.test(decodeText(saved).replace(/\W/g, ''))) return 'not tried';
    const file = write(folder, 'config', saved);
    listHosts(file);
    const { hostName, port, user, connectTimeoutSeconds } = await resolveHost({ host: HOST }, file);
    assert(Number.isInteger(port) && port > 0 && port < 65_536, 'an impossible port');
    assert(!Number.isNaN(connectTimeoutSeconds), 'an impossible time');
    if (mutate.isIdle) assert.deepEqual([hostName, port, user], ['127.0.0.1', 2222, 'ann smith']);
  },
};

function keygen(file: string, ...options: string[]) {
  execFileSync('/usr/bin/ssh-keygen', ['-q', '-f', file, '-N', '', '-C', 'ann', ...options]);
  return file;
}

export const knownHosts: Target = {
  quick: 60,
  long: 3000,
  samples(folder) {
    const [ours, other] = ['ours', 'other'].map((name) =>
      fs.readFileSync(`${keygen(`${folder}/${name}`, '-t', 'ed25519')}.pub`, 'utf8'),
    );
    const hashed = write(folder, 'hashed', `${HOST} ${ours}`);
    execFileSync('/usr/bin/ssh-keygen', ['-q', '-H', '-f', hashed], { stdio: 'ignore' });
    const lines = `# note\nrender-*-000?.*,!other ${ours}@revoked * ${other}@cert-authority *.example ${other}`;
    return [{ text: lines + fs.readFileSync(hashed, 'utf8'), last: `${HOST} ${ours}` }];
  },
  run({ text, last }, mutate, folder) {
    const file = write(folder, 'known_hosts', `#\n${mutate.text(text, ['*?', '?*', '|1|', '@'])}\n${last}`);
    const found = findKnownKeys([file], HOST);
    assert.equal(found.at(-1)?.key.toString('base64'), last.split(' ')[2], 'a bad line hid a good one');
    return found.length === 5 ? undefined : `${found.length < 5 ? 'fewer' : 'more'} keys`;
  },
};

const BASE64_LINES = /(?:^[A-Za-z\d+/=]{4,}\n)+/gm;

export const keys: Target<string> = {
  quick: 60,
  long: 3000,
  samples(folder) {
    const made = [
      ['ed25519'],
      ['ecdsa'],
      ['rsa', '-b', '1024'],
      ['ecdsa', '-m', 'PEM'],
      ['rsa', '-b', '1024', '-m', 'PKCS8'],
    ].map((options, index) => keygen(`${folder}/${index}`, '-t', ...options));
    execFileSync('/usr/bin/puttygen', [made[0], '-o', `${folder}/ppk`]);
    const locked = keygen(`${folder}/locked`, '-t', 'ed25519', '-a', '1', '-N', 'sesame');
    return [...made, `${folder}/ppk`, locked].map((file) => fs.readFileSync(file, 'utf8'));
  },
  async run(sample, mutate, folder) {
    const beneathArmour = (lines: string) =>
      mutate
        .bytes(Buffer.from(lines, 'base64'))
        .toString('base64')
        .replace(/.{1,64}/g, '$&\n');
    const text = mutate.oneIn(3) ? mutate.text(sample) : sample.replace(BASE64_LINES, beneathArmour);
    const key = readKeyFile(write(folder, 'key', mutate.saved(text)));
    key.publicKey?.getPublicSSH();
    if (key.state === 'unusable') return checkWords(key.problem) ?? key.problem;
    const { rounds = 0 } = openSshHeader(text) ?? {};
    if (key.state === 'locked' && rounds > 4 && rounds <= MOST_ROUNDS) return 'slow to unlock';
    if (key.state === 'locked' && !(await key.unlock('sesame'))) return 'still locked';
    return ['open', 'locked'].includes(key.state) ? undefined : key.state;
  },
};
