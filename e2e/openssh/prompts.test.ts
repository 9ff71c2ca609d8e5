import fs from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { openPamSite } from '../rig/pam.ts';
import { makeKey } from '../rig/sshd.ts';
import { expectFailure, expectToWork } from '../ssh/dial.ts';
import { answering, forEachClient, sharedSite } from './clients.ts';

const site = sharedSite(openPamSite);
const PASSPHRASE = `it's "$HOME" & więcej`;
const asked = (ask) => ask.mock.calls.map(([{ kind, retry }]) => (retry ? `${kind} again` : kind));
const passwordsRefused = () => site.refusals().filter((method) => method !== 'publickey').length;

beforeAll(async () => {
  const line = await makeKey(site.at('locked'), '-a', '1', '-N', PASSPHRASE);
  fs.appendFileSync(site.at('user_key.pub'), `${line}\n`);
});

forEachClient(({ dial }) => {
  test('a passphrase is asked again if wrong, and then serves every channel', async () => {
    site.configure({ sshd: ['AuthenticationMethods publickey'] });
    const config = [`IdentityFile ${site.at('locked')}`];
    const askSecret = answering('wrong', PASSPHRASE);
    await expectToWork(dial(site, config, { askSecret }));
    expect(asked(askSecret)).toEqual(['passphrase', 'passphrase again']);
    expect(askSecret.mock.calls[0][0].subject).toBe(site.at('locked'));
    await expectFailure(dial(site, config), 'sign-in-needed', /needs its passphrase, and nobody/);
  });

  test('a password is asked again if refused, and none is sent with nobody to give it', async () => {
    site.configure({ sshd: ['AuthenticationMethods password'] });
    const before = passwordsRefused();
    await expectFailure(dial(site), 'sign-in-needed', /nobody is here/);
    await expectFailure(dial(site, [], { askSecret: answering() }), 'sign-in-needed', /none was given/);
    const askSecret = answering('wrong', site.password);
    await expectToWork(dial(site, [], { askSecret }));
    expect(asked(askSecret)).toEqual(['password', 'password again']);
    expect(askSecret.mock.calls[0][0].subject).toBe(`ann@127.0.0.1:${site.link.port}`);
    expect(passwordsRefused() - before).toBe(1);
  });

  test('a server that hangs up on a wrong password has refused it', async () => {
    site.configure({ sshd: ['AuthenticationMethods password', 'MaxAuthTries 2'] });
    const askSecret = answering('wrong', 'worse');
    await expectFailure(dial(site, [], { askSecret }), 'sign-in-needed', /refused the password/);
  });

  test('a key may be followed by a one-time code', async () => {
    site.configure({ sshd: ['AuthenticationMethods publickey,keyboard-interactive'], asks: ['code'] });
    const kinds = new Set();
    const askSecret = async ({ kind }) => (kinds.add(kind), site.nextCode());
    await expectToWork(dial(site, [], { askSecret }));
    expect([...kinds]).toEqual(['code']);
  });

  test('a password that was accepted is not blamed for a key that was not', async () => {
    site.configure({ sshd: ['AuthenticationMethods password,publickey'] });
    const connecting = dial(site, [`IdentityFile ${site.at('host_key')}`], {
      askSecret: answering(site.password),
    });
    await expectFailure(connecting, 'sign-in-needed', /refused \S*host_key/);
  });

  test('cancelling ends a sign-in that waits for a person', async () => {
    site.configure({ sshd: ['AuthenticationMethods password'] });
    const stop = new AbortController();
    const askSecret = () => new Promise<undefined>(() => stop.abort());
    await expect(dial(site, [], { askSecret, signal: stop.signal })).rejects.toMatchObject({
      code: 'cancelled',
    });
  });

  test('this machine’s own key is offered beside the configured ones', async () => {
    site.configure({ sshd: ['AuthenticationMethods publickey'] });
    const config = [`IdentityFile ${site.at('host_key')}`];
    await expectFailure(dial(site, config), 'sign-in-needed', /refused .*host_key for the account ann/);
    const steps = [];
    await dial(site, config, { ownKey: site.at('user_key'), onStep: (step) => steps.push(step) });
    expect(steps).toEqual(['lookup', 'connection', 'host-key', 'sign-in']);
    const alone = dial(site, [], { ownKey: site.at('host_key'), onlyOwnKey: true });
    await expectFailure(alone, 'sign-in-needed', /refused \S*host_key/);
    await dial(site, [], { ownKey: site.at('user_key'), onlyOwnKey: true });
  });
});
