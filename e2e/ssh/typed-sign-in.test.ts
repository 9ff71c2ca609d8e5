import type { AuthenticationType } from 'ssh2';
import { expect, onTestFinished, test, vi } from 'vitest';
import { addMirror, syncMirror } from '../../electron/engine/index.ts';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { onPhase } from '../rig/operations.ts';
import { start } from '../rig/process.ts';
import { dice, write } from '../rig/trees.ts';
import { startAskingServer } from './asking-server.ts';
import { dial, expectFailure, expectToWork, siteForTest } from './dial.ts';

async function serverWanting(...steps: AuthenticationType[]) {
  const site = await siteForTest();
  const server = await startAskingServer(site, steps);
  onTestFinished(server.close);
  return { site, ...server };
}

function typing(...answers: string[]) {
  const asked: string[] = [];
  const askSecret = vi.fn(async ({ kind, retry }) => {
    asked.push(retry ? `${kind} again` : kind);
    return answers.shift();
  });
  return { askSecret, asked };
}

test.each<[AuthenticationType[], string[], string[]]>([
  [['password'], ['wrong', 'open sesame'], ['password', 'password again']],
  [
    ['publickey', 'keyboard-interactive'],
    ['1', '246810'],
    ['code', 'code again'],
  ],
  [['password', 'publickey'], ['open sesame'], ['password']],
  [
    ['password', 'keyboard-interactive'],
    ['no', 'open sesame', '246810'],
    ['password', 'password again', 'code'],
  ],
])('a server that wants %j lets in the answers %j', async (steps, answers, questions) => {
  const { site, address } = await serverWanting(...steps);
  const { askSecret, asked } = typing(...answers);
  await expectToWork(dial(site, address, { askSecret }));
  expect(asked).toEqual(questions);
});

test('a sync that reconnects asks for a new code, but not for the password', async () => {
  const { site, seen } = await serverWanting('password', 'keyboard-interactive');
  const [home, folder, { sshConfig }] = [site.at('home'), site.at('film'), site];
  write(site.tree, 'plate', dice(1).bytes(300_000));
  const wanted = { name: 'film', source: `asking:${site.tree}`, folder, sshConfig };
  await addMirror(wanted, { home, ...typing('open sesame', '246810') });
  const { askSecret, asked } = typing('wrong', 'open sesame', '246810', '246810');
  const drop = onPhase('copying', () => seen.connections.forEach((client) => client.end()));
  expect((await syncMirror('film', {}, { home, askSecret, ...drop })).outcome).toBe('synced');
  expect(asked).toEqual(['password', 'password again', 'code', 'code']);
});

test('two questions at once are put one by one', async () => {
  const { site, address, wants } = await serverWanting('keyboard-interactive');
  wants.prompts = { 'Password: ': 'sesame', 'Code\x1b[2J: ': '42' };
  const { askSecret, asked } = typing('sesame', '42');
  await expectToWork(dial(site, address, { askSecret }));
  expect(asked).toEqual(['password', 'code']);
  expect(askSecret.mock.calls[1]?.[0].prompt).toBe('studio asks: Code\\x1b[2J:');
});

test('three wrong passwords, a declined code and an empty room each end the sign-in', async () => {
  const { site, address, seen } = await serverWanting('password', 'keyboard-interactive');
  await expectFailure(dial(site, address), 'sign-in-needed', 'nobody is here to ask');
  await expectFailure(
    dial(site, address, typing('a', 'b', 'c', 'd')),
    'sign-in-needed',
    'refused the password',
  );
  await expectFailure(
    dial(site, address, typing('open sesame')),
    'sign-in-needed',
    'a code, and none was given',
  );
  expect(seen).toMatchObject({ refusals: 3, signIns: 0 });
});

test('OpenSSH is given a password after the key, and refuses a wrong one', async () => {
  const site = await siteForTest({
    sshd: ['AuthenticationMethods publickey,password', 'PasswordAuthentication yes'],
  });
  const { askSecret, asked } = typing('not the password');
  await expectFailure(dial(site, [], { askSecret }), 'sign-in-needed', 'refused the password');
  expect(asked).toEqual(['password', 'password again']);
});

test('the command line asks on a terminal without showing the answer, and fails at once elsewhere', async () => {
  const { site } = await serverWanting('password');
  const lifeboat = lifeboatAt(site);
  const add = ['add', 'film', `asking:${site.tree}`, site.at('film'), '--ssh-config', site.sshConfig];
  expect((await lifeboat.json(...add)).body.error.code).toBe('sign-in-needed');

  const script = [
    'import os, pty, sys',
    'def relay(terminal):',
    '    shown = os.read(terminal, 1024)',
    "    if b'Password for' in shown: os.write(terminal, b'open sesame\\r')",
    '    return shown',
    'pty.spawn(sys.argv[1:], relay)',
  ].join('\n');
  const { stdout } = await start(
    'python3',
    ['-c', script, process.execPath, lifeboat.entry, ...add],
    lifeboat.options,
  ).done;
  expect(stdout).toContain('Added film');
  expect(stdout).not.toContain('sesame');
});
