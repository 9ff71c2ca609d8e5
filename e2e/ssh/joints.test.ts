// Set-ups that need several parts at once. Plain ssh must get in with each, or the test proves nothing.
import fs from 'node:fs';
import os from 'node:os';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { addMirror, syncMirror } from '../../electron/engine/index.ts';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { must, start } from '../rig/process.ts';
import { makeKey } from '../rig/sshd.ts';
import { differences, write } from '../rig/trees.ts';
import { startAgent } from './agent.ts';
import { useHosts } from './chain.ts';
import { expectFailure, expectToWork } from './dial.ts';

const { sites, dial, writeConfig } = useHosts({ studio: {}, gate: {}, inner: {} });
const read = (file: string) => fs.readFileSync(file, 'utf8');
const fingerprintOf = async (alias: keyof typeof sites) =>
  (await must('ssh-keygen', ['-lf', sites[alias].at('host_key.pub')])).stdout.split(' ')[1];
const plainSsh = (config: string) => must('ssh', ['-F', config, '-o', 'BatchMode=yes', 'studio', 'true']);
const QUICK = ['Host *', 'KexAlgorithms curve25519-sha256'];
const WRONG_KEYS = [1, 2, 3, 4, 5, 6, 7].map((number) => `wrong${number}`);

/** The usual key is then refused there, as if it had never been installed. */
function dropUsualKey(alias: keyof typeof sites) {
  const file = sites[alias].at('user_key.pub');
  const before = read(file);
  fs.writeFileSync(file, `cert-authority ${read(sites.studio.at('authority.pub'))}`);
  onTestFinished(() => fs.writeFileSync(file, before));
}

async function expectBoth(lines: string[], client: string) {
  await plainSsh(writeConfig(['Host studio', ...lines, ...QUICK]));
  const connection = await dial([...lines, ...QUICK], { client: 'auto' });
  expect(connection.client).toBe(client);
  await expectToWork(connection);
}

beforeAll(async () => {
  const { at, tree } = sites.studio;
  write(tree, 'reel', 'frames');
  await Promise.all(['authority', 'certified', ...WRONG_KEYS].map((name) => makeKey(at(name))));
  await must('ssh-keygen', ['-s', at('authority'), '-I', 'a', '-n', os.userInfo().username, at('certified')]);
});

test.each(['gate', 'studio'] as const)(
  'a certificate that only an agent holds gets into %s',
  async (alias) => {
    dropUsualKey(alias);
    const agent = await startAgent(sites.studio, ['wrong1', 'wrong2', 'certified']);
    await expectBoth(['ProxyJump %r@gate,inner', `Host ${alias}`, agent, 'IdentitiesOnly no'], 'openssh');
  },
);

test('a jump host is passed through the master that the user has open to it', async () => {
  const shared = ['ProxyJump gate', 'Host gate', `ControlPath ${sites.gate.at('master')}`];
  const master = start('ssh', ['-F', writeConfig(['Host studio', ...shared, ...QUICK]), '-vMN', 'gate']);
  onTestFinished(async () => void (master.child.kill(), await master.done));
  await master.printed(/Entering interactive session/);
  dropUsualKey('gate');
  await expectBoth(shared, 'openssh');
  await expectFailure(dial(['Port 1', ...shared], { client: 'auto' }), 'unreachable', /gate.*studio/);
  expect(master.child.exitCode).toBe(null);
});

test('HostKeyAlias finds hashed lines, at a jump host too', async () => {
  const { studio, gate } = sites;
  const lines = `vault ${read(studio.at('host_key.pub'))}door ${read(gate.at('host_key.pub'))}`;
  const known = write(studio.at(), 'hashed', lines);
  await must('ssh-keygen', ['-H', '-f', known]);
  const aliases = ['HostKeyAlias Vault', 'ProxyJump gate', 'Host gate', 'HostKeyAlias door'];
  await expectBoth([...aliases, 'Host *', `UserKnownHostsFile ${known}`], 'built-in');
  await expectBoth([...aliases, 'Host *', `UserKnownHostsFile ${known}`, 'RekeyLimit 1G'], 'openssh');
});

test('one account may be twice in a chain, and its keys are each refused once', async () => {
  const { at, link, serverLog } = sites.studio;
  const again = ['Host again', 'HostName 127.0.0.1', `Port ${link.port}`, `IdentityFile ${at('user_key')}`];
  const lines = ['ProxyJump again,again', ...again, `UserKnownHostsFile ${at('known_hosts')}`];
  await expectBoth(lines, 'built-in');

  fs.copyFileSync(at('user_key'), at('hop_key'));
  fs.renameSync(at('user_key'), at('user_key.away'));
  onTestFinished(() => fs.renameSync(at('user_key.away'), at('user_key')));
  const wrong = WRONG_KEYS.map((name) => `IdentityFile ${at(name)}`);
  const before = serverLog().length;
  const connecting = dial([...wrong, ...lines, `IdentityFile ${at('hop_key')}`], {
    signal: AbortSignal.timeout(30_000),
  });
  await expectFailure(connecting, 'sign-in-needed', /^studio refused .*wrong7/);
  expect(
    serverLog()
      .slice(before)
      .match(/^Accepted /gm),
  ).toHaveLength(4);
});

test.each(['built-in', 'openssh'] as const)(
  'through %s, a reinstalled server excuses no jump host, which the error names',
  async (client) => {
    const known = write(sites.gate.at(), 'stale', `old-gate ${read(sites.studio.at('host_key.pub'))}`);
    const lines = ['ProxyJump gate', 'Host gate', 'HostKeyAlias old-gate', `UserKnownHostsFile ${known}`];
    const insisting = { client, hostKey: await fingerprintOf('gate'), mayBeReinstalled: true };
    await expectFailure(
      dial([...lines, ...QUICK], insisting),
      'host-key-changed',
      /^At the jump host gate: /,
    );
  },
);

test.each(['built-in', 'openssh'])(
  'through %s, one command takes the fingerprints of a whole chain',
  async (client) => {
    vi.stubEnv('LIFEBOAT_SSH_CLIENT', client);
    onTestFinished(() => void vi.unstubAllEnvs());
    const { studio } = sites;
    const lifeboat = lifeboatAt(studio, client);
    const config = writeConfig(['Host studio', 'ProxyJump gate,inner', ...QUICK, 'UserKnownHostsFile none']);
    const [last, first, second] = await Promise.all(
      (['studio', 'gate', 'inner'] as const).map(fingerprintOf),
    );
    await lifeboat.must(
      ...['add', 'film', `studio:${studio.tree}`, studio.at(`${client}-film`), '--ssh-config', config],
      ...['--host-key', `${last}, ${first}`, '--host-key', second],
    );
    await lifeboat.must('sync');
    expect(differences(studio.tree, studio.at(`${client}-film`, 'current'))).toEqual([]);
  },
);

test('a terminal is asked about each unknown host of a chain in one run', async () => {
  const { studio } = sites;
  const { entry, options } = lifeboatAt(studio, 'terminal');
  const config = writeConfig(['Host studio', 'ProxyJump gate', 'Host *', 'UserKnownHostsFile none']);
  const add = [entry, 'add', 'film', `studio:${studio.tree}`, studio.at('asked'), '--ssh-config', config];
  const script = 'import pty, sys; sys.exit(pty.spawn(sys.argv[1:]) != 0)';
  const terminal = start('python3', ['-uc', script, process.execPath, ...add], { ...options, stdio: 'pipe' });
  onTestFinished(() => void terminal.child.kill());
  for (const host of ['gate', 'studio']) {
    await terminal.printed(new RegExp(`${host} is new[^]*gave you`));
    terminal.child.stdin?.write('y\n');
  }
  expect((await terminal.done).code).toBe(0);
});

test("a jump host's new key ends the wait after refusals", async () => {
  const { studio, gate } = sites;
  const home = studio.at('waiting');
  const sshConfig = writeConfig([
    'Host studio',
    'ProxyJump gate',
    'Host gate',
    `IdentityFile ${gate.at('renewed')}`,
  ]);
  await addMirror(
    { name: 'film', source: `studio:${studio.tree}`, folder: studio.at('waits'), sshConfig },
    { home },
  );
  dropUsualKey('gate');
  const sync = () => syncMirror('film', {}, { home });
  for (let run = 0; run < 8; run++) await expect(sync()).rejects.toThrow(/^At the jump host/);
  await expect(sync()).rejects.toThrow(/did not try/);
  fs.appendFileSync(gate.at('user_key.pub'), await makeKey(gate.at('renewed')));
  expect((await sync()).outcome).toBe('synced');
});
