import { once } from 'node:events';
import fs from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { openPamSite } from '../rig/pam.ts';
import { freePort } from '../rig/sshd.ts';
import { dice, differences, write } from '../rig/trees.ts';
import { useHosts } from './chain.ts';
import { exec, expectFailure, expectToWork } from './dial.ts';

const { sites, dial, writeConfig } = useHosts({
  studio: { sshd: ['RekeyLimit 64K', 'LogLevel DEBUG1'] },
  gate: { sshd: ['RekeyLimit 64K', 'MaxSessions 0'] },
  inner: {},
  closed: { sshd: ['AllowTcpForwarding no'] },
});
const CHAIN = 'ProxyJump gate,inner';

test('a chain of two signs in to each host with its own key, and counts the real wire', async () => {
  const steps: string[] = [];
  const counters: (() => number)[] = [];
  const connection = await dial([CHAIN], {
    onStep: (step, detail) => steps.push(`${step}: ${detail}`),
    onDial: (count) => counters.push(count),
  });
  await expectToWork(connection);

  await expect.poll(() => connection.wireBytes() - sites.gate.link.total(), { timeout: 30_000 }).toBe(0);
  expect(counters.map((count) => count())).toEqual([connection.wireBytes()]);
  expect(sites.gate.link.total()).toBeGreaterThan(sites.inner.link.total());
  expect(sites.inner.link.total()).toBeGreaterThan(sites.studio.link.total());
  expect(steps).toEqual([
    'lookup: left to inner',
    'connection: through inner',
    expect.stringMatching(/^host-key: /),
    expect.stringMatching(/^sign-in: /),
  ]);
});

test.each([
  ["the first hop's own jump host", ['ProxyJump inner', 'Host inner', 'ProxyJump gate']],
  ["the chain, not a later hop's own proxy", [CHAIN, 'Host inner', 'ProxyCommand false']],
])('follows %s', async (_, lines) => {
  await expectToWork(dial(lines));
  expect(sites.gate.link.total()).toBeGreaterThan(sites.inner.link.total());
  expect(sites.inner.link.total()).toBeGreaterThan(0);
});

test("a hop's user and port may be written in the line, as a URL with tokens", async () => {
  await expectToWork(
    dial([`ProxyJump ssh://%r@gate:${sites.gate.link.port}`, 'Host gate', 'Port 1', 'User nobody']),
  );
});

test.each([
  ['every host', ['Host *', 'ProxyJump gate'], 'in a circle, at gate'],
  [
    'two hosts',
    ['ProxyJump gate', 'Host gate', 'ProxyJump inner', 'Host inner', 'ProxyJump gate,closed'],
    'circle',
  ],
  ['ever longer names', ['Host *', 'ProxyJump x%n'], 'more than 10 hosts'],
])('a loop through %s is refused before anything is dialled', async (_, lines, words) => {
  await expectFailure(dial(lines), 'bad-ssh-config', words);
  expect(Object.values(sites).map(({ link }) => link.total())).toEqual([0, 0, 0, 0]);
});

test('an error names the hop', async () => {
  const nothing = `Port ${await freePort()}`;
  await expectFailure(
    dial([CHAIN, 'Host gate', nothing]),
    'unreachable',
    /^At the jump host gate: .* refused/,
  );
  await expectFailure(
    dial([CHAIN, nothing]),
    'unreachable',
    /^The jump host inner cannot reach studio .*refused/,
  );
  await expectFailure(
    dial(['ProxyJump closed']),
    'unreachable',
    /^The jump host closed does not allow a tunnel/,
  );
  const stranger = dial([CHAIN, 'Host inner', 'User nobody', 'KbdInteractiveAuthentication no']);
  await expectFailure(stranger, 'sign-in-needed', /^At the jump host inner: .*nobody/);
  expect(sites.studio.link.total()).toBe(0);
});

test("a hop's unknown key stops the route, until its fingerprint is given", async () => {
  const lines = [CHAIN, 'Host inner', 'UserKnownHostsFile none'];
  const { details } = await expectFailure(dial(lines), 'host-key-unknown', /^At the jump host inner: /);
  expect(details.host).toBe('inner');
  expect(sites.studio.link.total()).toBe(0);
  await expectToWork(dial(lines, { hostKey: details.fingerprint }));
});

test("a hop's changed key is not excused by a reinstalled destination", async () => {
  const otherKey = fs.readFileSync(sites.studio.at('host_key.pub'), 'utf8');
  const known = write(sites.gate.at(), 'stale', `old-gate ${otherKey}`);
  const lines = ['ProxyJump gate', 'Host gate', 'HostKeyAlias old-gate', `UserKnownHostsFile ${known}`];
  const { details } = await expectFailure(dial(lines), 'host-key-changed', /^At the jump host gate: /);
  const insisting = dial(lines, { hostKey: details.fingerprint, mayBeReinstalled: true });
  await expectFailure(insisting, 'host-key-changed', 'gate');
});

test('a jump host may ask for a password, once', async () => {
  const door = await openPamSite();
  onTestFinished(door.close);
  const lines = [
    'ProxyJump door',
    'Host door',
    'HostName 127.0.0.1',
    `Port ${door.port}`,
    `User ${door.user}`,
  ];
  lines.push('PubkeyAuthentication no', `UserKnownHostsFile ${door.at('known_hosts')}`);
  await expectFailure(dial(lines), 'sign-in-needed', /^At the jump host door: /);

  const askSecret = vi.fn(async () => door.password);
  await expectToWork(dial(lines, { askSecret }));
  expect(askSecret.mock.calls.map(([request]) => request.prompt)).toEqual([expect.stringContaining('door')]);
});

test('closing, or failing at the end, leaves no hop connected', async () => {
  // The links are in this process too, so this counts both ends of every hop.
  const sockets = () => process.getActiveResourcesInfo().filter((kind) => kind === 'TCPSocketWrap').length;
  await expectFailure(dial(['ProxyJump gate,closed']), 'unreachable', 'does not allow');
  await expect.poll(sockets, { timeout: 30_000 }).toBe(0);

  const connection = await dial([CHAIN]);
  expect(sockets()).toBe(7);
  connection.close();
  await expect.poll(sockets, { timeout: 30_000 }).toBe(0);
});

test.each([
  ['the first link is cut', 'connection-lost', /gate/, () => sites.gate.link.cut()],
  ['the last link is cut', 'connection-lost', /studio/, () => sites.studio.link.cut()],
  [
    'only the last link freezes',
    'connection-lost',
    /^studio stopped/,
    () => (sites.studio.link.frozen = true),
  ],
  ['the work is given up', 'cancelled', /./, (stop) => stop.abort()],
])('when %s, streams end with the reason', async (_, code, words, fault) => {
  const stop = new AbortController();
  const connection = await dial([CHAIN], { silenceMs: 2000, signal: stop.signal });
  const { stream } = await exec(connection, 'cat /dev/zero');
  sites.studio.link.after(100_000, () => fault(stop));
  await once(stream.resume(), 'end');
  expect(connection.failure()).toMatchObject({ code, message: expect.stringMatching(words) });
});

test.each([
  ['directly, under a limit', [], { limit: 2_000_000, backOff: false }],
  ['directly, backing off', [], { limit: null, backOff: true }],
  ['through a chain', [CHAIN], { limit: null, backOff: false }],
  ['through a chain, under a limit', [CHAIN], { limit: 2_000_000, backOff: false }],
])('session keys change many times in mid-transfer, %s', async (_, lines, pace) => {
  const connection = await dial(lines);
  connection.setPace(pace);
  const before = sites.studio.serverLog().length;
  const data = dice('rekey').bytes(400_000);
  const file = sites.studio.at('sent');
  const up = await exec(connection, `cat > ${file}`);
  up.stream.end(data);
  expect((await up.finished).code).toBe(0);
  expect((await buffer((await exec(connection, `cat ${file}`)).stream)).equals(data)).toBe(true);
  const both = await exec(connection, 'cat');
  both.stream.end(data);
  expect((await buffer(both.stream)).equals(data)).toBe(true);
  expect(
    sites.studio
      .serverLog()
      .slice(before)
      .match(/NEWKEYS received/g).length,
  ).toBeGreaterThan(3);
});

// A busy machine can only make it slower.
test.each([
  ['the server', false],
  ['a jump host', true],
])('an upload keeps to its limit while %s changes session keys', async (_, jumps) => {
  const { gate, inner, studio } = sites;
  const { link } = jumps ? gate : studio;
  const asInner = [`UserKnownHostsFile ${inner.at('known_hosts')}`, `IdentityFile ${inner.at('user_key')}`];
  const connection = await dial(jumps ? ['ProxyJump gate', `Port ${inner.link.port}`, ...asInner] : []);
  const { stream, finished } = await exec(connection, 'cat > /dev/null');
  link.shape = { ...link.shape, rtt: 40 };
  const [began, before] = [performance.now(), link.total()];
  connection.setPace({ limit: 400_000, backOff: false });
  stream.end(Buffer.alloc(700_000));
  await finished;
  expect(((link.total() - before) * 1000) / (performance.now() - began)).toBeLessThan(440_000);
});

test('the command line mirrors through a chain of two, and reconnects when it is cut', async () => {
  const { studio, gate } = sites;
  write(studio.tree, 'reel', dice('chain').bytes(1_500_000));
  const lifeboat = lifeboatAt(studio);
  const config = writeConfig(['Host studio', CHAIN]);
  await lifeboat.must('add', 'film', `studio:${studio.tree}`, studio.at('mirror'), '--ssh-config', config);

  const before = gate.serverLog().length;
  gate.link.after(700_000, gate.link.cut);
  await lifeboat.must('sync', 'film');
  expect(differences(studio.tree, studio.at('mirror', 'current'))).toEqual([]);
  expect(
    gate
      .serverLog()
      .slice(before)
      .match(/^Accepted /gm),
  ).toHaveLength(2);
});
