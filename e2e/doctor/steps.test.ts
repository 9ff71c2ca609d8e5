import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { examine, type ExamineOptions } from '../../electron/engine/doctor/doctor.ts';
import { BOUNDS } from '../../electron/engine/doctor/bounds.ts';
import { addMirror, syncMirror } from '../../electron/engine/index.ts';
import { loadMirror } from '../../electron/engine/mirror/mirror.ts';
import { register, registrationOf } from '../../electron/engine/mirror/registry.ts';
import { subjectOf } from '../../electron/engine/setup/subject.ts';
import { lockMirror } from '../../electron/engine/store/lock.ts';
import { type Checkup, type Step, STEPS } from '../../shared/doctor.ts';
import { LINKS } from '../rig/link.ts';
import { openSite, type Site } from '../rig/site.ts';
import { smallDisk } from '../rig/small-disk.ts';
import { freePort, makeKey } from '../rig/sshd.ts';
import { dice, write } from '../rig/trees.ts';

const PLATE = 'shots/[010] é/plates/v1/plate.exr';
let site: Site;
let sftpOnly: Site;
let count = 0;

const home = () => site.at('settings');
const checkOf = ({ steps }: Checkup, step: Step) => steps[STEPS.indexOf(step)];

function settled(tree: string, name: string, content: string | Buffer) {
  write(tree, name, content);
  fs.utimesSync(path.join(tree, name), 1e9, 1e9);
}

interface Trial extends ExamineOptions {
  on?: Site;
  /** Lines of ssh_config, which win over the site's. */
  config?: string;
  folder?: string;
  transport?: 'helper' | 'sftp';
}

function trial({ on = site, config = '', folder = on.tree, transport, ...options }: Trial = {}) {
  const sshConfig = on.at(`config-${count++}`);
  fs.writeFileSync(sshConfig, `${config}\n${fs.readFileSync(on.sshConfig, 'utf8')}`);
  const subject = subjectOf(home(), { source: `studio:${folder}`, sshConfig, transport });
  return examine(subject, options, { home: home() });
}

async function mirrorIn(folder: string, tree = site.tree) {
  const name = `film${count++}`;
  await addMirror({ name, source: `studio:${tree}`, folder, sshConfig: site.sshConfig }, { home: home() });
  return {
    name,
    examine: (options: ExamineOptions = {}) =>
      examine(subjectOf(home(), { name }), options, { home: home() }),
  };
}

function expectFailure(checkup: Checkup, step: Step, code: string, remedy: RegExp) {
  const at = STEPS.indexOf(step);
  expect(checkup.failure).toMatchObject({ step, code });
  expect(checkup.steps.map(({ state }) => state)).toEqual(
    STEPS.map((_step, index) => (index < at ? 'fine' : index === at ? 'failed' : 'not-run')),
  );
  expect(checkOf(checkup, step).remedy).toMatch(remedy);
}

/** Does something to the line as a step begins. */
const during = (step: Step, action: () => void): Trial => ({
  onSteps: (steps) => steps[STEPS.indexOf(step)].state === 'running' && action(),
});

beforeAll(async () => {
  [site, sftpOnly] = await Promise.all([openSite(), openSite({ sftpOnly: true })]);
  for (const { tree } of [site, sftpOnly]) {
    settled(tree, 'cut.edl', 'final');
    settled(tree, PLATE, dice(1).bytes(2 << 20));
  }
});
afterAll(() => Promise.all([site.close(), sftpOnly.close()]));

test('a sound mirror passes each step in turn, and neither side is written to', async () => {
  const { name } = await mirrorIn(site.at('sound'));
  const stamps = () =>
    [site.tree, site.at('sound')].flatMap((top) =>
      ['', ...fs.readdirSync(top, { recursive: true, encoding: 'utf8' })].map(
        (file) => `${file} ${fs.statSync(path.join(top, file)).ctimeMs}`,
      ),
    );
  const before = stamps();
  const running = new Set();
  const checkup = await examine(
    subjectOf(home(), { name }),
    { onSteps: (steps) => steps.forEach(({ step, state }) => state === 'running' && running.add(step)) },
    { home: home() },
  );
  expect([...running]).toEqual(STEPS);
  expect(checkup.steps.slice(0, -1).filter(({ state }) => state !== 'fine')).toEqual([]);
  expect(checkup).toMatchObject({ failure: null, transport: 'helper', needsSecret: false });
  for (const figure of [checkup.roundTripMs, checkup.bytesPerSecond, checkup.freeBytes])
    expect(figure).toBeGreaterThan(0);
  expect(stamps()).toEqual(before);
});

test('name lookup fails', async () => {
  // A label this long is refused by the resolver itself, so no name server is asked.
  const checkup = await trial({ config: `HostName ${'x'.repeat(70)}.invalid` });
  expectFailure(checkup, 'lookup', 'unreachable', /spelling/);
});

test('the connection fails', async () => {
  expectFailure(await trial({ config: `Port ${await freePort()}` }), 'connection', 'unreachable', /port/);
});

test('a server that hangs up unheard has not been connected to', async () => {
  site.link.refusing = true;
  onTestFinished(() => void (site.link.refusing = false));
  expectFailure(await trial(), 'connection', 'unreachable', /port/);
});

test('the host key is unknown, or has changed', async () => {
  const config = `UserKnownHostsFile ${site.at('other_hosts')}`;
  expectFailure(await trial({ config }), 'host-key', 'host-key-unknown', /--host-key SHA256:/);
  fs.writeFileSync(
    site.at('other_hosts'),
    `[127.0.0.1]:${site.link.port} ${await makeKey(site.at('old'))}\n`,
  );
  expectFailure(await trial({ config }), 'host-key', 'host-key-changed', /administrator/);
});

test("a jump host's refusal is a failure of the connection, and not of the server's sign-in", async () => {
  const config = 'Host studio\n  ProxyJump no-such-account@studio-lan';
  expectFailure(await trial({ config }), 'connection', 'sign-in-needed', /account/);
});

test("OpenSSH's client names the same steps", async () => {
  vi.stubEnv('LIFEBOAT_SSH_CLIENT', 'openssh');
  onTestFinished(() => void vi.unstubAllEnvs());
  const sound = await trial();
  expect(sound.client).toBe('openssh');
  expect(sound.steps.slice(0, -1).filter(({ state }) => state !== 'fine')).toEqual([]);
  expectFailure(await trial({ config: `Port ${await freePort()}` }), 'connection', 'unreachable', /port/);
  const config = 'UserKnownHostsFile /dev/null';
  expectFailure(await trial({ config }), 'host-key', 'host-key-unknown', /--host-key/);
  expectFailure(await trial({ config: 'User no-such-account' }), 'sign-in', 'sign-in-needed', /account/);
});

test('sign-in fails', async () => {
  expectFailure(await trial({ config: 'User no-such-account' }), 'sign-in', 'sign-in-needed', /account/);
});

test('a helper that cannot start fails where it is required, and is otherwise a note with its cost', async () => {
  expectFailure(await trial({ on: sftpOnly, transport: 'helper' }), 'helper', 'helper-unavailable', /sftp/i);
  const checkup = await trial({ on: sftpOnly });
  expect(checkup).toMatchObject({ failure: null, transport: 'sftp' });
  expect(checkOf(checkup, 'helper')).toMatchObject({
    state: 'note',
    remedy: expect.stringContaining('whole'),
  });
  expect(checkOf(checkup, 'speed').state).toBe('fine');
});

test('the source is missing, or cannot be read in whole or in part', async () => {
  const folder = site.at('odd; (name)');
  expectFailure(await trial({ folder }), 'source', 'source-missing', /^Check the path/);
  write(folder, 'locked.txt', 'x');
  fs.chmodSync(path.join(folder, 'locked.txt'), 0);
  expect(checkOf(await trial({ folder }), 'source')).toMatchObject({
    state: 'warning',
    detail: expect.stringContaining('locked.txt'),
  });
  fs.chmodSync(folder, 0);
  expectFailure(await trial({ folder }), 'source', 'source-unreadable', /access/);
});

test('an emptied source is a warning, and its speed is not made up', async () => {
  const tree = site.at('emptied');
  settled(tree, 'cut.edl', 'final');
  const mirror = await mirrorIn(site.at('emptied-copy'), tree);
  await syncMirror(mirror.name, {}, { home: home() });
  fs.rmSync(path.join(tree, 'cut.edl'));
  const checkup = await mirror.examine();
  expect([checkOf(checkup, 'source').state, checkOf(checkup, 'speed').state]).toEqual(['warning', 'note']);
  expect(checkup.bytesPerSecond).toBeNull();
});

test("a mirror's server commands run only when asked for, and never beside another job", async () => {
  const tree = site.at('snapshot');
  fs.mkdirSync(tree);
  const { name, examine } = await mirrorIn(site.at('snapshot-copy'), tree);
  fs.rmdirSync(tree);
  const commands = { beforeSync: `mkdir ${tree} ${tree}-ran`, afterSync: `rmdir ${tree}` };
  register(home(), name, { ...registrationOf(home(), name), ...commands });
  const without = await examine();
  expect(without).toMatchObject({ failure: null, skippedCommands: true });
  expect(checkOf(without, 'source')).toMatchObject({
    state: 'warning',
    remedy: expect.stringContaining('--server-commands'),
  });
  expect(checkOf(without, 'round-trip').state).toBe('not-run');

  const lock = await lockMirror(loadMirror(home(), name).layout);
  const beside = await examine({ serverCommands: true }).finally(() => lock.release());
  expect([beside.failure, checkOf(beside, 'source').detail]).toEqual([
    null,
    expect.stringContaining('another job'),
  ]);
  expect(fs.existsSync(`${tree}-ran`)).toBe(false);

  const { failure } = await examine({ serverCommands: true });
  expect([failure, fs.existsSync(`${tree}-ran`), fs.existsSync(tree)]).toEqual([null, true, false]);
});

test.each(['helper', 'sftp'] as const)('the listing of a huge top is abandoned (%s)', async (transport) => {
  const folder = site.at('wide');
  const roll = dice(4);
  if (!fs.existsSync(folder))
    for (let file = 0; file < 2000; file++) write(folder, roll.bytes(100).toString('hex'), '');
  onTestFinished(() => void (site.link.shape = LINKS.open));
  const slow = during('source', () => (site.link.shape = LINKS.dsl));
  const checkup = await trial({
    folder,
    transport,
    bounds: { listing: { seconds: 60, wireBytes: 10_000 } },
    ...slow,
  });
  expect(checkup.steps.slice(-4).map(({ state }) => state)).toEqual([
    'warning',
    'not-run',
    'not-run',
    'note',
  ]);
  expect(checkOf(checkup, 'source').detail).toContain('stopped unfinished');
});

test('free space is compared with what the next sync needs', async () => {
  const [disk, tree] = [smallDisk(site, 12), site.at('growing')];
  const mirror = await mirrorIn(
    path.join(disk.root, 'film'),
    (settled(tree, 'a.mov', Buffer.alloc(7 << 20, 1)), tree),
  );
  const space = async (options?: ExamineOptions) => checkOf(await mirror.examine(options), 'free-space');
  expect(await space()).toMatchObject({
    state: 'fine',
    detail: expect.stringContaining('needs up to 7.3 MB'),
  });
  await syncMirror(mirror.name, {}, { home: home() });

  fs.renameSync(path.join(tree, 'a.mov'), path.join(tree, 'b.mov'));
  expect((await space()).state).toBe('fine');
  write(tree, 'b.mov', Buffer.alloc(7 << 20, 2));
  expect(await space()).toMatchObject({ state: 'warning', remedy: expect.stringContaining('may not fit') });
  fs.renameSync(path.join(tree, 'b.mov'), path.join(tree, 'a.mov'));
  settled(tree, 'a.mov', Buffer.alloc(7 << 20, 1));
  settled(tree, 'c.mov', Buffer.alloc(6 << 20, 3));
  expectFailure(await mirror.examine(), 'free-space', 'disk-full', /^Free [\d.]+ .B more/);

  onTestFinished(() => void (site.link.shape = LINKS.open));
  const slow = during('free-space', () => (site.link.shape = LINKS.isdn));
  const hurried = { ...slow, bounds: { sizing: { seconds: 0, wireBytes: 0 } } };
  expect(await space(hurried)).toMatchObject({
    state: 'note',
    detail: expect.stringContaining('could not find out'),
  });
  site.link.shape = LINKS.open;
  await expect(syncMirror(mirror.name, {}, { home: home() })).rejects.toMatchObject({ code: 'disk-full' });
  expect((await space(hurried)).state).toBe('warning');
});

test('a sound test of one account does not end the wait of another that keeps being refused', async () => {
  const { name } = await mirrorIn(site.at('refused'));
  const sshConfig = site.at('refused-config');
  fs.writeFileSync(sshConfig, `User no-such-account\n${fs.readFileSync(site.sshConfig, 'utf8')}`);
  register(home(), name, { ...registrationOf(home(), name), sshConfig });
  const sync = () => syncMirror(name, {}, { home: home() });
  await vi.waitFor(() => expect(sync()).rejects.toThrow('did not try to sign in'), {
    timeout: 60_000,
    interval: 1,
  });
  expect((await trial()).failure).toBeNull();
  await expect(sync()).rejects.toThrow('did not try to sign in');
});

test.each(['round-trip', 'speed'] as const)('the line drops at the step %s', async (step) => {
  expectFailure(await trial(during(step, site.link.cut)), step, 'connection-lost', /try again/i);
});

test('the disk is short of space, full, or unplugged', async () => {
  const disk = smallDisk(site, 20);
  const mirror = await mirrorIn(path.join(disk.root, 'film'));
  await syncMirror(mirror.name, {}, { home: home() });
  expect(checkOf(await mirror.examine(), 'free-space').state).toBe('fine');
  disk.leaveFree(500_000);
  expect(checkOf(await mirror.examine(), 'free-space').state).toBe('warning');
  disk.leaveFree(0);
  expectFailure(await mirror.examine(), 'free-space', 'disk-full', /free some space/);
  disk.unplug();
  expectFailure(await mirror.examine(), 'free-space', 'unavailable', /Plug in/);
});

test('the speed test of a large source moves a bounded number of bytes', async () => {
  const folder = site.at('large');
  settled(folder, 'reel.mov', dice(2).bytes(20 << 20));
  site.link.reset();
  expect(checkOf(await trial({ folder }), 'speed').state).toBe('fine');
  expect(site.link.total()).toBeLessThan(BOUNDS.speed.wireBytes);
});

test.each([
  ['time', { ...BOUNDS.speed, seconds: 0.2 }, () => (site.link.shape = { ...LINKS.isdn, down: 16_000 })],
  ['bytes', { ...BOUNDS.speed, wireBytes: 10_000 }, () => (site.link.shape = LINKS.dsl)],
])(
  'the speed test is abandoned when its %s run out, and the next step still runs',
  async (_what, speed, slow) => {
    onTestFinished(() => void (site.link.shape = LINKS.open));
    const checkup = await trial({ bounds: { speed }, ...during('speed', slow) });
    expect(checkup).toMatchObject({ failure: null, bytesPerSecond: null });
    expect([checkOf(checkup, 'speed').state, checkOf(checkup, 'free-space').state]).toEqual([
      'warning',
      'note',
    ]);
  },
);
