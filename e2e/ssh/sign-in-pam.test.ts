import fs from 'node:fs';
import { afterAll, beforeEach, expect, test, vi } from 'vitest';
import type { SecretRequest } from '#shared/secrets.ts';
import { packFields, uint32 } from '../../electron/engine/ssh/keys/fields.ts';
import { NeedsOpenSsh } from '../../electron/engine/ssh/openssh/handover.ts';
import { openPamSite } from '../rig/pam.ts';
import { must } from '../rig/process.ts';
import { makeKey } from '../rig/sshd.ts';
import { startAgent } from './agent.ts';
import { dial, expectFailure, expectToWork } from './dial.ts';

const site = await openPamSite();
afterAll(site.close);
const crowd = Array.from({ length: 12 }, (_, index) => `crowd${index}`);
for (const name of [...crowd, 'authority']) await makeKey(site.at(name));

const NO_KEY = ['IdentityFile none'];
const ANY_IN_AGENT = [...NO_KEY, 'IdentitiesOnly no'];
const builtIn = { client: 'built-in' } as const;
const TOO_MANY = 'maximum authentication attempts';

beforeEach(() => {
  site.configure({});
  site.setPassword(site.password);
  fs.rmSync(site.at('settings'), { recursive: true, force: true });
  fs.writeFileSync(site.at('sshd.log'), '');
});

function typing(...answers: string[]) {
  const asked: string[] = [];
  const askSecret = async ({ kind, retry }: SecretRequest) => {
    asked.push(retry ? `${kind} again` : kind);
    return answers.shift();
  };
  return { askSecret, asked };
}

test.each([
  ['keyboard-interactive', []],
  ['password', ['KbdInteractiveAuthentication no']],
  ['password', ['PreferredAuthentications password,keyboard-interactive']],
])('a password gets in by %s under %j, after a wrong one', async (method, lines) => {
  const person = typing('wrong', site.password);
  await expectToWork(dial(site, [...NO_KEY, ...lines], person));
  expect(person.asked).toEqual(['password', 'password again']);
  expect(site.serverLog()).toContain(`Accepted ${method}`);
});

test('a key, from a file or a crowded agent, is followed by a one-time code', async () => {
  site.configure({ asks: ['code'], sshd: ['AuthenticationMethods publickey,keyboard-interactive'] });
  const person = typing('000000', site.nextCode(), site.nextCode());
  const onStep = vi.fn();
  await expectToWork(dial(site, [], { ...person, onStep }));
  expect(onStep).toHaveBeenCalledWith('sign-in', `as ann, with ${site.at('user_key')} and a code`);
  await expectToWork(dial(site, [...ANY_IN_AGENT, await startAgent(site, ['user_key', ...crowd])], person));
  expect(person.asked).toEqual(['code', 'code again', 'code']);
  await expect.poll(site.refusals).toEqual(['keyboard-interactive']);
});

test.each<[string, string[], string[]]>([
  ['password,publickey', [], ['password']],
  ['keyboard-interactive', ['password', 'code'], ['password', 'code']],
])('a server that wants %s gets it', async (methods, asks, questions) => {
  site.configure({ sshd: [`AuthenticationMethods ${methods}`], ...(asks.length > 0 && { asks }) } as never);
  const person = typing(site.password, site.nextCode());
  await expectToWork(dial(site, [], person));
  expect(person.asked).toEqual(questions);
});

test("the last of an agent's many keys gets in within the server's tries, and goes first from then on", async () => {
  const lines = [...ANY_IN_AGENT, await startAgent(site, [...crowd, 'user_key'])];
  await expectToWork(dial(site, lines));
  expect(site.refusals()).toHaveLength(crowd.length);
  expect(site.serverLog()).not.toContain(TOO_MANY);
  const connections = site.connections();
  await expectToWork(dial(site, lines));
  expect([site.refusals().length, site.connections()]).toEqual([crowd.length, connections + 1]);
});

test('a crowded agent gets through a jump host too', async () => {
  const agent = await startAgent(site, [...crowd.slice(6), 'user_key']);
  const connection = await dial(
    site,
    [...ANY_IN_AGENT, agent, 'Host studio', 'ProxyJump studio-lan'],
    builtIn,
  );
  await expectToWork(connection);
  expect(site.refusals()).toHaveLength(12);
});

test('a server that allows fewer tries is kept to them, once it has shown that', async () => {
  site.configure({ sshd: ['MaxAuthTries 3'] });
  await expectToWork(dial(site, [...ANY_IN_AGENT, await startAgent(site, [...crowd.slice(5), 'user_key'])]));
  expect(site.serverLog().split(TOO_MANY)).toHaveLength(2);
});

test('a crowded agent leaves a person all three tries at the password, and offers no key twice', async () => {
  const lines = [...ANY_IN_AGENT, await startAgent(site, crowd.slice(3))];
  await expectFailure(dial(site, lines), 'sign-in-needed', 'refused the keys in your agent');
  expect(site.refusals()).toHaveLength(9);
  await expectToWork(dial(site, lines, typing('a', 'b', site.password)));
  expect(site.serverLog()).not.toContain(TOO_MANY);
});

test.each([
  ['BatchMode yes', 'BatchMode in ssh_config forbids asking'],
  ['PreferredAuthentications publickey', 'which ssh_config turns off'],
  ['PasswordAuthentication no', 'which ssh_config turns off'],
])('with %s no password is asked', async (line, words) => {
  site.configure({ sshd: ['AuthenticationMethods password'] });
  const person = typing(site.password);
  await expectFailure(dial(site, [line], person), 'sign-in-needed', words);
  expect(person.asked).toEqual([]);
});

test('PubkeyAuthentication and NumberOfPasswordPrompts are heeded', async () => {
  const lines = ['PubkeyAuthentication no', 'NumberOfPasswordPrompts 1'];
  await expectFailure(
    dial(site, lines, typing('a', site.password)),
    'sign-in-needed',
    'refused the password',
  );
  await expect.poll(site.refusals).toEqual(['keyboard-interactive']);
});

test("this machine's own key is offered whatever ssh_config names, and may be absent", async () => {
  const stranger = [`IdentityFile ${site.at('crowd0')}`];
  await expectToWork(dial(site, stranger, { ownKey: site.at('user_key') }));
  await expectToWork(dial(site, [], { ownKey: site.at('absent') }));
});

test("a locked key that got in before does not go ahead of this machine's own", async () => {
  fs.copyFileSync(site.at('user_key'), site.at('locked'));
  await must('ssh-keygen', ['-p', '-a', '1', '-N', 'sesame', '-f', site.at('locked')]);
  fs.mkdirSync(site.at('server-home', '.ssh'), { recursive: true });
  fs.writeFileSync(site.at('server-home', '.ssh', 'authorized_keys'), await makeKey(site.at('own')));
  const lines = ['crowd0', 'locked'].map((name) => `IdentityFile ${site.at(name)}`);
  const person = typing('sesame');
  await expectToWork(dial(site, lines, person));
  await expectToWork(dial(site, lines, { ...person, ownKey: site.at('own') }));
  expect(person.asked).toEqual(['passphrase']);
});

test('a question that the server stops waiting for is withdrawn, and is no dropped link', async () => {
  const askSecret = (_: SecretRequest, withdrawn?: AbortSignal) =>
    new Promise<undefined>((resolve) => {
      withdrawn?.addEventListener('abort', () => resolve(undefined));
      site.link.cut();
    });
  await expectFailure(dial(site, NO_KEY, { askSecret }), 'sign-in-needed', 'hung up while waiting');
});

test('a link that drops before the verdict on a password is not one to try again with it', async () => {
  const askSecret = async () => (site.link.after(1, site.link.cut), 'wrong');
  await expectFailure(dial(site, NO_KEY, { askSecret }), 'sign-in-needed', 'without saying whether');
});

test('an agent that will not sign is named, and the password is next', async () => {
  const lines = [...ANY_IN_AGENT, await startAgent(site, ['-c', 'user_key'])];
  await expectFailure(dial(site, lines), 'sign-in-needed', 'agent would not sign');
  await expectToWork(dial(site, lines, typing(site.password)));
});

test('what only OpenSSH can offer is handed over once plain keys have failed, with nothing asked', async () => {
  await makeKey(site.at('certified'));
  await must('ssh-keygen', ['-s', site.at('authority'), '-I', 'ann', '-n', 'ann', site.at('certified.pub')]);
  // No token is at hand to make a real one. Only the part outside the encryption is read.
  const halves = packFields(packFields('sk-ssh-ed25519@openssh.com', Buffer.alloc(32), 'ssh:'), 'handle');
  const body = Buffer.concat([
    Buffer.from('openssh-key-v1\0'),
    packFields('none', 'none', ''),
    uint32(1),
    halves,
  ]);
  fs.writeFileSync(
    site.at('token'),
    `-----BEGIN OPENSSH PRIVATE KEY-----\n${body.toString('base64')}\n-----END`,
  );
  const ways: [string[], string][] = [
    [[`IdentityFile ${site.at('certified')}`], 'a user certificate'],
    [[...NO_KEY, `CertificateFile ${site.at('certified-cert.pub')}`], 'a user certificate'],
    [[...ANY_IN_AGENT, await startAgent(site, ['certified'])], 'a user certificate'],
    [[`IdentityFile ${site.at('token')}`], 'a security key'],
    [[...NO_KEY, 'GSSAPIAuthentication yes'], 'Kerberos'],
  ];
  site.configure({ sshd: ['GSSAPIAuthentication yes'] });
  for (const [lines, reason] of ways) {
    const error = await expectFailure(dial(site, lines, builtIn), 'sign-in-needed', reason);
    expect(error).toBeInstanceOf(NeedsOpenSsh);
    const connection = await dial(site, [`IdentityFile ${site.at('user_key')}`, ...lines]);
    expect(connection.client).toBe('built-in');
  }
  // Where OpenSSH is not to be had, the password still is.
  await expectToWork(dial(site, ways[0][0], { ...builtIn, ...typing(site.password) }));
});

test('a certificate gets in with nothing asked, and its bare key is not refused at every sync', async () => {
  site.configure({ sshd: [`TrustedUserCAKeys ${site.at('authority.pub')}`] });
  await makeKey(site.at('daily'));
  await must('ssh-keygen', ['-s', site.at('authority'), '-I', 'ann', '-n', 'ann', site.at('daily.pub')]);
  const lines = [`IdentityFile ${site.at('daily')}`, `CertificateFile ${site.at('daily-cert.pub')}`];
  const person = typing();
  expect((await dial(site, lines, person)).client).toBe('openssh');
  const refusals = site.refusals();
  await expectToWork(dial(site, lines, person));
  expect([site.refusals(), person.asked]).toEqual([refusals, []]);
});
