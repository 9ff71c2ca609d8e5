// What a confined key must still be able to do, and how a report lands over any other account.
import fs from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { authorize } from '../../electron/engine/confine/authorize.ts';
import { examine } from '../../electron/engine/doctor/doctor.ts';
import { PUT, putReport } from '../../electron/engine/fleet/put.ts';
import * as engine from '../../electron/engine/index.ts';
import { loadMirror } from '../../electron/engine/mirror/mirror.ts';
import { provision } from '../../electron/engine/provision/provision.ts';
import { subjectOf } from '../../electron/engine/setup/subject.ts';
import { connect } from '../../electron/engine/ssh/connect.ts';
import { watchSource } from '../../electron/engine/watch/source.ts';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { useSite } from '../rig/mirror.ts';
import { read } from '../rig/scene.ts';
import { differences, write } from '../rig/trees.ts';
import { admit, CLIENTS, confinedLaptop, keylessConfig } from './laptop.ts';

const { site } = useSite();
const { site: sftpOnly } = useSite({ sftpOnly: true });
const PATIENTLY = { timeout: 60_000 };

test.each(CLIENTS)('add, sync, verify, doctor, watch and a report work over %s', async (client) => {
  vi.stubEnv('LIFEBOAT_SSH_CLIENT', client);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { at, home, tree, fleet, sshConfig, dial } = await confinedLaptop(site(), {
    folder: `it's "a" $(touch ran) \\ %41 café!\n*`,
    expires: '2999-01-01',
  });
  const context = { home };
  await engine.addMirror({ name: 'film', source: `studio:${tree}`, folder: at('copy'), sshConfig }, context);
  fs.symlinkSync(at('private'), `${tree}/shortcut`);
  expect((await engine.syncMirror('film', {}, context)).transport).toBe('helper');
  expect(differences(tree, at('copy/current'))).toEqual([]);
  expect((await engine.verifyMirror('film', { source: true }, context)).problems).toEqual([]);

  const checkup = await examine(subjectOf(home, { name: 'film' }), {}, context);
  expect(checkup).toMatchObject({ client, transport: 'helper' });
  expect(checkup.steps.filter(({ state }) => state === 'failed')).toEqual([]);

  const stop = new AbortController();
  const reports = [];
  const listener = { report: (news) => void reports.push(news) };
  const watching = watchSource(loadMirror(home, 'film'), { home, signal: stop.signal }, listener);
  await expect.poll(() => reports.at(-1), PATIENTLY).toMatchObject({ files: 1, rescan: null });
  fs.rmSync(`${tree}/shots/one`);
  await expect.poll(() => reports.at(-1), PATIENTLY).toMatchObject({ examples: ['shots/one'] });
  stop.abort();
  await expect(watching).rejects.toMatchObject({ code: 'cancelled' });

  const connection = await dial(client);
  for (const body of ['first', 'second']) await putReport(connection, fleet, 'ann', body);
  expect([fs.readdirSync(fleet), read(fleet, 'ann.json')]).toEqual([['ann.json'], 'second']);
});

test('a folder inside the tree, and a tree reached through a linked parent, can be mirrored', async () => {
  const { at, home, sshConfig } = await confinedLaptop(site());
  fs.symlinkSync(at(), at('alias'));
  const source = `studio:${at('alias/film/shots')}`;
  await engine.addMirror({ name: 'shots', source, folder: at('copy'), sshConfig }, { home });
  await engine.syncMirror('shots', {}, { home });
  expect(read(at('copy/current'), 'one')).toBe('a take');
});

test('an administrator authorises a public key, with the fleet folder on another host', async () => {
  const at = (...parts: string[]) => site().at('elsewhere', ...parts);
  const [laptop, desk] = [lifeboatAt({ at }, 'laptop'), lifeboatAt({ at }, 'desk')];
  const { stdout: key } = await laptop.must('key', 'show');
  const savedByPowerShell = write(at(), 'key.pub', Buffer.from(`\uFEFF${key.trim()}\r\n`, 'utf16le'));
  const { stdout, stderr } = await desk.must(
    ...['authorize', 'files:/srv/film', 'files:/srv/sound', '--fleet', `studio:${at('fleet')}`],
    ...['--key', savedByPowerShell, '--machine', 'bob', '--expect', '--ssh-config', site().sshConfig],
    ...['--export', at('lib dir/'), '--helper', at('lib dir/helper.py')],
  );
  const [first, reading, second, reporting] = stdout.split('\n');
  expect([first, second]).toEqual(['# files', '# studio']);
  expect(reading).toMatch(/^restrict,command="[^"]* tree=\/srv\/film tree=\/srv\/sound" ssh-ed25519 /);
  expect(stderr).toContain('only its own line');
  expect(fs.existsSync(at('desk/key'))).toBe(false);

  admit(site(), reporting);
  const sshConfig = keylessConfig(site());
  const options = { sshConfig, acceptedHostKeys: at('hosts'), ownKey: at('laptop/key/id_ed25519') };
  const connection = await connect({ host: 'studio' }, options);
  await putReport(connection, at('fleet'), 'bob', '{}').finally(() => connection.close());
  expect(fs.readdirSync(at('fleet'))).toEqual(['bob.expected', 'bob.json']);
  const mirror = { name: 'fleet', source: `studio:${at('fleet')}`, folder: at('copy'), sshConfig };
  await expect(engine.addMirror(mirror, { home: at('laptop') })).rejects.toThrow(/only write its own report/);
});

test.each(CLIENTS)(
  'under a policy, doctor tells a confined key from another that got in first, over %s',
  async (client) => {
    const { at, home, tree, sshConfig } = await confinedLaptop(site());
    vi.stubEnv('LIFEBOAT_SSH_CLIENT', client);
    vi.stubEnv('LIFEBOAT_POLICY', write(at(), 'policy.toml', 'allow_key_setup = false'));
    onTestFinished(() => void vi.unstubAllEnvs());
    async function helperStep(name: string, sshConfig: string) {
      await engine.addMirror(
        { name, source: `studio:${tree}`, folder: at(name, 'copy'), sshConfig },
        { home },
      );
      const { steps } = await examine(subjectOf(home, { name }), {}, { home });
      return steps.find(({ step }) => step === 'helper');
    }
    expect(await helperStep('open', site().sshConfig)).toMatchObject({
      state: 'note',
      detail: expect.stringContaining('not confined'),
    });
    expect(await helperStep('shut', sshConfig)).toMatchObject({
      state: 'fine',
      detail: expect.stringContaining('is confined'),
    });
  },
);

test("marking a machine as expected keeps to the policy's pins", async () => {
  const at = (...parts: string[]) => site().at('pinned', ...parts);
  const policy = write(
    at(),
    'policy.toml',
    `[host_keys]\nstudio = ["${fs.readFileSync(site().at('user_key.pub'), 'utf8').split(/\s/, 2).join(' ')}"]`,
  );
  const request = {
    trees: [],
    reportOnly: true,
    fleet: `studio:${at('fleet')}`,
    expect: true,
    sshConfig: site().sshConfig,
  };
  const refused = { code: 'host-key-changed' };
  await expect(authorize({ ...request, policy }, { home: at('desk') })).rejects.toMatchObject(refused);
  await provision(policy, {}, { home: at('desk') });
  await expect(
    authorize({ ...request, policy: write(at(), 'empty.toml', '# none') }, { home: at('desk') }),
  ).rejects.toMatchObject(refused);
  expect(fs.existsSync(at('fleet'))).toBe(false);
});

describe.each([
  ['a shell', site],
  ['SFTP alone', sftpOnly],
])('an ordinary account with %s', (_, server) => {
  async function dial() {
    const options = { sshConfig: server().sshConfig, acceptedHostKeys: server().at('accepted') };
    const connection = await connect({ host: 'studio' }, options);
    onTestFinished(() => connection.close());
    return connection;
  }

  test('lands a report in a folder of any name, in place of a link and never through it', async () => {
    const [connection, fleet] = [await dial(), server().at('new', ` -it's "$HOME" * \\ é `)];
    await putReport(connection, fleet, 'ann', 'first');
    fs.rmSync(`${fleet}/ann.json`);
    fs.symlinkSync(write(server().at(), 'precious', 'kept'), `${fleet}/ann.json`);
    const body = 'long\n'.repeat(20_000);
    await putReport(connection, fleet, 'ann', body);
    expect([fs.readdirSync(fleet), read(fleet, 'ann.json')]).toEqual([['ann.json'], body]);
    expect(read(server().at(), 'precious')).toBe('kept');
  });

  test('says why a report cannot land, and leaves nothing behind', async () => {
    const [connection, fleet] = [await dial(), server().at('blocked')];
    write(fleet, 'ann.json/inner', '');
    await expect(putReport(connection, fleet, 'ann', '{}')).rejects.toThrow(/ann.json could not be written/);
    await expect(putReport(connection, fleet, '../ann', '{}')).rejects.toMatchObject({ code: 'bad-name' });
    expect(fs.readdirSync(fleet, { recursive: true })).toEqual(['ann.json', 'ann.json/inner']);
  });

  if (server === site) {
    test('keeps the old report when the new one is cut short', async () => {
      const fleet = server().at('cut');
      write(fleet, 'ann.json', 'old');
      const channel = await (await dial()).exec(PUT);
      channel.stream.resume().end(`LIFEBOAT REPORT 1\n${fleet}\nann.json\n100\nnew`);
      await channel.finished;
      expect([fs.readdirSync(fleet), read(fleet, 'ann.json')]).toEqual([['ann.json'], 'old']);
    });
  }
});
