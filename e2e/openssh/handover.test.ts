import fs from 'node:fs';
import os from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Connection } from '../../electron/engine/ssh/connection.ts';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { must } from '../rig/process.ts';
import { openSite } from '../rig/site.ts';
import { makeKey } from '../rig/sshd.ts';
import { dice } from '../rig/trees.ts';
import { dial, expectFailure, expectToWork, siteForTest } from '../ssh/dial.ts';
import { sharedSite } from './clients.ts';
import { openRealm } from './kerberos.ts';
import { plugInSecurityKey } from './security-key.ts';

const plain = sharedSite(openSite);
const postQuantum = sharedSite(() =>
  openSite({ sshd: ['KexAlgorithms sntrup761x25519-sha512@openssh.com'] }),
);

async function expectOpenSsh(connecting: Promise<Connection>) {
  expect((await connecting).client).toBe('openssh');
  await expectToWork(connecting);
}

test('a user certificate signs in, until it expires', async () => {
  const authority = await makeKey(plain.at('user_ca'));
  fs.appendFileSync(plain.at('user_key.pub'), `cert-authority ${authority}\n`);
  await makeKey(plain.at('certified'));
  const certify = (validity: string) =>
    must('ssh-keygen', [
      ...['-s', plain.at('user_ca'), '-I', 'ann', '-n', os.userInfo().username],
      ...['-V', validity, plain.at('certified.pub')],
    ]);
  const config = [`IdentityFile ${plain.at('certified')}`];
  await certify('-1h:+1h');
  await expectOpenSsh(dial(plain, config));
  await certify('-2h:-1h');
  await expectFailure(dial(plain, config), 'sign-in-needed', /certificate/);
});

test('a host certificate is trusted for the names that its authority signed', async () => {
  const authority = await makeKey(plain.at('host_ca'));
  await makeKey(plain.at('host'));
  await must('ssh-keygen', [
    '-s',
    plain.at('host_ca'),
    '-h',
    '-I',
    'a',
    '-n',
    'studio.test',
    plain.at('host.pub'),
  ]);
  const site = await siteForTest({
    sshd: [`HostKey ${plain.at('host')}`, `HostCertificate ${plain.at('host-cert.pub')}`],
  });
  fs.writeFileSync(site.at('known_hosts'), `@cert-authority *.test ${authority}\n`);
  await expectOpenSsh(dial(site, ['HostKeyAlias studio.test']));
  await expectFailure(dial(site, ['HostKeyAlias other.test']), 'host-key-unknown', /--host-key SHA256:/);
});

test('a security key asks for a touch, and with nobody there is not waited for', async () => {
  const token = await plugInSecurityKey(plain);
  await expectFailure(dial(plain, token.config), 'sign-in-needed', /security key was not touched/);
  const askSecret = vi.fn((_, withdrawn) => {
    token.touch();
    return new Promise<undefined>((resolve) => withdrawn.addEventListener('abort', () => resolve(undefined)));
  });
  await expectOpenSsh(dial(plain, token.config, { askSecret }));
  expect(askSecret.mock.calls).toMatchObject([
    [{ kind: 'notice', prompt: 'Touch your security key to sign in to studio' }, { aborted: true }],
  ]);
});

test('a Kerberos ticket signs in', async () => {
  const realm = await openRealm();
  const site = await siteForTest({
    sshd: [
      'GSSAPIAuthentication yes',
      'GSSAPIStrictAcceptorCheck no',
      'AuthenticationMethods gssapi-with-mic',
    ],
  });
  await expectFailure(dial(site, ['GSSAPIAuthentication yes']), 'sign-in-needed', /kinit/);
  await realm.getTicket();
  await expectOpenSsh(dial(site, ['GSSAPIAuthentication yes']));
});

test('a server with only post-quantum key exchange is mirrored and restored to', async () => {
  const site = postQuantum;
  const lifeboat = lifeboatAt(site);
  const reel = dice('post-quantum').bytes(300_000);
  fs.writeFileSync(site.at('tree', 'reel'), reel);
  await lifeboat.must('add', 'film', `studio:${site.tree}`, site.at('film'), '--ssh-config', site.sshConfig);
  await lifeboat.must('sync');
  await lifeboat.must('restore', 'film', `studio:${site.at('restored')}`);
  expect(fs.readFileSync(site.at('restored', 'reel')).equals(reel)).toBe(true);
});

test('where there is no ssh, the built-in client’s reason is shown', async () => {
  vi.stubEnv('PATH', plain.tree);
  onTestFinished(() => void vi.unstubAllEnvs());
  await expectFailure(dial(postQuantum), 'protocol', /No secure connection/);
  await expectFailure(dial(plain, [], { client: 'openssh' }), 'usage', /No program named ssh/);
});

test('a hand-over tells its reason, and what to do about a config that ssh cannot read', async () => {
  const onStep = vi.fn();
  await dial(plain, ['RekeyLimit 1G', 'KexAlgorithms curve25519-sha256'], { onStep });
  expect(onStep).toHaveBeenCalledWith('connection', expect.stringMatching(/OpenSSH, for RekeyLimit/));
  await expectFailure(dial(plain, ['\uFEFFRekeyLimit 1G']), 'bad-ssh-config', 'no byte-order mark');
});
