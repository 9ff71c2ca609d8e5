import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connect } from '../../electron/engine/ssh/connect.ts';
import { text } from 'node:stream/consumers';
import { must } from '../rig/process.ts';
import { useHosts } from './chain.ts';
import { exec, expectFailure, expectToWork } from './dial.ts';

const { sites, dial, writeConfig } = useHosts({
  studio: { sshd: ['LogLevel DEBUG1'] },
  future: { sshd: ['KexAlgorithms sntrup761x25519-sha512@openssh.com'] },
});

test('reports each step', async () => {
  const steps: string[][] = [];
  await dial([], { onStep: (...step) => steps.push(step) });
  expect(steps).toEqual([
    ['lookup', '127.0.0.1'],
    ['connection', `127.0.0.1, port ${sites.studio.link.port}`],
    ['host-key', expect.stringContaining('SHA256:')],
    ['sign-in', expect.stringContaining('user_key')],
  ]);
});

test("settings for a person's session change nothing", async () => {
  const mark = sites.studio.at('ran');
  const lines = [
    'RemoteCommand tmux',
    'RequestTTY force',
    'SessionType none',
    'StdinNull yes',
    'Compression yes',
  ];
  lines.push(`LocalForward ${sites.studio.port} 127.0.0.1:1`, 'ExitOnForwardFailure yes');
  lines.push('PermitLocalCommand yes', `LocalCommand touch ${mark}`, 'IgnoreUnknown Use*', 'UseMagic yes');
  await expectToWork(dial(lines));
  expect(fs.existsSync(mark)).toBe(false);
});

test('only the algorithms that ssh_config allows are used', async () => {
  const before = sites.studio.serverLog().length;
  await dial([
    'Ciphers chacha20-poly1305@openssh.com,aes256-ctr',
    'MACs -*-etm*,*256',
    'KexAlgorithms -curve*',
  ]);
  await expect
    .poll(() => sites.studio.serverLog().slice(before), { timeout: 30_000 })
    .toMatch(/algorithm: ecdh-sha2-nistp256.*cipher: aes256-ctr MAC: hmac-sha2-512 /s);
  await expectFailure(dial(['HostKeyAlgorithms rsa-sha2-512']), 'protocol', 'no matching host key');
});

test('BindAddress and AddressFamily are honoured', async () => {
  const bound = await dial([`Port ${sites.studio.port}`, 'BindAddress 127.0.0.9', 'AddressFamily inet']);
  expect(await text((await exec(bound, 'echo $SSH_CLIENT')).stream)).toMatch(/^127\.0\.0\.9 /);
  await expectFailure(dial(['BindAddress 203.0.113.9']), 'unreachable', 'correct BindAddress');
  await expectFailure(dial(['AddressFamily inet6']), 'bad-ssh-config', 'no IPv6 address');
});

test('ConnectionAttempts tries again', async () => {
  const { link } = sites.studio;
  link.refusing = true;
  let dials = 0;
  await expectToWork(dial(['ConnectionAttempts 3'], { onDial: () => (link.refusing = ++dials < 2) }));
  expect(dials).toBe(2);
});

test('a post-quantum-only server, and a line beyond the built-in client, go to OpenSSH', async () => {
  const sshConfig = writeConfig([]);
  const future = await connect({ host: 'future' }, { sshConfig, acceptedHostKeys: `${sshConfig}-accepted` });
  onTestFinished(() => future.close());
  const chacha = await dial(['Ciphers chacha20-poly1305@openssh.com'], { client: 'auto' });
  for (const connection of [future, chacha]) {
    expect(connection.client).toBe('openssh');
    await expectToWork(connection);
  }
});

test("a jump host's line beyond the built-in client is found before anything is dialled", async () => {
  await expectFailure(
    dial(['ProxyJump future', 'Host future', 'BindInterface lo']),
    'bad-ssh-config',
    'BindInterface',
  );
  expect(sites.future.link.total()).toBe(0);
});

test('an open ControlMaster is shared, and a dead one passed over', async () => {
  const lines = [`ControlPath ${sites.studio.at('master')}`];
  const ssh = (...flags: string[]) =>
    must('ssh', ['-F', writeConfig(lines), ...flags, 'studio'], { stdio: 'ignore' });
  await ssh('-MNf');
  try {
    expect((await dial(lines, { client: 'auto' })).client).toBe('openssh');
    expect((await dial(lines)).client).toBe('built-in');
  } finally {
    await ssh('-O', 'exit');
  }

  const gone = net.createServer();
  await once(gone.listen(sites.studio.at('gone')), 'listening');
  fs.linkSync(sites.studio.at('gone'), sites.studio.at('dead'));
  await once(gone.close(), 'close');
  expect((await dial([`ControlPath ${sites.studio.at('dead')}`], { client: 'auto' })).client).toBe(
    'built-in',
  );
});

test('LIFEBOAT_SSH_CLIENT must name a client', async () => {
  vi.stubEnv('LIFEBOAT_SSH_CLIENT', 'putty');
  onTestFinished(() => void vi.unstubAllEnvs());
  await expectFailure(dial([], { client: undefined }), 'usage', '"putty"');
});
