// Heartbeats, and alerts from a service that no window is looking at.
import { fork } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { retryHeartbeat, undeliveredHeartbeat } from '../electron/engine/notify/heartbeat.ts';
import { serve } from './app/serving.ts';
import { type TestMirror, useSite } from './rig/mirror.ts';
import { run } from './rig/process.ts';
import { openReceiver, TOKEN } from './rig/receiver.ts';
import { write } from './rig/trees.ts';

const { addMirror } = useSite();
const SOON = { timeout: 90_000 };
let receiver: Awaited<ReturnType<typeof openReceiver>>;
let mirror: TestMirror;

beforeEach(async () => {
  receiver = await openReceiver();
  mirror = await addMirror();
  for (let index = 0; index < 200; index++) write(mirror.tree, `shots/${index}.txt`, `shot ${index}`);
  await mirror.sync();
});

afterEach(async () => {
  receiver.close();
  const { stdout } = await run('grep', ['-rl', TOKEN, mirror.folder, mirror.home]);
  expect(stdout.trim()).toBe(path.join(mirror.home, 'mirrors/film.json'));
});

const wipe = () => fs.rmSync(path.join(mirror.tree, 'shots'), { recursive: true });

async function startService() {
  const serving = await serve(mirror.cli);
  onTestFinished(async () => void (await serving.stop('SIGKILL')));
  return serving;
}

test('a heartbeat follows a whole sync on the command line, and no other kind', async () => {
  await mirror.cli.must('set', 'film', `heartbeat=${receiver.address}`);
  await mirror.cli.must('sync', 'film');
  expect(receiver.calls).toMatchObject([{ method: 'GET', url: `/${TOKEN}` }]);

  write(mirror.tree, 'private.txt', 'unreadable');
  fs.chmodSync(path.join(mirror.tree, 'private.txt'), 0);
  expect((await mirror.sync()).outcome).toBe('incomplete');
  fs.renameSync(mirror.tree, mirror.at('away'));
  await expect(mirror.sync()).rejects.toMatchObject({ code: 'source-missing' });
  fs.renameSync(mirror.at('away'), mirror.tree);
  wipe();
  expect((await mirror.sync()).outcome).toBe('held');
  expect(receiver.calls).toHaveLength(1);
});

test('a missed heartbeat fails no sync, and is sent late only while it is true', async () => {
  await mirror.configure((configuration) => void (configuration.heartbeat = receiver.address));
  const retryAfter = (minutes: number) =>
    retryHeartbeat(mirror.status(), { home: mirror.home }, Date.now() + minutes * 60_000);
  const fault = () => undeliveredHeartbeat(mirror.home, mirror.status());

  receiver.status = 500;
  const { stdout, stderr } = await mirror.cli.must('sync', 'film');
  expect(stdout).toContain('The heartbeat did not get through: it answered with status 500.');
  expect(stdout + stderr).not.toContain(TOKEN);
  expect(fault()).toMatchObject({ waiting: 1 });
  receiver.status = 200;
  await retryAfter(61);
  expect(receiver.calls).toHaveLength(1);
  await retryAfter(1);
  expect(receiver.calls).toHaveLength(2);
  expect(fault()).toBeUndefined();

  receiver.status = 500;
  await mirror.sync();
  wipe();
  await mirror.sync();
  await retryAfter(1);
  expect(receiver.calls).toHaveLength(3);
  expect(fault()).toMatchObject({ waiting: 0 });
});

test('a hold is printed and posted once, across a restart, and staleness is told beside it', async () => {
  await mirror.configure((configuration) => {
    Object.assign(configuration, { webhook: receiver.address, everySeconds: null });
  });
  wipe();
  await mirror.sync();
  const first = await startService();
  await first.printed(/film is held for safety\. .*Your copy is untouched/);
  await expect.poll(() => receiver.calls.length, SOON).toBe(1);
  expect(receiver.calls[0]?.body).toMatchObject({ kind: 'held', mirror: 'film', reminder: false });
  await expect.poll(() => fs.existsSync(path.join(mirror.home, 'alerts/webhooks.json')), SOON).toBe(false);
  await first.stop();

  await mirror.configure((configuration) => void (configuration.staleAfterSeconds = 1));
  const second = await startService();
  await expect.poll(() => receiver.calls.map(({ body }) => body.kind), SOON).toEqual(['held', 'stale']);
  const { stderr } = await second.stop();
  expect(stderr).toMatch(/^\S+ film is out of date\. [^\n]*\n$/);
  expect(stderr).not.toContain(TOKEN);
});

test('a copy that went stale while the service was off is caught up in silence', async () => {
  await mirror.configure((configuration) => void (configuration.heartbeat = receiver.address));
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - 3 * 86_400_000, shouldAdvanceTime: true });
  await mirror.sync().finally(() => vi.useRealTimers());
  expect(mirror.status().verdict).toBe('stale');
  const serving = await startService();
  await expect.poll(() => receiver.calls.length, SOON).toBe(2);
  expect(mirror.status().verdict).toBe('fresh');
  expect((await serving.stop()).stderr).toBe('');
});

test('a hand edit and a mass deletion are told with no sync', async () => {
  await mirror.configure((configuration) => {
    Object.assign(configuration, { webhook: receiver.address, liveWatch: true, everySeconds: null });
  });
  const { address } = await startService();
  const kinds = () => receiver.calls.map(({ body }) => body.kind);
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{}' };
  const watch = async () =>
    (await (await fetch(`${address}calls/overview`, request)).json()).value.watches.film;
  await expect.poll(async () => (await watch())?.live?.state, SOON).toBe('notified');
  // Nothing says when the watch on current/ is ready, so the edit is repeated until it is seen.
  const edit = () => (write(mirror.current, 'note.txt', String(Date.now())), kinds());
  await expect.poll(edit, { ...SOON, interval: 2000 }).toEqual(['local-edit']);
  wipe();
  await expect.poll(kinds, SOON).toContain('mass-deletion');
});

test('the desktop app’s service process, run by Node, takes word of power and sends alerts up', async () => {
  await mirror.configure((configuration) => {
    Object.assign(configuration, { webhook: receiver.address, everySeconds: null });
  });
  wipe();
  await mirror.sync();
  // Node's channel stands in for Electron's `parentPort`.
  const port = `process.parentPort = {
    postMessage: (message) => process.send(message),
    on: (name, listener) => process.on(name, (data) => listener({ data })),
  }`;
  const child = fork(path.join(path.dirname(mirror.cli.entry), 'service.js'), {
    ...mirror.cli.options,
    execArgv: ['--import', `data:text/javascript,${encodeURIComponent(port)}`],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const messages: unknown[] = [];
  child.on('message', (message) => messages.push(message));
  await expect
    .poll(() => messages, SOON)
    .toContainEqual({ alert: expect.objectContaining({ kind: 'held' }) });
  for (const message of [{ power: { onBattery: true } }, { woke: true }]) child.send(message);
  child.send({ id: 7, name: 'overview', input: {} });
  await expect
    .poll(() => messages, SOON)
    .toContainEqual({ id: 7, result: expect.objectContaining({ ok: true }) });
});
