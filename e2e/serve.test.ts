import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { serve, type Serving } from './app/serving.ts';
import { lifeboatAt } from './rig/lifeboat.ts';
import { start } from './rig/process.ts';
import { freePort } from './rig/sshd.ts';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'serve-'));
const lifeboat = lifeboatAt({ at: (...parts) => path.join(folder, ...parts) });
let serving: Serving;
let port: number;
let base: string;

beforeAll(async () => {
  serving = await serve(lifeboat);
  port = Number(new URL(serving.address).port);
  base = new URL(serving.address).pathname;
});

afterAll(async () => {
  await serving.stop();
  fs.rmSync(folder, { recursive: true });
});

/** Not `fetch`, which tidies paths and will not send another Host. */
async function ask(target: string, headers: http.OutgoingHttpHeaders = {}, body?: string) {
  const method = body === undefined ? 'GET' : 'POST';
  const request = http.request({ host: '127.0.0.1', port, path: target, method, headers, agent: false });
  const [response] = (await once(request.end(body), 'response')) as [http.IncomingMessage];
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

const JSON_TYPE = { 'content-type': 'application/json' };
const call = async (name: string, input: unknown) =>
  JSON.parse((await ask(`${base}calls/${name}`, JSON_TYPE, JSON.stringify(input))).body);

test('the address on standard output serves the window, under a strict policy and with no cookie', async () => {
  expect(serving.output.stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{48}\/\n$/);
  const { status, headers } = await ask(base);
  expect(status).toBe(200);
  expect(headers['content-security-policy']).toContain("default-src 'none'");
  expect(headers['content-security-policy']).not.toContain('unsafe');
  expect(headers['referrer-policy']).toBe('no-referrer');
  expect(headers['set-cookie']).toBeUndefined();
  expect((await ask(base.slice(0, -1))).headers.location).toBe(base);
  expect(await call('overview', {})).toEqual({
    ok: true,
    value: {
      mirrors: [],
      jobs: [],
      policy: null,
      practice: null,
      recoveries: {},
      reporting: null,
      outlooks: {},
      questions: [],
      keptSecrets: 0,
      alerts: { standing: [], undelivered: [] },
      watches: {},
    },
  });
});

test('nothing is answered without the token', async () => {
  expect((await ask(`${base}icon.svg`)).status).toBe(200);
  for (const prefix of [
    '/',
    '//',
    `/${'0'.repeat(48)}/`,
    `${base.slice(0, -2)}/`,
    `${base.slice(0, -1)}0/`,
  ]) {
    for (const page of ['', 'icon.svg', 'events']) expect((await ask(prefix + page)).status).toBe(401);
    expect((await ask(`${prefix}calls/overview`, JSON_TYPE, '{}')).status).toBe(401);
  }
});

test('a foreign Host or Origin is refused, token or not', async () => {
  for (const host of [`studio.example:${port}`, `127.0.0.1:${port + 1}`, '127.0.0.1']) {
    expect((await ask(base, { host })).status).toBe(403);
  }
  for (const origin of ['https://studio.example', `http://127.0.0.1:${port + 1}`, 'null']) {
    expect((await ask(`${base}calls/overview`, { ...JSON_TYPE, origin }, '{}')).status).toBe(403);
  }
  expect((await ask(base, { host: `localhost:${port}`, origin: `http://localhost:${port}` })).status).toBe(
    200,
  );
});

test('no path leads out of the window’s own files', async () => {
  for (const target of ['../node/cli.js', '%2e%2e/node/cli.js', '..%2f..%2fpackage.json']) {
    expect((await ask(base + target)).status).toBe(404);
  }
});

test('a body must be JSON of a stated and modest length', async () => {
  const target = `${base}calls/overview`;
  expect((await ask(target, { 'content-type': 'text/plain' }, '{}')).status).toBe(415);
  expect((await ask(target, JSON_TYPE, '{')).status).toBe(400);
  expect((await ask(target, { ...JSON_TYPE, 'transfer-encoding': 'chunked' }, '{}')).status).toBe(411);
  expect((await ask(target, { ...JSON_TYPE, 'content-length': 10_000_000 }, '')).status).toBe(413);
});

test.each([
  ['constructor', {}, 'usage'],
  ['overview', null, 'usage'],
  ['startSync', { name: 7 }, 'usage'],
  ['startSync', { name: 'film', force: true }, 'usage'],
  ['openMirror', { folder: '/a\0b' }, 'usage'],
  ['startSync', { name: 'film' }, 'unknown-mirror'],
])('the call %s with %j fails as %s', async (name, input, code) => {
  expect(await call(name, input)).toMatchObject({ ok: false, failure: { code } });
});

test('a taken or impossible port gets one plain line', async () => {
  const taken = await lifeboat.run('serve', '--port', String(port));
  expect(taken).toMatchObject({ code: 1, stdout: '' });
  expect(taken.stderr).toMatch(new RegExp(`^.*Port ${port} is already in use.*\n$`));
  expect((await lifeboat.run('serve', '--port', '70000')).code).toBe(2);
});

test('it takes the port that it is given, with a new token, and ends cleanly', async () => {
  const chosen = await freePort();
  const other = await serve(lifeboat, '--port', String(chosen));
  expect((await other.stop()).code).toBe(0);
  expect(new URL(other.address).port).toBe(String(chosen));
  expect(new URL(other.address).pathname).not.toBe(base);
});

test('--open survives there being no browser', async () => {
  const env = { ...lifeboat.options.env, PATH: folder };
  const server = start(process.execPath, [lifeboat.entry, 'serve', '--open'], { env });
  try {
    const [address] = await server.printed(/http:\S+(?=\s)/);
    await server.printed(/No browser/);
    expect((await fetch(address)).status).toBe(200);
  } finally {
    server.child.kill();
  }
});
