import fs from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { examine } from '../../electron/engine/doctor/doctor.ts';
import { examineMachine } from '../../electron/engine/doctor/machine.ts';
import { supportReport } from '../../electron/engine/doctor/report.ts';
import { addMirror, syncMirror } from '../../electron/engine/index.ts';
import { register, registrationOf } from '../../electron/engine/mirror/registry.ts';
import { ensureOwnKey } from '../../electron/engine/reach/own-key.ts';
import { subjectOf } from '../../electron/engine/setup/subject.ts';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { openPamSite, type PamSite } from '../rig/pam.ts';
import { write } from '../rig/trees.ts';

let site: PamSite;

const source = () => `studio-lan:${site.tree}`;

async function add(home: string, name: string, entry: object = {}) {
  const wanted = { name, source: source(), folder: `${home}-${name}`, sshConfig: site.sshConfig };
  await addMirror(wanted, { home });
  register(home, name, { ...registrationOf(home, name), ...entry });
}

function configWith(name: string, lines: string) {
  fs.writeFileSync(site.at(name), `${lines}\n${fs.readFileSync(site.sshConfig, 'utf8')}`);
  return site.at(name);
}

beforeAll(async () => {
  site = await openPamSite();
  write(site.tree, 'cut.edl', 'final');
});
afterAll(() => site.close());

test('a source is tested before there is a mirror: exit 0 with notes, 4 with a warning, 1 with a failure', async () => {
  const cli = lifeboatAt(site, 'empty');
  const doctor = (path: string) => cli.run('doctor', `studio-lan:${path}`, '--ssh-config', site.sshConfig);
  expect(await doctor(site.tree)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('no step failed'),
  });

  write(site.at('partly'), 'locked', 'x');
  fs.chmodSync(site.at('partly', 'locked'), 0);
  expect((await doctor(site.at('partly'))).code).toBe(4);

  const { code, stdout } = await doctor(site.at('missing'));
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /fine +Helper.*\n +FAILED +Reading the source.*\n +Check the path.*\n +not run +Round/,
  );
  expect(stdout).toContain('the first step that failed is "Reading the source"');
});

test('trusting a key that was never known names no former one', async () => {
  const cli = lifeboatAt(site, 'stranger');
  const flags = ['--ssh-config', configWith('unknown', 'UserKnownHostsFile /dev/null')];
  const { fingerprint } = (await cli.json('doctor', source(), ...flags)).body.error.details;
  const { stdout } = await cli.must('trust', 'studio-lan', fingerprint, ...flags);
  expect(stdout).toContain(`trusts ${fingerprint} for studio-lan.`);
});

test('wrong usage exits 2, and a report replaces no other file', async () => {
  const cli = lifeboatAt(site, 'empty');
  fs.writeFileSync(site.at('thesis.txt'), 'years of work');
  const answers = await Promise.all([
    cli.json('doctor', '--report', site.at('thesis.txt')),
    cli.json('doctor', 'film', '--ssh-config', site.sshConfig),
    cli.json('doctor', 'ssh://-oProxyCommand/srv'),
    cli.json('doctor', 'film'),
  ]);
  expect(answers.map(({ code, body }) => [code, body.error.code])).toEqual([
    [2, 'usage'],
    [2, 'usage'],
    [2, 'bad-source'],
    [1, 'unknown-mirror'],
  ]);
  expect(answers[3].body.error.message).toContain('If it is a server, write "film:"');
  expect(fs.readFileSync(site.at('thesis.txt'), 'utf8')).toBe('years of work');
});

test('with no name it tests this computer and every mirror, and its report holds no planted secret', async () => {
  const cli = lifeboatAt(site, 'planted');
  const home = site.at('planted');
  fs.writeFileSync(site.at('proxy'), 'echo "denied; token PLANTED-by-proxy) $*" >&2; exit 1');
  await add(home, 'alerts', {
    webhook: 'https://ann:PLANTED@hooks.invalid/PLANTED-webhook',
    heartbeat: 'https://beat.invalid/?token=PLANTED-heartbeat',
    drill: { command: 'check --licence PLANTED-drill' },
  });
  await add(home, 'command', {
    beforeSync: 'echo "no) ; PLANTED-by-command" >&2; false --key PLANTED-argument',
  });
  await syncMirror('command', {}, { home }).catch(() => undefined);
  await add(home, 'config', { sshConfig: configWith('bad', 'Port PLANTED-config') });
  await add(home, 'entry');
  fs.writeFileSync(`${home}/mirrors/entry.json`, '{"webhook": "PLANTED-entry');
  await add(home, 'proxy', {
    sshConfig: configWith('proxied', `ProxyCommand sh ${site.at('proxy')} --token PLANTED-proxy %h`),
  });
  const { file } = ensureOwnKey(home);
  fs.writeFileSync(site.at('policy.toml'), 'webhook = https://hooks.invalid/PLANTED-policy');
  Object.assign(cli.options.env, { LIFEBOAT_POLICY: site.at('policy.toml'), API_TOKEN: 'PLANTED-variable' });

  const { code, body } = await cli.json('doctor', '--server-commands', '--report', site.at('report.json'));
  expect([code, body.error.code]).toEqual([1, 'server-command-failed']);
  expect(body.machine.map(({ state }: { state: string }) => state)).toEqual([
    'fine',
    'fine',
    'fine',
    'warning',
  ]);
  // They did reach the messages, which the person at the keyboard sees.
  expect(JSON.stringify(body)).toMatch(/PLANTED-by-command.*PLANTED-by-proxy/);

  const report = fs.readFileSync(site.at('report.json'), 'utf8');
  expect(report).not.toMatch(/PLANTED|\.invalid|PRIVATE KEY/);
  for (const key of [file, site.at('user_key')])
    expect(report).not.toContain(fs.readFileSync(key, 'utf8').split('\n')[3]);
  expect(JSON.parse(report).checkups).toMatchObject([
    { name: 'alerts', failure: null, mirror: { inUse: ['webhook', 'heartbeat'] } },
    {
      name: 'command',
      failure: { step: 'source' },
      mirror: { lastSync: { error: 'server-command-failed' } },
    },
    { name: 'config', failure: { step: 'lookup', code: 'bad-ssh-config' } },
    { name: 'entry', failure: { code: 'unavailable' } },
    { name: 'proxy', failure: { step: 'connection' }, ssh: { proxy: 'command' } },
  ]);
});

test('no password that was typed, right or wrong, is in a report', async () => {
  const home = site.at('typed');
  const sshConfig = configWith('passwords', 'PubkeyAuthentication no');
  const subject = subjectOf(home, { source: source(), sshConfig });
  const typed = ['PLANTED-wrong', site.password];
  const checkup = await examine(subject, {}, { home, askSecret: async () => typed.shift() });
  expect([typed, checkup.failure]).toEqual([[], null]);
  const report = await supportReport(await examineMachine(home), [{ subject, checkup }]);
  expect(report).not.toMatch(new RegExp(`PLANTED|${site.password}`));
});
