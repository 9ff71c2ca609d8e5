import fs from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { TRANSPORTS, useSite } from '../rig/mirror.ts';
import { onPhase } from '../rig/operations.ts';
import { expectSound, put, read, shell } from '../rig/scene.ts';
import { makeKey } from '../rig/sshd.ts';
import { dice } from '../rig/trees.ts';

const { site, addMirror } = useSite();

const MB = 1 << 20;
const LARGE = dice('large').bytes(8 * MB);

async function withLargeFile(options = {}) {
  const mirror = await addMirror(options);
  put(mirror.tree, 'large', LARGE);
  site().link.reset();
  onTestFinished(() => void Object.assign(site().link, { refusing: false, frozen: false }));
  return mirror;
}

function goDown() {
  site().link.refusing = true;
  site().link.cut();
}

describe.each(TRANSPORTS)('over %s', (transport) => {
  test('a sync outlasts two drops and an outage, says so, and counts every connection', async () => {
    const mirror = await withLargeFile({ transport });
    const { link } = site();
    link.after(3 * MB, goDown);
    link.after(6 * MB, link.cut);
    const backUp = onPhase('reconnecting', () => setTimeout(() => (link.refusing = false), 400));
    const report = await mirror.sync({}, backUp);
    expect(report).toMatchObject({ outcome: 'synced', changes: { added: 1 }, changedBytes: LARGE.length });
    expect(report.wireBytes).toBeGreaterThan(LARGE.length);
    // Requests that were on their way at a cut left this computer, and never crossed the relay.
    expect(report.wireBytes).toBeLessThanOrEqual(link.total() + (16 << 10));
    await expectSound(mirror);
  });
});

test('a sync gives up on a link that stays down, and on one that stays frozen', async () => {
  const mirror = await withLargeFile();
  const { link } = site();
  link.after(2 * MB, () => (link.frozen = true));
  await expect(mirror.sync({ patienceMs: 1500 })).rejects.toMatchObject({
    code: 'connection-lost',
    message: expect.stringMatching(/sent nothing for 1 second/),
  });
  link.frozen = false;
  link.after(MB, goDown);
  await expect(mirror.sync({ patienceMs: 1500 })).rejects.toMatchObject({
    code: 'connection-lost',
    message: expect.stringMatching(/was not back within 1 second/),
  });
  expect(mirror.status()).toMatchObject({ mirroredAt: null, lastSync: { outcome: 'failed', failures: 2 } });
});

test('more patience does not lengthen the pauses between tries', async () => {
  const mirror = await withLargeFile();
  site().link.after(MB, site().link.cut);
  expect((await mirror.sync({ patienceMs: 30 * 86_400_000 })).outcome).toBe('synced');
});

test('a first copy whose server comes back empty is not taken for finished', async () => {
  const mirror = await withLargeFile();
  const away = `${mirror.tree}.large`;
  site().link.after(4 * MB, () => {
    shell(mirror.tree, `mv large '${away}'`);
    site().link.cut();
  });
  await expect(mirror.sync()).rejects.toMatchObject({ code: 'source-missing' });
  expect(mirror.status().verdict).toBe('never-synced');

  shell(mirror.tree, `mv '${away}' large`);
  expect((await mirror.sync()).wireBytes).toBeLessThan(5 * MB);
  await expectSound(mirror);
});

describe('a sync that accepts a loss', () => {
  async function heldMirror(transport = 'helper') {
    const mirror = await addMirror({ transport });
    for (const folder of ['cut', 'kept', 'also'])
      for (let take = 0; take < 60; take++) put(mirror.tree, `${folder}/${take}`, `${folder} ${take}`);
    await mirror.sync();
    shell(mirror.tree, 'rm -r cut');
    put(mirror.tree, 'large', LARGE);
    expect((await mirror.sync()).outcome).toBe('held');
    return mirror;
  }

  function whileDown(tree: string, script: string) {
    site().link.after(MB, () => {
      shell(tree, script);
      site().link.cut();
    });
  }

  test('still accepts it after a drop, along with ordinary work', async () => {
    const mirror = await heldMirror();
    whileDown(mirror.tree, 'rm kept/0; echo more >> kept/1');
    expect(await mirror.sync({ accept: true })).toMatchObject({
      outcome: 'synced',
      changes: { removed: 61 },
    });
    await expectSound(mirror);
  });

  test.each([
    ['helper', 'rm -r ./*'],
    ['sftp', 'rm -r ./*'],
    ['helper', 'for file in kept/* also/*; do head -c 4096 /dev/zero > $file; done'],
  ])('over %s does not accept `%s` while the link is down', async (transport, disaster) => {
    const mirror = await heldMirror(transport);
    whileDown(mirror.tree, disaster);
    expect((await mirror.sync({ accept: true })).outcome).toBe('held');
    expect(read(mirror.current, 'kept/7')).toBe('kept 7');
  });
});

test('a server that is not there at the start fails at once, and a cancel ends the wait for one', async () => {
  const mirror = await withLargeFile();
  const phases = new Set();
  goDown();
  await expect(mirror.sync({}, { onProgress: ({ phase }) => phases.add(phase) })).rejects.toMatchObject({
    code: 'unreachable',
  });
  expect([...phases]).toEqual(['connecting']);

  site().link.refusing = false;
  site().link.after(MB, goDown);
  const cancel = new AbortController();
  const context = { ...onPhase('reconnecting', () => cancel.abort()), signal: cancel.signal };
  await expect(mirror.sync({}, context)).rejects.toMatchObject({ code: 'cancelled' });
});

test('a host key that changed while the link was down ends the sync', async () => {
  const mirror = await withLargeFile();
  const knownHosts = site().at('known_hosts');
  const known = fs.readFileSync(knownHosts);
  onTestFinished(() => fs.writeFileSync(knownHosts, known));
  const other = await makeKey(mirror.at('other_key'));
  site().link.after(MB, () => {
    fs.writeFileSync(knownHosts, `[127.0.0.1]:${site().link.port} ${other}\n`);
    site().link.cut();
  });
  await expect(mirror.sync()).rejects.toMatchObject({ code: 'host-key-changed' });
});

test('server commands stay in pairs through an outage, and a slow one is no stall', async () => {
  const mirror = await withLargeFile();
  const { link } = site();
  const log = mirror.at('log');
  const commands = {
    beforeSync: `test -e ${log} || sleep 3; echo before >> ${log}`,
    afterSync: `echo after >> ${log}`,
  };
  await mirror.configure((all) => void Object.assign(all, commands));
  link.after(MB, goDown);
  await mirror.sync(
    { patienceMs: 2500 },
    onPhase('reconnecting', () => (link.refusing = false)),
  );
  expect(read(mirror.at(), 'log')).toBe('before\nafter\nbefore\nafter\n');
});

test('over SFTP the listing from before a drop sets the age, and is made again if a file has gone', async () => {
  const mirror = await withLargeFile({ transport: 'sftp' });
  const { link } = site();
  let droppedAt = 0;
  link.after(MB, () => {
    droppedAt = Date.now();
    link.cut();
  });
  await mirror.sync();
  expect(Date.parse(mirror.status().mirroredAt)).toBeLessThan(droppedAt);

  put(mirror.tree, 'second', dice('second').bytes(8 * MB));
  link.after(MB, () => {
    for (const name of ['large', 'second']) fs.rmSync(`${mirror.tree}/${name}`);
    link.cut();
  });
  expect((await mirror.sync()).hold.findings).toMatchObject([{ sign: 'source-empty' }]);
});

describe('a server that answers pings, and whose programs say nothing', () => {
  const stalled = useSite({
    sshd: ['ForceCommand test -e $HOME/stall && exec cat >/dev/null; eval "$SSH_ORIGINAL_COMMAND"'],
  });

  test('is given up on', async () => {
    const mirror = await stalled.addMirror();
    put(stalled.site().at('server-home'), 'stall', '');
    await expect(mirror.sync({ patienceMs: 1000 })).rejects.toMatchObject({
      code: 'connection-lost',
      message: expect.stringMatching(/sent nothing/),
    });
  });
});
