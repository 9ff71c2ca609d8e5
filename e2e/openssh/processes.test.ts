import { once } from 'node:events';
import fs from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connect } from '../../electron/engine/ssh/connect.ts';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { run, start } from '../rig/process.ts';
import { openSite } from '../rig/site.ts';
import { dice } from '../rig/trees.ts';
import { dial, exec, expectFailure, expectToWork } from '../ssh/dial.ts';
import { answering, forEachClient, sharedSite } from './clients.ts';

const site = sharedSite(() => openSite({ sshd: ['LogLevel VERBOSE'] }));
const SOON = { timeout: 30_000 };
const clients = async () => (await run('pgrep', ['-af', `^ssh .*${site.at()}/`])).stdout;
const signIns = () => site.serverLog().split('Accepted publickey').length - 1;

forEachClient(({ dial }) => {
  test('a link that freezes is noticed', async () => {
    const connection = await dial(site, [], { silenceMs: 1000 });
    const { stream } = await exec(connection, 'cat');
    site.link.frozen = true;
    await once(stream.resume(), 'end');
    expect(connection.failure()).toMatchObject({
      code: 'connection-lost',
      message: expect.stringMatching(/stopped answering/),
    });
  });
});

forEachClient(
  ({ dial }) => {
    test('settings for a person’s own sessions stay out, and closing leaves no process', async () => {
      const agent = start('ssh-agent', ['-D', '-a', site.at('agent')]);
      onTestFinished(() => void agent.child.kill());
      await agent.printed(/Agent pid/);
      const connection = await dial(site, [
        `IdentityAgent ${site.at('agent')}`,
        'ForwardAgent yes',
        'RemoteCommand tmux attach',
        'RequestTTY force',
        'SessionType none',
        'StdinNull yes',
        'ForkAfterAuthentication yes',
        'LogLevel QUIET',
        'PermitLocalCommand yes',
        `LocalCommand touch ${site.at('leak')}`,
        `LocalForward ${site.at('leak-forward')} 127.0.0.1:${site.port}`,
        `RemoteForward ${site.at('leak-remote')} 127.0.0.1:${site.port}`,
        'ControlMaster auto',
        `ControlPath ${site.at('leak-master')}`,
        'ControlPersist yes',
      ]);
      const { stream } = await exec(connection, 'echo "[$SSH_AUTH_SOCK$SSH_TTY]"; cat');
      expect(await text(stream.end('\n~.\n'))).toBe('[]\n\n~.\n');
      expect(fs.readdirSync(site.at()).filter((name) => name.startsWith('leak'))).toEqual([]);
      await exec(connection, 'cat');
      expect(await clients()).not.toBe('');
      connection.close();
      await expect.poll(clients, SOON).toBe('');
    });
  },
  { builtIn: false },
);

test('all channels share one sign-in, though the temporary folder is too deep for a socket', async () => {
  const deep = site.at('deep'.repeat(30));
  fs.mkdirSync(deep);
  vi.stubEnv('TMPDIR', deep);
  onTestFinished(() => void vi.unstubAllEnvs());
  const before = signIns();
  const connection = await dial(site, [], { client: 'openssh' });
  await Promise.all([expectToWork(connection), expectToWork(connection), connection.sftp()]);
  expect(signIns() - before).toBe(1);
});

test('a master that the user has running is used, and left running', async () => {
  const control = ['-F', site.sshConfig, '-S', site.at('master')];
  const master = start('ssh', [...control, '-vMN', 'studio']);
  onTestFinished(async () => void (master.child.kill(), await master.done));
  await master.printed(/Entering interactive session/);
  const connection = await dial(site, [`ControlPath ${site.at('master')}`, 'IdentityFile /nonexistent']);
  await expectToWork(connection);
  await exec(connection, 'cat');
  connection.close();
  expect((await run('ssh', [...control, '-O', 'check', 'studio'])).code).toBe(0);
});

test('an ssh inside ProxyCommand is never let add to the user’s known_hosts', async () => {
  const inner = `ssh -F ${site.sshConfig} -o UserKnownHostsFile=${site.at('inner')} -W %h:%p studio-lan`;
  const askSecret = answering('yes');
  const connecting = dial(site, [`ProxyCommand ${inner}`], { client: 'openssh', askSecret });
  await expectFailure(connecting, 'unreachable', /does not trust/);
  expect([askSecret.mock.calls, fs.existsSync(site.at('inner'))]).toEqual([[], false]);
});

test('an account’s name never reaches a shell as syntax', async () => {
  fs.writeFileSync(site.at('by_user'), `ProxyCommand touch ${site.at('ran')} %r\n`);
  const options = {
    client: 'openssh',
    sshConfig: site.at('by_user'),
    acceptedHostKeys: site.at('own'),
  } as const;
  await expectFailure(connect({ host: 'studio', user: 'ann $HOME' }, options), 'bad-ssh-config', /%r/);
  expect(fs.existsSync(site.at('ran'))).toBe(false);
});

test('a mistake in ssh_config is quoted', async () => {
  const config = ['Port many'];
  await expectFailure(dial(site, config, { client: 'openssh' }), 'bad-ssh-config', /line 1: Bad port/);
});

test('killing Lifeboat in mid-sync leaves no ssh and no private folder', async () => {
  const lifeboat = lifeboatAt(site);
  fs.writeFileSync(site.at('tree', 'reel'), dice('killed').bytes(5_000_000));
  await lifeboat.must('add', 'film', `studio:${site.tree}`, site.at('film'), '--ssh-config', site.sshConfig);
  Object.assign(lifeboat.options.env, { LIFEBOAT_SSH_CLIENT: 'openssh' });
  const sync = lifeboat.start('sync', '--limit', '50K');
  await new Promise<void>((resolve) => site.link.after(30_000, resolve));
  const [, folder] = /ControlPath=(\S+)\/master/.exec(await clients());
  expect(fs.statSync(folder).mode & 0o777).toBe(0o700);
  sync.child.kill('SIGKILL');
  await expect.poll(async () => [await clients(), fs.existsSync(folder)], SOON).toEqual(['', false]);
});
