import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import type { SecretRequest } from '#shared/secrets.ts';
import { describeStatus } from '../../electron/cli/status.ts';
import { addMirror, configure, mirrorStatus, setPaused, syncMirror } from '../../electron/engine/index.ts';
import { Keyring } from '../../electron/service/secrets/keyring.ts';
import { serve } from '../app/serving.ts';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { onPhase } from '../rig/operations.ts';
import { openPamSite, type PamOptions } from '../rig/pam.ts';
import { must, start } from '../rig/process.ts';
import { dice, write } from '../rig/trees.ts';

afterEach(() => void vi.useRealTimers());

async function studio(options: PamOptions = {}) {
  const site = await openPamSite(options);
  onTestFinished(site.close);
  const home = site.at('home');
  write(site.tree, 'plate', dice(1).bytes(300_000));
  const wanted = {
    name: 'film',
    source: `studio:${site.tree}`,
    folder: site.at('film'),
    sshConfig: site.sshConfig,
  };
  return { site, home, wanted };
}

async function refusedStudio() {
  const { site, home, wanted } = await studio();
  await addMirror(wanted, { home });
  const key = fs.readFileSync(site.at('user_key.pub'));
  fs.writeFileSync(site.at('user_key.pub'), '');
  const pass = (seconds: number) => vi.setSystemTime(Date.now() + seconds * 1000);
  vi.useFakeTimers({ toFake: ['Date'] });
  async function triesMadeBy(runs: number, secondsApart = 60) {
    const before = site.connections();
    for (let run = 0; run < runs; run++, pass(secondsApart))
      await expect(syncMirror('film', {}, { home })).rejects.toMatchObject({ code: 'sign-in-needed' });
    return site.connections() - before;
  }
  const letIn = () => fs.writeFileSync(site.at('user_key.pub'), key);
  return { site, home, wanted, pass, triesMadeBy, letIn };
}

test('cron is refused three times, and then spares the server until something changes', async () => {
  const { site, home, pass, triesMadeBy, letIn } = await refusedStudio();
  expect(await triesMadeBy(7)).toBe(3);
  expect(site.refusals()).toEqual(['publickey', 'publickey', 'publickey']);
  expect(describeStatus(mirrorStatus(home, 'film')).join('\n')).toMatch(
    /Sign-in needed[^]*it waits.*refused/,
  );

  pass(60);
  expect(await triesMadeBy(3)).toBe(1);
  expect(await triesMadeBy(8, 3600)).toBe(7);
  fs.writeFileSync(site.at('user_key'), fs.readFileSync(site.at('user_key')));
  expect(await triesMadeBy(5)).toBe(3);

  letIn();
  expect(await triesMadeBy(1)).toBe(0);
  setPaused(home, 'film', false);
  expect((await syncMirror('film', {}, { home })).outcome).toBe('synced');
});

test('runs in quick succession get eight tries, and any command that gets in ends the wait', async () => {
  const { site, home, wanted, triesMadeBy, letIn } = await refusedStudio();
  expect(await triesMadeBy(12, 1)).toBe(8);
  letIn();
  await addMirror({ ...wanted, name: 'other', folder: site.at('other') }, { home });
  expect((await syncMirror('film', {}, { home })).outcome).toBe('synced');
});

test.each([
  ['refuses it', []],
  ['hangs up at the first refusal', ['MaxAuthTries 1']],
])('a kept password that changes in mid-sync is tried once, on a server that %s', async (_, limit) => {
  const { site, home, wanted } = await studio({ sshd: ['AuthenticationMethods password', ...limit] });
  fs.rmSync(site.at('user_key'));
  const keyring = new Keyring();
  const keeping = async (request: SecretRequest) => (keyring.keep(request, site.password), site.password);
  await addMirror(wanted, { home, askSecret: keeping });

  const loan = keyring.lend(undefined);
  const drop = onPhase('copying', () => (site.setPassword('another'), site.link.cut()));
  const syncing = syncMirror('film', {}, { home, askSecret: loan.ask, ...drop });
  await expect(syncing).rejects.toMatchObject({ code: 'sign-in-needed' });
  loan.refuseLast();
  expect(keyring.size).toBe(0);
  await expect.poll(site.refusals).toEqual(['password']);
});

test('the schedule and the watch use a kept password, and wait without a question once it is refused', async () => {
  const { site, home, wanted } = await studio();
  fs.rmSync(site.at('user_key'));
  await addMirror(wanted, { home, askSecret: async () => site.password });
  const service = await serve(lifeboatAt(site, 'home'));
  onTestFinished(async () => void (await service.stop()));
  async function call(name: string, input = {}) {
    const request = {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(input),
    };
    return (await (await fetch(`${service.address}calls/${name}`, request)).json()).value;
  }
  const reaches = (part: object) =>
    expect.poll(() => call('overview'), { timeout: 120_000 }).toMatchObject(part);

  await call('startSync', { name: 'film' });
  await reaches({ questions: [{ kind: 'password' }] });
  const [{ id }] = (await call('overview')).questions;
  await call('answerQuestion', { id, answer: site.password, keep: true });
  await reaches({ mirrors: [{ verdict: 'fresh' }] });
  await configure(
    home,
    'film',
    (settings) => void Object.assign(settings, { everySeconds: 1, liveWatch: true }),
  );
  await reaches({ watches: { film: { live: { state: 'notified' } } } });

  site.setPassword('another');
  site.link.cut();
  const needed = { code: 'sign-in-needed' };
  await reaches({
    mirrors: [{ lastSync: { error: needed } }],
    watches: { film: { live: { failure: needed } } },
    questions: [],
    keptSecrets: 0,
  });
  const connections = site.connections();
  await sleep(3000);
  expect(site.connections()).toBe(connections);
  // The two may have begun together, before either was refused.
  expect([1, 2]).toContain(site.serverLog().match(/PAM: Authentication failure/g)?.length);
  expect(JSON.stringify([await call('overview'), await service.stop()])).not.toContain(site.password);
});

test('a question on a terminal that nobody answers ends with the connection', async () => {
  const { site, wanted } = await studio();
  fs.rmSync(site.at('user_key'));
  const { entry, options } = lifeboatAt(site);
  const add = [entry, 'add', 'film', wanted.source, wanted.folder, '--ssh-config', site.sshConfig];
  const terminal = start(
    'python3',
    ['-uc', 'import pty, sys; pty.spawn(sys.argv[1:])', process.execPath, ...add],
    options,
  );
  onTestFinished(() => void terminal.child.kill());
  await terminal.printed(/Password for/);
  site.link.cut();
  expect((await terminal.done).stdout).toContain('hung up while waiting');
});

test.each(['built-in', 'openssh'])(
  'no secret reaches a file or a process list through %s',
  async (client) => {
    vi.stubEnv('LIFEBOAT_SSH_CLIENT', client);
    onTestFinished(() => void vi.unstubAllEnvs());
    const { site, home, wanted } = await studio({
      asks: ['password', 'code'],
      sshd: ['AuthenticationMethods publickey,keyboard-interactive', 'LogLevel DEBUG3'],
    });
    const [passphrase, password, mistake] = ['phrase', 'word', 'slip'].map(
      (word) => `${word}-${path.basename(site.at())}`,
    );
    site.setPassword(password);
    await must('ssh-keygen', ['-p', '-a', '1', '-N', passphrase, '-f', site.at('user_key')]);

    let processes = '';
    function lookAtProcesses() {
      for (const pid of fs.readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
        try {
          const command = fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8');
          if (command.includes(site.at()) || Number(pid) === process.pid)
            processes += command + fs.readFileSync(`/proc/${pid}/environ`, 'utf8');
        } catch {
          // It has ended.
        }
      }
    }
    const answering =
      (typed: string) =>
      async ({ kind }: SecretRequest) => {
        lookAtProcesses();
        return kind === 'code' ? site.nextCode() : kind === 'password' ? typed : passphrase;
      };
    await addMirror(wanted, { home, askSecret: answering(password) });
    const failure = await syncMirror('film', {}, { home, askSecret: answering(mistake) }).catch(
      (error) => error,
    );
    expect(failure.code).toBe('sign-in-needed');
    const report = await syncMirror(
      'film',
      {},
      { home, askSecret: answering(password), onProgress: lookAtProcesses },
    );
    expect(report.outcome).toBe('synced');

    const files = (fs.readdirSync(site.at(), { recursive: true }) as string[])
      .filter((name) => fs.lstatSync(site.at(name)).isFile())
      .map((name) => fs.readFileSync(site.at(name), 'latin1'));
    const everything = [...files, processes, failure.stack, JSON.stringify([failure, report])].join('\n');
    expect(everything).toContain(failure.message);
    expect(processes).toContain('sshd');
    expect([passphrase, password, mistake].filter((secret) => everything.includes(secret))).toEqual([]);
  },
);
