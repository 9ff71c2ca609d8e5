import fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { afterEach, describe, expect, test, vi } from 'vitest';
import type { Site } from '../rig/site.ts';
import { makeKey } from '../rig/sshd.ts';
import { startAgent } from './agent.ts';
import { dial, expectFailure, expectToWork, siteForTest } from './dial.ts';

afterEach(() => void vi.unstubAllEnvs());

/** Makes the only key that the server accepts, and returns the ssh_config line that names it. */
async function authorise(site: Site, name: string, ...flags: string[]) {
  fs.writeFileSync(site.at('user_key.pub'), await makeKey(site.at(name), ...flags));
  return `IdentityFile ${site.at(name)}`;
}

describe.each(['ed25519', 'ecdsa', 'ecdsa -b 521 -m PEM', 'rsa -b 2048', 'rsa -b 2048 -m PEM'])(
  '%s',
  (kind) => {
    const flags = ['-t', ...kind.split(' ')];

    test('signs in from a file, and from an agent', async () => {
      const site = await siteForTest();
      await expectToWork(dial(site, [await authorise(site, 'key', ...flags)]));
      await expectToWork(
        dial(site, ['IdentityFile none', 'IdentitiesOnly no', await startAgent(site, ['key'])]),
      );
    });

    test('signs in with a passphrase, after a wrong one, with or without the .pub file', async () => {
      const site = await siteForTest();
      const line = await authorise(site, 'key', ...flags, '-N', 'sesame', '-a', '1');
      const askSecret = vi.fn().mockResolvedValueOnce('wrong').mockResolvedValue('sesame');
      await expectToWork(dial(site, [line], { askSecret }));
      fs.rmSync(site.at('key.pub'));
      await expectToWork(dial(site, [line], { askSecret }));
      expect(askSecret).toHaveBeenCalledTimes(3);
    });
  },
);

test('a key at hand signs in with a single request', async () => {
  const site = await siteForTest({ sshd: ['LogLevel DEBUG1'] });
  await expectToWork(dial(site));
  await vi.waitUntil(() => site.serverLog().includes('Starting session'), 30_000);
  expect(site.serverLog().match(/userauth-request .*/g)).toEqual([expect.stringContaining('publickey')]);
});

test('keys with the usual names are found, or their absence is named', async () => {
  const site = await siteForTest();
  vi.stubEnv('HOME', site.at());
  await expectFailure(dial(site, ['#IdentityFile']), 'sign-in-needed', 'No key .* ssh-keygen');
  fs.mkdirSync(site.at('.ssh'));
  await makeKey(site.at('.ssh/id_ed25519'));
  await authorise(site, '.ssh/id_ecdsa', '-t', 'ecdsa');
  await expectToWork(dial(site, ['#IdentityFile', `IdentityAgent ${site.at('no-agent')}`]));
});

test('a locked key is asked about only if the server wants it, and only if someone is there', async () => {
  const site = await siteForTest();
  await makeKey(site.at('unwanted'), '-N', 'other', '-a', '1');
  fs.rmSync(site.at('unwanted.pub'));
  const lines = [
    `IdentityFile ${site.at('unwanted')}`,
    await authorise(site, 'key', '-N', 'sesame', '-a', '1'),
  ];
  await expectFailure(dial(site, lines), 'sign-in-needed', '/key needs its passphrase.*ssh-add');

  const askSecret = vi.fn().mockResolvedValue(undefined);
  await expectFailure(dial(site, lines, { askSecret }), 'sign-in-needed', 'was not unlocked');
  expect(askSecret.mock.calls).toEqual([
    [
      {
        kind: 'passphrase',
        subject: site.at('key'),
        prompt: `Passphrase for ${site.at('key')}`,
        retry: false,
      },
      expect.any(AbortSignal),
    ],
  ]);
});

test('a slow typist is not a dead link', async () => {
  const site = await siteForTest();
  const line = await authorise(site, 'key', '-N', 'sesame', '-a', '1');
  await dial(site, [line], { silenceMs: 2000, askSecret: () => setTimeout(3000, 'sesame') }).then(
    (connection) => expect(connection.failure()).toBeUndefined(),
  );
});

test("a crowded agent does not use up the server's tries on a key that is named", async () => {
  const site = await siteForTest({ sshd: ['MaxAuthTries 2'] });
  const crowd = ['a', 'b', 'c'];
  await Promise.all(crowd.map((name) => makeKey(site.at(name))));
  const line = await authorise(site, 'key');
  const agent = await startAgent(site, [...crowd, 'key']);
  fs.rmSync(site.at('key'));
  await expectToWork(dial(site, [line, agent, 'IdentitiesOnly no']));
  await expectToWork(dial(site, [`${line}.pub`, agent]));
  await expectFailure(dial(site, ['IdentityFile none', agent]), 'sign-in-needed', 'No key');
  expect(site.serverLog()).not.toContain('maximum authentication attempts');
});

test('each reason for staying out has its own words', async () => {
  const site = await siteForTest();
  const withKey = (name: string) => dial(site, [`IdentityFile ${site.at(name)}`]);
  await makeKey(site.at('stranger'));
  await expectFailure(withKey('stranger'), 'sign-in-needed', 'refused .*stranger for the account');
  await expectFailure(withKey('absent'), 'sign-in-needed', 'No key .* at .*absent');
  await expectFailure(withKey('user_key.pub'), 'sign-in-needed', 'only a public key');
  await expectFailure(withKey('sshd_config'), 'sign-in-needed', 'not a private key');
  fs.chmodSync(site.at('stranger'), 0);
  await expectFailure(withKey('stranger'), 'sign-in-needed', 'cannot be read');
});

test.each(['PubkeyAuthentication no', 'AuthenticationMethods publickey,password'])(
  'a server with %s is said to want a password',
  async (line) => {
    const site = await siteForTest({ sshd: [line, 'PasswordAuthentication yes'] });
    await expectFailure(dial(site), 'sign-in-needed', 'asks for a password .* nobody is here to ask');
  },
);
