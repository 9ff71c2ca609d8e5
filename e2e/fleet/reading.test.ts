import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { fetchPromtool } from '../../build/tools.mjs';
import { readFleet } from '../../electron/engine/fleet/read.ts';
import { copyOf, reportOf } from '../../electron/engine/fleet/samples.ts';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { useSite } from '../rig/mirror.ts';
import { write } from '../rig/trees.ts';
import { openOffice } from './machines.ts';

const { site } = useSite();
const DEPLOY = fileURLToPath(new URL('../../build/deploy/', import.meta.url));
const ODD = 'e"v\\e\n\x1b[2J\u202e';
let folder: string;

beforeAll(() => {
  folder = site().at('fleet é');
  const now = Date.now();
  const report = (machine: string, extra = {}) =>
    JSON.stringify(reportOf(machine, now, [copyOf([[1, now - 1000, 5, 5]], now, extra)]));
  const lastSync = { at: new Date(now).toISOString(), outcome: 'synced', confined: true };
  write(folder, 'ann.json', report('ann', { lastSync }));
  write(folder, `${ODD}.json`, report(ODD, { mirror: ODD }));
  write(folder, 'big.json', report('big').padEnd(70_000));
  write(folder, 'cut.json', report('cut').slice(0, 50));
  write(folder, '.ann.json.123', '{');
  write(folder, 'cy.expected', '');
  fs.chmodSync(write(folder, 'shut.json', report('shut')), 0);
  fs.symlinkSync(write(site().at(), 'elsewhere', report('link')), `${folder}/link.json`);
  fs.mkdirSync(`${folder}/nest.json`);
  execFileSync('mkfifo', [`${folder}/pipe.json`, `${folder}/pipe.expected`]);
});

test.each(['helper', 'sftp', 'local'] as const)('%s: the good reports are read past the bad', async (how) => {
  const read = (path: string) =>
    how === 'local'
      ? readFleet(path, {}, { home: site().at('admin') })
      : readFleet(
          `studio:${path}`,
          { sshConfig: site().sshConfig, transport: how },
          { home: site().at('admin') },
        );
  const view = await read(folder);
  expect(view).toMatchObject({ transport: how, fine: true, neverReported: ['cy'], warnings: [] });
  expect(view.copies.map(({ machine }) => machine)).toEqual([ODD, 'ann']);
  expect(view.problems.map(({ file, kind }) => `${file} ${kind}`)).toEqual([
    'big.json oversized',
    'cut.json corrupt',
    'link.json not-a-file',
    'nest.json not-a-file',
    'pipe.expected not-a-file',
    'pipe.json not-a-file',
    'shut.json unreadable',
  ]);
  await expect(read(`${folder}/none`)).rejects.toMatchObject({ code: 'not-found' });
});

test('the last reading outlives the folder and its host, can be ranked again, and never passes for new', async () => {
  const cli = lifeboatAt(site(), 'survivor');
  const now = Date.now();
  const rows = [1, 2].map((number) => [number, now - (5 - 2 * number) * 3_600_000, 5, 5]);
  const report = write(
    site().at('doomed'),
    'ann.json',
    JSON.stringify(reportOf('ann', now, [copyOf(rows, now)])),
  );
  const [place, { sshConfig }] = [`studio:${site().at('doomed')}`, site()];
  const read = (options = {}) => readFleet(place, { sshConfig, ...options }, { home: site().at('survivor') });
  await expect(read({ last: true })).rejects.toThrow('No reading of');
  expect(await read()).toMatchObject({ fine: true, savedAt: null });

  fs.rmSync(report);
  expect((await read()).copies).toEqual([]);
  fs.rmdirSync(site().at('doomed'));
  expect((await cli.run('fleet', place, '--ssh-config', sshConfig)).stderr).toContain('Add --last to see');
  site().link.reset();
  const { code, stdout } = await cli.run(
    'fleet',
    place,
    '--ssh-config',
    sshConfig,
    '--last',
    '--before',
    '2h',
  );
  expect([code, site().link.total()]).toEqual([4, 0]);
  expect(stdout).toMatch(/^These reports were read at .*ann, snapshot s1/s);
});

test.each(['built-in', 'openssh'])('over SFTP the %s client has the reports compressed', async (client) => {
  vi.stubEnv('LIFEBOAT_SSH_CLIENT', client);
  onTestFinished(() => void vi.unstubAllEnvs());
  const now = Date.now();
  for (const machine of ['a', 'b', 'c', 'd'])
    write(site().at('wordy'), `${machine}.json`, JSON.stringify(reportOf(machine, now, [])).padEnd(60_000));
  const read = (options) =>
    readFleet(
      `studio:${site().at('wordy')}`,
      { sshConfig: site().sshConfig, ...options },
      { home: site().at(client) },
    );
  site().link.reset();
  expect((await read({ transport: 'sftp' })).withoutCopies).toHaveLength(4);
  expect(site().link.total()).toBeLessThan(30_000);
});

test('the command keeps to its exit codes, and a report cannot drive the terminal', async () => {
  const cli = lifeboatAt(site(), 'admin');
  const { code, stdout } = await cli.run('fleet', folder);
  expect(code).toBe(0);
  expect(stdout).toContain('lifeboat restore film TARGET --at s1');
  expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  expect((await cli.run('fleet', folder, '--min-copies', '2')).code).toBe(4);
  expect((await cli.run('fleet', site().tree)).code).toBe(4);
  expect(await cli.run('fleet', folder, '--before', 'lunch')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not a time'),
  });
  expect((await cli.run('fleet')).code).toBe(2);
});

test('promtool accepts the metrics and the rules, and the rules use only metrics that are printed', async () => {
  const program = await fetchPromtool();
  const promtool = (args: string[], input = '') =>
    execFileSync(program, args, { cwd: DEPLOY, input }).toString();
  const ann = await openOffice(site()).machine('ann');
  await ann.sync();
  const status = await ann.cli.run('status', '--prometheus');
  const fleet = await ann.cli.run('fleet', folder, '--prometheus');
  expect(status.stdout).toContain('\nlifeboat_mirror_verdict{mirror="film",verdict="fresh"} 1\n');
  expect(fleet.stdout).toContain('\nlifeboat_fleet_bad_reports{kind="not-a-file"} 4\n');
  const metrics = status.stdout + fleet.stdout;
  expect(promtool(['check', 'metrics'], metrics)).toBe('');
  expect(promtool(['check', 'rules', 'alerts.yml'])).toContain('SUCCESS');
  expect(promtool(['test', 'rules', 'alerts.test.yml'])).toContain('SUCCESS');
  for (const [name] of fs.readFileSync(`${DEPLOY}alerts.yml`, 'utf8').matchAll(/lifeboat_\w+/g))
    expect(metrics).toContain(`# TYPE ${name} gauge`);
});
