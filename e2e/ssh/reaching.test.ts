import dns from 'node:dns';
import { once } from 'node:events';
import net from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { freePort } from '../rig/sshd.ts';
import { dial, expectFailure, expectToWork, siteForTest } from './dial.ts';

async function listen(onConnection: (socket: net.Socket) => void) {
  const server = net.createServer((socket) => onConnection(socket.on('error', () => undefined).resume()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `Port ${(server.address() as net.AddressInfo).port}`;
}

test('a name that does not exist', async () => {
  const site = await siteForTest();
  // The answer of a real resolver depends on the network that the tests run on.
  const notFound = Object.assign(new Error('getaddrinfo'), { code: 'ENOTFOUND' });
  const lookup = vi
    .spyOn(dns, 'lookup')
    .mockImplementation((_, __, done) => process.nextTick(done, notFound));
  onTestFinished(() => lookup.mockRestore());
  await expectFailure(dial(site, ['HostName nas.invalid']), 'unreachable', 'No server named nas.invalid');
});

test('a port with nothing behind it', async () => {
  await expectFailure(dial(await siteForTest(), [`Port ${await freePort()}`]), 'unreachable', 'refused');
});

test.each([
  ['says nothing', () => undefined, 'did not answer in time'],
  ['hangs up', (socket) => socket.end(), 'hung up'],
  ['speaks HTTP', (socket) => socket.end('HTTP/1.1 400 Bad Request\r\n\r\n'), 'not .* SSH server .*HTTP/1.1'],
  ['speaks FTP and waits', (socket) => socket.write('220 ready\r\n'), 'not .* SSH server .*220 ready'],
  ['sends noise', (socket) => socket.write(Buffer.alloc(20_000, 0x1b)), 'as an SSH server; check'],
])('a server that %s', async (_, behave, words) => {
  const lines = [await listen(behave), 'ConnectTimeout 2'];
  await expectFailure(dial(await siteForTest(), lines), 'unreachable', words);
});

test('a server with nothing modern in common', async () => {
  const site = await siteForTest({ sshd: ['Ciphers aes128-cbc'] });
  await expectFailure(dial(site, [], { client: 'built-in' }), 'protocol', 'no matching .*cipher');
});

test('a server with neither curve25519 nor GCM', async () => {
  const sshd = ['KexAlgorithms diffie-hellman-group14-sha256', 'Ciphers aes256-ctr', 'MACs hmac-sha2-512'];
  await expectToWork(dial(await siteForTest({ sshd })));
});

test('aborting stops a connection in the making', async () => {
  const stop = new AbortController();
  const connecting = dial(await siteForTest(), [await listen(() => stop.abort())], { signal: stop.signal });
  await expect(connecting).rejects.toMatchObject({ code: 'cancelled' });
});
