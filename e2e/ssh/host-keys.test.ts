import fs from 'node:fs';
import { expect, test } from 'vitest';
import { must } from '../rig/process.ts';
import { makeKey } from '../rig/sshd.ts';
import { dial, expectFailure, expectToWork, siteForTest } from './dial.ts';

const fingerprint = async (file: string) => (await must('ssh-keygen', ['-lf', file])).stdout.split(' ')[1];

test('an unknown key is accepted only by its fingerprint, and then remembered', async () => {
  const site = await siteForTest();
  const hostKey = await fingerprint(site.at('host_key'));
  fs.writeFileSync(site.at('known_hosts'), '');

  for (const line of ['', 'StrictHostKeyChecking no', 'StrictHostKeyChecking accept-new']) {
    const error = await expectFailure(dial(site, [line]), 'host-key-unknown', '--host-key SHA256:');
    expect(error.details).toMatchObject({ host: 'studio', fingerprint: hostKey });
  }
  await expectFailure(dial(site, [], { hostKey: 'SHA256:other' }), 'host-key-unknown', 'not the one given');
  expect(fs.existsSync(site.at('settings'))).toBe(false);

  await expectToWork(dial(site, [], { hostKey }));
  await expectToWork(dial(site));
  expect(fs.readFileSync(site.at('known_hosts'), 'utf8')).toBe('');
  await must('ssh-keygen', ['-F', `[127.0.0.1]:${site.link.port}`, '-f', site.at('settings', 'known_hosts')]);
});

test('a changed key stops everything, until the command in the message is run', async () => {
  const site = await siteForTest();
  fs.writeFileSync(
    site.at('known_hosts'),
    `[127.0.0.1]:${site.link.port} ${await makeKey(site.at('old'))}\n`,
  );
  const [hostKey, old] = [await fingerprint(site.at('host_key')), await fingerprint(site.at('old'))];

  const connecting = dial(site, ['StrictHostKeyChecking no'], { hostKey });
  const { message, details } = await expectFailure(connecting, 'host-key-changed', 'has changed');
  expect(message).toContain(`from ${old} to ${hostKey}`);
  expect(details).toMatchObject({ fingerprint: hostKey, knownFingerprint: old });
  expect(site.serverLog()).not.toContain('Accepted');

  await must('sh', ['-c', message.slice(message.indexOf('ssh-keygen'))]);
  await expectToWork(dial(site, [], { hostKey }));
});

test('a revoked key is refused, fingerprint or not', async () => {
  const site = await siteForTest();
  fs.writeFileSync(site.at('known_hosts'), `@revoked * ${fs.readFileSync(site.at('host_key.pub'))}`);
  const hostKey = await fingerprint(site.at('host_key'));
  await expectFailure(dial(site, [], { hostKey }), 'host-key-changed', 'revoked');
});

test.each(['rsa', 'ecdsa'])('a server with several keys is asked for the known one: %s', async (type) => {
  const keys = await siteForTest();
  const known = await makeKey(keys.at('second'), '-t', type);
  const site = await siteForTest({ sshd: [`HostKey ${keys.at('second')}`] });
  fs.writeFileSync(site.at('known_hosts'), `vault ${known}\n`);
  await expectToWork(dial(site, ['HostKeyAlias vault']));
});
