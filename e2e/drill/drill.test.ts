import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { drillMirror } from '../../electron/engine/drill/drill.ts';
import { NEWEST_BOUNDS, OLDER_BOUNDS } from '../../electron/engine/drill/sample.ts';
import { pruneMirror } from '../../electron/engine/index.ts';
import { lockMirror } from '../../electron/engine/store/lock.ts';
import { layoutOf } from '../../electron/engine/store/layout.ts';
import { troublesOf } from '../../electron/service/alerts/troubles.ts';
import { serve } from '../app/serving.ts';
import { DAY, holdMirror, rot, threeSnapshots } from '../history/past.ts';
import { type TestMirror, useSite } from '../rig/mirror.ts';
import { onPhase } from '../rig/operations.ts';
import { put, shell } from '../rig/scene.ts';
import { smallDisk } from '../rig/small-disk.ts';

const { site, addMirror } = useSite();
afterEach(() => void vi.useRealTimers());

const until = (check: () => unknown) => vi.waitFor(check, { timeout: 60_000, interval: 50 });
const drill = ({ home }: TestMirror, options = {}, more = {}) =>
  drillMirror('film', options, { home, ...more });
const setDrill = (mirror: TestMirror, wanted) =>
  mirror.configure(({ drill }) => void Object.assign(drill, wanted));
const found = ({ problems }) => problems.map(({ kind, path }) => `${kind} ${path}`).sort();
const leftIn = (folder: string) =>
  execFileSync('find', [folder, '-name', 'lifeboat-drill-*'], { encoding: 'utf8' });

async function withHistory(extra = {}) {
  const mirror = await addMirror(extra);
  await threeSnapshots(mirror);
  return mirror;
}

/** So that a few files make a mirror too large to be taken whole. */
function shrinkSamples() {
  const before = [NEWEST_BOUNDS.files, OLDER_BOUNDS.files];
  [NEWEST_BOUNDS.files, OLDER_BOUNDS.files] = [2, 4];
  onTestFinished(() => void ([NEWEST_BOUNDS.files, OLDER_BOUNDS.files] = before));
}

/** A process that has ended may linger unreaped. */
function isAlive(pidFile: string) {
  const pid = fs.readFileSync(pidFile, 'utf8').trim();
  return fs.existsSync(`/proc/${pid}`) && !/\) Z/.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
}

test('a small mirror is drilled whole, with its history, and the result stands in its status', async () => {
  const mirror = await withHistory();
  expect((await mirror.cli.must('status')).stdout).toContain('Never drilled. One runs every 7 days');
  const { code, body } = await mirror.cli.json('drill', 'film');
  expect(code).toBe(0);
  expect(body).toMatchObject({
    problems: [],
    everything: true,
    snapshots: ['s3', 's2', 's1'],
    estimate: { basis: 'whole' },
  });
  // Five files and a link; two earlier plans, a deleted file, and one that moved.
  expect([body.files, body.earlierVersions]).toEqual([10, 4]);
  expect((await mirror.cli.must('status')).stdout).toMatch(
    /Drill at .*passed.*\n.*full recovery would take under a minute/,
  );
  expect(leftIn(mirror.home)).toBe('');

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 8 * DAY });
  expect(mirror.status().drill.overdue).toBe(false);
  vi.setSystemTime(Date.now() + 2 * DAY);
  expect(mirror.status().drill.overdue).toBe(true);
});

test('odd names and modes that keep their owner out are drilled, and cleared away', async () => {
  const mirror = await addMirror();
  fs.writeFileSync(Buffer.from(`${mirror.tree}/caf\xe9\n`, 'latin1'), 'bytes');
  shell(
    mirror.tree,
    'mkdir sealed empty; echo a > sealed/a; ln sealed/a twin; : > none; chmod 444 twin; chmod 555 sealed',
  );
  await mirror.sync();
  expect(await drill(mirror)).toMatchObject({ problems: [], files: 4 });
  expect(leftIn(mirror.home)).toBe('');
});

test('a failed drill makes the verdict damaged and raises an alert, until a repair mends it', async () => {
  const mirror = await withHistory();
  await mirror.verify();
  rot(path.join(mirror.current, 'plan.txt'));
  fs.rmSync(path.join(mirror.current, 'new.txt'));
  const { code, body } = await mirror.cli.json('drill', 'film');
  expect([code, found(body)]).toEqual([4, ['damaged plan.txt', 'missing new.txt']]);
  expect(mirror.status()).toMatchObject({
    verdict: 'damaged',
    reason: expect.stringMatching(/drill found 2 problems.*new.txt/),
  });
  const known = { unavailableSince: null, staleAfterSeconds: 1e6 };
  expect(troublesOf(mirror.status(), undefined, known, Date.now())).toMatchObject([
    { kind: 'damaged', title: 'The drill of film failed' },
  ]);
  await mirror.verify();
  expect(mirror.status().drill.failing).toBe(true);
  await mirror.verify({ repair: true });
  expect(mirror.status()).toMatchObject({ verdict: 'fresh', drill: { failing: false } });

  await drill(mirror);
  const { stdout } = await mirror.cli.must('activity', 'film');
  expect(stdout.split('\n', 5).map((line) => line.slice(21))).toEqual([
    'Drill passed',
    expect.stringMatching(/^Repaired 2 problems/),
    'Verify found 2 problems',
    'Drill found 2 problems',
    'Verified, no problems',
  ]);
});

test('a lucky sample does not clear a failure, and a drill that rechecks it does', async () => {
  const mirror = await addMirror();
  for (let index = 0; index < 60; index++) put(mirror.tree, `shot${index}`, `take ${index}`);
  await mirror.sync();
  shrinkSamples();
  expect(await drill(mirror)).toMatchObject({ files: 2, everything: false, estimate: { basis: 'sample' } });
  rot(path.join(mirror.current, 'shot7'));
  expect(found(await drill(mirror, { full: true }))).toEqual(['damaged shot7']);
  for (let round = 0; round < 4; round++) expect(found(await drill(mirror))).toEqual(['damaged shot7']);
  expect(mirror.status().verdict).toBe('damaged');
  fs.copyFileSync(path.join(mirror.tree, 'shot7'), path.join(mirror.current, 'shot7'));
  expect(await drill(mirror)).toMatchObject({ problems: [], everything: false });
  expect(mirror.status().verdict).toBe('fresh');
});

test('a sample favours versions that live only in history, and passes over those that it never kept', async () => {
  const mirror = await addMirror();
  await mirror.configure((settings) => void (settings.scratch = ['*.tmp']));
  for (let index = 0; index < 30; index++) put(mirror.tree, `shots/${index}`, `take ${index}`);
  for (const name of ['plan', 'render.tmp']) put(mirror.tree, name, `first ${name}`);
  await mirror.sync();
  for (const name of ['plan', 'render.tmp']) put(mirror.tree, name, `second ${name}`);
  shell(mirror.tree, 'mv shots moved');
  await mirror.sync();
  expect((await drill(mirror, { full: true })).problems).toEqual([]);
  shrinkSamples();
  shell(
    mirror.folder,
    'for version in .lifeboat/history/*/*; do chmod u+w $version; echo rot > $version; done',
  );
  expect((await drill(mirror)).problems).toMatchObject([
    { kind: 'history-damaged', path: 'plan', snapshot: 's1' },
  ]);
});

test('a restore that reports success is not taken at its word', async () => {
  const mirror = await withHistory();
  const spoil = () => shell(leftIn(mirror.home).trim(), 'echo other > tree/plan.txt; rm tree/new.txt');
  expect(found(await drill(mirror, {}, onPhase('verifying', spoil)))).toEqual([
    'not-restored new.txt',
    'wrong-content plan.txt',
  ]);
  await mirror.verify({ repair: true });
  expect(mirror.status().verdict).toBe('damaged');
});

test('the command runs on the whole tree, and neither it nor its output enters the mirror', async () => {
  const mirror = await withHistory();
  shrinkSamples();
  await mirror.cli.must('set', 'film', 'drill.command=test $(find . -type f | wc -l) = 5 && echo built');
  expect(await drill(mirror)).toMatchObject({ problems: [], command: { passed: true, output: 'built' } });

  await setDrill(mirror, { command: 'seq 500; echo hunter2 >&2; exit 7' });
  const { code, stdout } = await mirror.cli.run('drill', 'film');
  expect(code).toBe(4);
  expect(stdout).toMatch(/exited with code 7[^]*\| 500\n +\| hunter2/);
  await mirror.verify({ repair: true });
  expect(mirror.status()).toMatchObject({
    verdict: 'damaged',
    drill: { last: { command: { output: expect.stringMatching(/hunter2$/) } } },
  });
  shell(mirror.folder, '! grep -r hunter2 .');

  // Damage keeps the command from being tried, and mending that damage does not clear it.
  rot(path.join(mirror.current, 'plan.txt'));
  expect(found(await drill(mirror))).toEqual(['command ', 'damaged plan.txt']);
  await mirror.verify({ repair: true });
  expect(mirror.status().verdict).toBe('damaged');
  await setDrill(mirror, { command: 'true' });
  await drill(mirror);
  expect(mirror.status().verdict).toBe('fresh');
});

test('a command that overruns is ended, with all that it started', async () => {
  const mirror = await withHistory();
  await setDrill(mirror, {
    command: `sleep 600 & echo $! > ${mirror.at('pid')}; echo begun; wait`,
    timeoutSeconds: 1,
  });
  expect(await drill(mirror)).toMatchObject({
    problems: [{ kind: 'command', detail: 'its command did not finish within 1 second' }],
    command: { output: 'begun' },
  });
  await until(() => expect(isAlive(mirror.at('pid'))).toBe(false));
});

test('a killed drill leaves no command running, and the next sync clears its scratch space', async () => {
  const mirror = await withHistory();
  const [scratch, pid] = [mirror.at('scratch'), mirror.at('pid')];
  put(scratch, 'mine.txt', 'not the drill’s');
  await setDrill(mirror, { command: `echo $$ > ${pid}; exec sleep 600` });
  const { child, done } = mirror.cli.start('drill', 'film', '--scratch', scratch);
  await until(() => expect(fs.readFileSync(pid, 'utf8')).toMatch(/\n/));
  await expect(drill(mirror)).rejects.toThrow(/already running/);
  expect((await mirror.sync()).outcome).toBe('synced');
  expect(leftIn(scratch)).not.toBe('');
  child.kill('SIGKILL');
  await done;
  await until(() => expect(isAlive(pid)).toBe(false));
  await mirror.sync();
  expect(fs.readdirSync(scratch)).toEqual(['mine.txt']);
  expect(mirror.status()).toMatchObject({ verdict: 'fresh', drill: { last: null } });
});

test('a drill in the background gives way to one that a person starts', async () => {
  const mirror = await withHistory();
  await setDrill(mirror, { command: `mkdir ${mirror.at('first')} || exit 0; sleep 600` });
  const background = drill(mirror, { background: true }).catch((error) => error.code);
  await until(() => fs.statSync(mirror.at('first')));
  expect((await mirror.cli.run('drill', 'film')).code).toBe(0);
  expect(await background).toBe('busy');
});

test('scratch space that is too small or inside a mirror is a failure to run, not damage', async () => {
  const mirror = await withHistory();
  const disk = smallDisk(site(), 20);
  fs.symlinkSync(mirror.current, mirror.at('link'));
  for (const scratch of [mirror.current, mirror.at('link')])
    await expect(drill(mirror, { scratch })).rejects.toMatchObject({ code: 'folder-nested' });
  await expect(drill(mirror, { scratch: mirror.at('nowhere') })).rejects.toThrow(/no folder/);

  const filling = onPhase('restoring', () => disk.leaveFree(0));
  await expect(drill(mirror, { scratch: disk.root }, filling)).rejects.toThrow(/too little room/);
  const { code, body } = await mirror.cli.json('drill', 'film', '--scratch', disk.root);
  expect([code, body.error.code, fs.readdirSync(disk.root)]).toEqual([1, 'disk-full', ['filler']]);
  expect(mirror.status()).toMatchObject({
    verdict: 'fresh',
    drill: { last: null, fault: { message: expect.stringMatching(/needed/) } },
  });
  await drill(mirror);
  expect(mirror.status().drill.fault).toBeNull();
});

test('it works beside the writer, under a hold, and on a read-only mirror', async () => {
  const mirror = await withHistory();
  await holdMirror(mirror);
  const lock = await lockMirror(layoutOf(mirror.folder));
  const { at } = await drill(mirror).finally(() => lock.release());
  shell(mirror.folder, 'chmod -R a-w .');
  const { stdout } = await mirror.cli.must('drill', 'film');
  expect(stdout).toMatch(/drill passed[^]*could not be stored/);
  expect(mirror.status()).toMatchObject({ verdict: 'held', drill: { last: { at, problemCount: 0 } } });
});

test('a failure that the disk will not store still makes the verdict damaged, until a drill passes', async () => {
  const mirror = await withHistory();
  const file = path.join(mirror.current, 'plan.txt');
  const sound = fs.readFileSync(file);
  rot(file);
  fs.chmodSync(path.join(mirror.folder, '.lifeboat'), 0o500);
  const { stdout } = await mirror.cli.run('drill', 'film');
  expect(stdout).toMatch(/drill failed[^]*all that it could[^]*could not be stored/);
  expect(mirror.status().verdict).toBe('damaged');
  fs.chmodSync(path.join(mirror.folder, '.lifeboat'), 0o700);
  expect(await pruneMirror('film', {}, { home: mirror.home })).toMatchObject({ refused: 'damaged' });
  fs.chmodSync(path.join(mirror.folder, '.lifeboat'), 0o500);
  fs.writeFileSync(file, sound);
  await drill(mirror);
  expect(mirror.status().verdict).toBe('fresh');
});

test('the service runs a drill by itself when one is due', async () => {
  const mirror = await withHistory();
  await mirror.cli.must('set', 'film', 'drill.every=1s');
  const service = await serve(mirror.cli);
  onTestFinished(async () => void (await service.stop()));
  await until(() => expect(mirror.status().drill.last).toMatchObject({ problemCount: 0, files: 10 }));
});
