import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { agentsAt, listAgent, signWithAgent } from './agent-protocol.ts';

async function agentThat(serves: (socket: net.Socket) => void) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'agent-'));
  const address = path.join(folder, 'socket');
  const server = net.createServer((socket) => socket.once('data', () => serves(socket)));
  await once(server.listen(address), 'listening');
  onTestFinished(() => {
    server.close();
    fs.rmSync(folder, { recursive: true });
  });
  return address;
}

test("Pageant is asked beside Windows' own agent, but not beside one that was named", () => {
  const pipe = String.raw`\\.\pipe\openssh-ssh-agent`;
  expect(agentsAt(pipe)).toEqual([pipe, 'pageant']);
  expect(agentsAt(String.raw`\\.\pipe\vault`)).toHaveLength(1);
});

test.each(['', '\0\0\0\x01\x05', '\0\0\0\x09\x0c', 'nonsense'])(
  'an agent that says %j holds no keys',
  async (words) => {
    expect(await listAgent(await agentThat((socket) => socket.end(words)))).toEqual([]);
  },
);

test('an agent that never signs is given up, and its socket closed', async () => {
  let closed: Promise<unknown> | undefined;
  const address = await agentThat((socket) => (closed = once(socket, 'close')));
  const request = { key: Buffer.alloc(1), data: Buffer.alloc(1), hash: undefined };
  expect(await signWithAgent(address, request, 200, new AbortController().signal)).toBeUndefined();
  expect(await closed).toEqual([false]);
});
