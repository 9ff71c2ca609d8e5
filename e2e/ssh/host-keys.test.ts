import fs from 'node:fs';
import { expect, test } from 'vitest';
import { addMirror, syncMirror } from '../../electron/engine/index.ts';
import { NeedsOpenSsh } from '../../electron/engine/ssh/openssh/handover.ts';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { must } from '../rig/process.ts';
import { makeKey } from '../rig/sshd.ts';
import { dial, expectFailure, expectToWork, siteForTest } from './dial.ts';

const fingerprint = async (file: string) => (await must('ssh-keygen', ['-lf', file])).stdout.split(' ')[1];

test('an unknown key is accepted only by its fingerprint, and then remembered', async () => {
  const site = await siteForTest();
  const hostKey = await fingerprint(site.at('host_key'));
  fs.writeFileSync(site.at('known_hosts'), '');

  for (const line of ['', 'StrictHostKeyChecking yes', 'StrictHostKeyChecking ask']) {
    const error = await expectFailure(dial(site, [line]), 'host-key-unknown', '--host-key SHA256:');
    expect(error.details).toMatchObject({ host: 'studio', fingerprint: hostKey });
  }
  await expectFailure(dial(site, [], { hostKey: 'SHA256:other' }), 'host-key-unknown', 'not the one given');
  expect(fs.existsSync(site.at('settings'))).toBe(false);

  await expectToWork(dial(site, [], { hostKey: hostKey.replace('SHA256:', ' ') }));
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

test('"lifeboat trust" replaces a changed key, given its fingerprint, and the old one is then refused', async () => {
  const site = await siteForTest();
  const lifeboat = lifeboatAt(site);
  const home = site.at('settings');
  const wanted = {
    name: 'film',
    source: `studio:${site.tree}`,
    folder: site.at('film'),
    sshConfig: site.sshConfig,
  };
  await addMirror(wanted, { home });
  const theirs = fs.readFileSync(site.at('known_hosts'), 'utf8');
  const old = await fingerprint(site.at('host_key'));
  const reinstall = async (from: string) => {
    for (const end of ['', '.pub']) fs.copyFileSync(site.at(from + end), site.at(`host_key${end}`));
    await expect(syncMirror('film', {}, { home })).rejects.toMatchObject({ code: 'host-key-changed' });
  };
  for (const end of ['', '.pub']) fs.copyFileSync(site.at(`host_key${end}`), site.at(`old${end}`));
  await makeKey(site.at('new'));
  const fresh = await fingerprint(site.at('new'));

  await reinstall('new');
  expect((await lifeboat.json('trust', 'film', old)).body.error.message).toContain('nothing was replaced');
  expect((await lifeboat.json('trust', 'film', fresh)).body).toEqual({
    host: 'studio',
    fingerprint: fresh,
    knownFingerprint: old,
  });
  expect((await syncMirror('film', {}, { home })).outcome).toBe('synced');

  await expectToWork(dial(site, [], { client: 'openssh' }));

  await reinstall('old');
  await expectFailure(dial(site, [], { client: 'openssh' }), 'host-key-changed', 'studio');
  await lifeboat.must('trust', 'studio', old, '--ssh-config', site.sshConfig);
  expect((await syncMirror('film', {}, { home })).outcome).toBe('synced');
  expect(fs.readFileSync(site.at('known_hosts'), 'utf8')).toBe(theirs);
});

test('with UserKnownHostsFile /dev/null a key is still pinned once it has been seen', async () => {
  const site = await siteForTest();
  const lines = ['UserKnownHostsFile /dev/null', 'StrictHostKeyChecking no'];
  await expectToWork(dial(site, lines));
  fs.rmSync(site.at('host_key'));
  await makeKey(site.at('host_key'));
  await expectFailure(dial(site, lines), 'host-key-changed', 'has changed');
});

test('RevokedHostKeys refuses a known key, and any key when it cannot be read', async () => {
  const site = await siteForTest();
  const list = site.at('revoked');
  const connecting = () => dial(site, [`RevokedHostKeys ${list}`], { client: 'built-in' });
  const key = fs.readFileSync(site.at('host_key.pub'), 'utf8').trim();
  await expectFailure(connecting(), 'bad-ssh-config', 'cannot be read');
  fs.writeFileSync(list, `# ${key}\n${fs.readFileSync(site.at('user_key.pub'))}`);
  await expectToWork(connecting());
  fs.writeFileSync(list, `\uFEFF${key}\r\n`);
  await expectFailure(connecting(), 'host-key-changed', 'revoked');
  await must('ssh-keygen', ['-k', '-f', list, site.at('host_key.pub')]);
  expect(await expectFailure(connecting(), 'bad-ssh-config', 'only OpenSSH')).toBeInstanceOf(NeedsOpenSsh);
});

test('a host under an authority is handed over, unless its plain key is known', async () => {
  const site = await siteForTest();
  const authority = `@cert-authority * ${await makeKey(site.at('authority'))}\n`;
  fs.appendFileSync(site.at('known_hosts'), authority);
  expect((await dial(site)).client).toBe('built-in');
  fs.writeFileSync(site.at('known_hosts'), authority);
  const lenient = ['StrictHostKeyChecking accept-new'];
  const error = await expectFailure(
    dial(site, lenient, { client: 'built-in' }),
    'host-key-unknown',
    '--host-key',
  );
  expect(error).toMatchObject({ reason: 'a host certificate' });
  // This server turns out to have no certificate, and so its key is new.
  expect((await dial(site, lenient)).client).toBe('openssh');
  expect((await dial(site)).client).toBe('built-in');
});

test('trust takes an unknown key only by its fingerprint, whatever ssh_config would accept', async () => {
  const site = await siteForTest();
  fs.writeFileSync(site.at('known_hosts'), '');
  fs.writeFileSync(site.at('lenient'), `StrictHostKeyChecking no\nInclude ${site.sshConfig}\n`);
  const trust = async (key: string) =>
    lifeboatAt(site).json(
      'trust',
      'studio',
      await fingerprint(site.at(key)),
      '--ssh-config',
      site.at('lenient'),
    );
  expect((await trust('user_key')).body.error.message).toContain('other than the one you gave');
  await expectFailure(dial(site), 'host-key-unknown', 'not seen');
  expect((await trust('host_key')).code).toBe(0);
  await expectToWork(dial(site));
});

test('RequiredRSASize holds for the host and for the user', async () => {
  const keys = await siteForTest();
  const short = await makeKey(keys.at('short'), '-t', 'rsa', '-b', '2048');
  const site = await siteForTest({ sshd: [`HostKey ${keys.at('short')}`] });
  fs.writeFileSync(site.at('user_key.pub'), short);
  const asking = (bits: number) =>
    dial(site, [`RequiredRSASize ${bits}`, `IdentityFile ${keys.at('short')}`]);
  await expectToWork(asking(2048));
  await expectFailure(asking(2049), 'sign-in-needed', 'short is under the 2049 bits');
  fs.writeFileSync(site.at('known_hosts'), `127.0.0.1 ${short}`);
  await expectFailure(asking(2049), 'protocol', 'RSA key of studio is under');
});
