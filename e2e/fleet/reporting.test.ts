import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { reportedIfChanged } from '../../electron/engine/fleet/after-run.ts';
import { changedSinceReport } from '../../electron/engine/fleet/last-report.ts';
import { reportingOf } from '../../electron/engine/fleet/ledger.ts';
import { REPORT_LIMIT } from '../../electron/engine/fleet/publish.ts';
import { configure, drillMirror, verifyMirror } from '../../electron/engine/index.ts';
import { retireMirror } from '../../electron/engine/retire/retire.ts';
import { readBackSlice } from '../../electron/engine/verify/read-back.ts';
import { useSite } from '../rig/mirror.ts';
import { openOffice } from './machines.ts';

const { site } = useSite();

test('each kind of run reports, and the report holds no secret', async () => {
  const office = openOffice(site());
  const ann = await office.machine('ann');
  const copy = async () => (await office.read()).copies[0];
  await ann.sync();
  expect(await copy()).toMatchObject({ machine: 'ann', verdict: 'fresh', files: 20, lastVerify: null });
  await verifyMirror('film', {}, ann.context);
  expect(await copy()).toMatchObject({ lastVerify: { problemCount: 0 }, lastDrill: null });
  await drillMirror('film', {}, ann.context);
  expect(await copy()).toMatchObject({ lastDrill: { problemCount: 0 } });

  await configure(ann.home, 'film', (settings) => {
    Object.assign(settings, { beforeSync: 'echo hunter2 >&2; false', webhook: 'http://127.0.0.1:1/hunter2' });
  });
  await expect(ann.sync()).rejects.toThrow('hunter2');
  expect((await copy()).lastSync).toMatchObject({ outcome: 'failed', error: 'server-command-failed' });
  expect(fs.readFileSync(`${office.folder}/ann.json`, 'utf8')).not.toMatch(/hunter2|take-/);

  fs.rmSync(`${ann.folder}/current/shots/take-1`);
  await reportedIfChanged('film', ann.context, () => readBackSlice('film', ann.context));
  expect(await copy()).toMatchObject({ verdict: 'damaged', offer: { flaws: ['has 1 problem to repair'] } });

  fs.renameSync(ann.folder, office.at('drawer'));
  await expect(ann.sync()).rejects.toMatchObject({ code: 'unavailable' });
  expect(await copy()).toMatchObject({ verdict: 'unavailable', files: 20, offer: { snapshot: 's1' } });
  fs.renameSync(office.at('drawer'), ann.folder);

  await retireMirror('film', {}, ann.context);
  expect(await office.read()).toMatchObject({ fine: false, copies: [{ verdict: 'retired', offer: null }] });
});

test('after a wipe that one machine accepted, the answer is a snapshot from before it', async () => {
  const office = openOffice(site());
  const [ann, bob] = [await office.machine('ann'), await office.machine('bob')];
  await ann.sync();
  await bob.sync();
  const before = new Date().toISOString();
  for (let index = 2; index < 20; index++) fs.rmSync(`${office.tree}/shots/take-${index}`);
  const best = async (options = {}) => (await office.read(options)).mirrors[0].best;

  await bob.sync({ accept: true });
  expect(await best()).toMatchObject({
    machine: 'bob',
    snapshot: 's2',
    cautions: [expect.stringContaining('18 fewer files')],
  });
  expect(await best({ before })).toMatchObject({ machine: 'bob', snapshot: 's1', files: 20 });
  expect((await ann.sync()).outcome).toBe('held');
  expect(await best()).toMatchObject({ machine: 'ann', snapshot: 's1', files: 20 });

  // Once both have accepted it, the time that is advised must be before the first of them did.
  await ann.sync({ accept: true });
  const [, advised] = /look before (\S+Z)/.exec((await best()).cautions[0]);
  expect(await best({ before: advised })).toMatchObject({ snapshot: 's1', files: 20 });
});

test('a running service tells the fleet of a pause, though no run follows it', async () => {
  const office = openOffice(site());
  const ann = await office.machine('ann', { more: 'every = "never"\ndrill.every = "never"' });
  await ann.sync();
  await verifyMirror('film', {}, ann.context);
  const policy = office.at('ann', 'policy.toml');
  fs.writeFileSync(policy, `paused = true\n${fs.readFileSync(policy, 'utf8')}`);
  await ann.cli.must('provision', policy);
  expect((await office.read()).copies).toMatchObject([{ paused: false }]);
  const service = ann.cli.start('serve');
  onTestFinished(() => void service.child.kill());
  await expect.poll(async () => (await office.read()).copies[0].paused, { timeout: 60_000 }).toBe(true);
  expect(changedSinceReport(ann.home)).toEqual([]);
});

test('a newer copy that excludes files comes second', async () => {
  const office = openOffice(site());
  await (await office.machine('ann')).sync();
  await (await office.machine('bob', { more: 'exclude = ["take-1*"]' })).sync();
  expect((await office.read()).copies).toMatchObject([
    { machine: 'ann', best: true },
    { machine: 'bob', files: 9, offer: { flaws: [expect.stringContaining('leaves out')] } },
  ]);
});

test('a report that cannot be written fails no sync, and shows in status until one arrives', async () => {
  const office = openOffice(site());
  const ann = await office.machine('ann');
  fs.mkdirSync(`${office.folder}/ann.json`);
  expect((await ann.sync()).outcome).toBe('synced');
  expect(await ann.cli.run('status')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/report at .* failed: ann\.json/),
  });
  fs.rmdirSync(`${office.folder}/ann.json`);
  await ann.sync();
  expect(reportingOf(ann.home)).toMatchObject({ fault: null, reportedAt: expect.any(String) });
});

test('a silent host is given up on, and not waited for again at once', async () => {
  const office = openOffice(site());
  const ann = await office.machine('ann');
  const { link } = site();
  const { ms } = REPORT_LIMIT;
  onTestFinished(() => void ((link.frozen = false), (REPORT_LIMIT.ms = ms)));
  [link.frozen, REPORT_LIMIT.ms] = [true, 300];

  expect((await ann.sync()).outcome).toBe('synced');
  const fault = reportingOf(ann.home)?.fault;
  expect(fault?.message).toContain('did not take the report');
  await ann.sync();
  expect(reportingOf(ann.home)?.fault).toEqual(fault);
});

test('nothing is written inside the source, by another alias or through a link', async () => {
  const office = openOffice(site());
  fs.symlinkSync(office.tree, office.at('link'));
  for (const [name, path] of Object.entries({ ann: office.tree, bob: office.at('link') })) {
    const machine = await office.machine(name, { fleet: `studio:${path}/reports/new` });
    expect((await machine.sync()).outcome).toBe('synced');
    expect(reportingOf(machine.home)?.fault?.message).toContain('inside the source of film');
  }
  expect(fs.readdirSync(office.tree)).toEqual(['shots']);
});
