import { once } from 'node:events';
import { buffer, text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { LINKS } from '../rig/link.ts';
import { makeKey } from '../rig/sshd.ts';
import { dice } from '../rig/trees.ts';
import { startAskingServer } from './asking-server.ts';
import { dial, exec, expectToWork, siteForTest } from './dial.ts';

const SFTP_INIT = Buffer.from([0, 0, 0, 5, 1, 0, 0, 0, 3]);
const SFTP_VERSION = 2;
const BY_APPLICATION = 11;

test('a command carries bytes both ways, through a change of session keys', async () => {
  const { stream, finished } = await exec(await dial(await siteForTest({ sshd: ['RekeyLimit 1M'] })), 'cat');
  const data = dice('session').bytes(6_000_000);
  stream.end(data);
  expect((await buffer(stream)).equals(data)).toBe(true);
  expect(await finished).toEqual({ code: 0, stderr: '' });
});

test('a command finishes though nobody reads it, with the last of its complaints', async () => {
  const command = 'echo unread; head -c 3000000 /dev/zero >&2; echo last >&2; exit 7';
  const { stream, finished } = await exec(await dial(await siteForTest()), command);
  const { code, stderr } = await finished;
  expect({ code, end: stderr.slice(-5), length: stderr.length }).toEqual({
    code: 7,
    end: 'last\n',
    length: 4096,
  });
  stream.write('too late');
  expect(await text(stream)).toBe('unread\n');
});

test('a server of one session at a time gives SFTP after a command', async () => {
  const connection = await dial(await siteForTest({ sftpOnly: true, sshd: ['MaxSessions 1'] }));
  const command = await exec(connection, 'true');
  command.close();
  await command.finished;
  const sftp = await connection.sftp();
  sftp.stream.write(SFTP_INIT);
  expect((await once(sftp.stream, 'data'))[0][4]).toBe(SFTP_VERSION);
});

test('what a server refuses resolves undefined', async () => {
  const noSftp = await dial(await siteForTest({ sshd: ['Subsystem other /bin/true'] }));
  expect(await noSftp.sftp()).toBeUndefined();
  await expectToWork(noSftp);
  expect(await (await dial(await siteForTest({ sshd: ['MaxSessions 0'] }))).exec('true')).toBeUndefined();
});

test('a session costs few bytes, however many host keys the server has, and counts them', async () => {
  const keys = await siteForTest();
  await makeKey(keys.at('rsa'), '-t', 'rsa');
  const site = await siteForTest({ sshd: [`HostKey ${keys.at('rsa')}`] });
  const connection = await dial(site);
  await (
    await exec(connection, 'true')
  ).finished;
  await expect.poll(() => connection.wireBytes() - site.link.total(), { timeout: 30_000 }).toBe(0);
  expect(connection.wireBytes()).toBeLessThan(4555);
});

test.each([
  ['is cut', 'connection-lost', (link) => link.cut()],
  ['freezes', 'connection-lost', (link) => (link.frozen = true)],
  ['is given up', 'cancelled', (_, stop) => stop.abort()],
])('when the link %s, streams end and calls reject', async (_, code, fault) => {
  const site = await siteForTest();
  const stop = new AbortController();
  const connection = await dial(site, [], { silenceMs: 2000, signal: stop.signal });
  const { stream, finished } = await exec(connection, 'cat /dev/zero');
  const waiting = new Promise((resolve) =>
    site.link.after(300_000, () => {
      resolve(connection.exec('true').catch((error) => error));
      fault(site.link, stop);
    }),
  );

  await once(stream.resume(), 'end');
  expect(connection.failure()).toMatchObject({ code });
  expect((await finished).code).toBeNull();
  stream.write('into the void');
  expect(await waiting).toBe(connection.failure());
  await expect(connection.sftp()).rejects.toBe(connection.failure());
});

test('a compressed session outlasts a change of keys, and takes writes after its link is cut', async () => {
  const site = await siteForTest({ sshd: ['RekeyLimit 64K'] });
  const connection = await dial(site, [], { compress: true });
  const data = Buffer.from(dice('compressed').bytes(200_000).toString('hex'));
  const [echo, idle] = [await exec(connection, 'cat'), await exec(connection, 'cat')];
  expect((await buffer(echo.stream.end(data))).equals(data)).toBe(true);
  expect(connection.wireBytes()).toBeLessThan(1.5 * data.length);

  site.link.cut();
  await idle.finished;
  idle.stream.write('too late');
  idle.close();
  expect(connection.failure()).toMatchObject({ code: 'connection-lost' });
});

test('a server that says goodbye is a lost link, even before it hangs up', async () => {
  const site = await siteForTest();
  const server = await startAskingServer(site, ['publickey']);
  onTestFinished(server.close);
  const connection = await dial(site, server.address);
  const [client] = server.seen.connections;
  // It keeps the line open, as it would seem to on a slow link.
  client._sock.allowHalfOpen = true;
  onTestFinished(() => void client._sock.destroy());
  const before = connection.wireBytes();
  client._protocol.disconnect(BY_APPLICATION);
  await expect.poll(connection.wireBytes).toBeGreaterThan(before);
  await expect(connection.sftp()).rejects.toMatchObject({ code: 'connection-lost' });
});

test('a quiet server is not a dead link', async () => {
  const connection = await dial(await siteForTest(), [], { silenceMs: 2000 });
  expect((await (await exec(connection, 'sleep 4')).finished).code).toBe(0);
});

test('a line so full that no ping is answered is not a dead link', async () => {
  const site = await siteForTest();
  const connection = await dial(site, [], { silenceMs: 2000 });
  site.link.shape = LINKS.isdn;
  const { stream } = await exec(connection, 'head -c 80000 /dev/zero');
  expect((await buffer(stream)).length).toBe(80_000);
  expect(connection.failure()).toBeUndefined();
});

test('a busy client is not a dead link', async () => {
  const connection = await dial(await siteForTest(), [], { silenceMs: 2000 });
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3000);
  await expectToWork(connection);
});
