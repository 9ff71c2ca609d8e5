import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import type { Alert, AlertKind } from '#shared/api/alerts.ts';
import { openReceiver } from '../../../e2e/rig/receiver.ts';
import { register } from '../../engine/mirror/registry.ts';
import { Webhooks } from './webhooks.ts';

let home: string;
let receiver: Awaited<ReturnType<typeof openReceiver>>;
const point = (webhook?: string) => register(home, 'film', { id: '1', folder: '', source: '', webhook });
const taken = () => receiver.calls.filter(({ status }) => status === 200).map(({ body }) => body.id);

function alert(kind: AlertKind, id: string): Alert {
  return {
    id,
    kind,
    mirror: 'film',
    title: 'Title',
    message: '<b>',
    at: new Date().toISOString(),
    reminder: false,
  };
}

async function failedOnce() {
  const webhooks = new Webhooks(home);
  receiver.status = 503;
  webhooks.add(alert('held', 'first'));
  await webhooks.deliver('film', undefined, 0);
  receiver.status = 200;
  return webhooks;
}

beforeEach(async () => {
  home = fs.mkdtempSync(path.join(os.tmpdir(), 'webhooks-'));
  receiver = await openReceiver();
  point(receiver.address);
});

afterEach(() => {
  receiver.close();
  fs.rmSync(home, { recursive: true });
});

test('an undelivered alert outlives the service, waits its turn, and arrives once', async () => {
  await failedOnce();
  const restarted = new Webhooks(home);
  expect(restarted.undelivered()).toMatchObject([{ cause: 'it answered with status 503', waiting: 1 }]);
  await restarted.deliver('film', undefined, 29_000);
  expect(taken()).toEqual([]);
  await restarted.deliver('film', undefined, 30_000);
  await new Webhooks(home).deliver('film');
  expect(taken()).toEqual(['first']);
  expect(receiver.calls.at(-1)?.body).toMatchObject({ message: '<b>', text: 'Title. ‹b›' });
  expect(restarted.undelivered()).toEqual([]);
});

test('news goes at once and in order, and a reminder replaces what it repeats', async () => {
  const webhooks = await failedOnce();
  webhooks.add(alert('stale', 'second'));
  webhooks.add(alert('stale', 'third'));
  await webhooks.deliver('film', undefined, 1);
  expect(taken()).toEqual(['first', 'third']);
});

test('a corrected address is tried at once', async () => {
  const webhooks = await failedOnce();
  point(`${receiver.address}/right`);
  await webhooks.deliver('film', undefined, 1);
  expect(taken()).toEqual(['first']);
});

test('removing the address drops what waited', async () => {
  const webhooks = await failedOnce();
  point(undefined);
  await webhooks.deliver('film');
  expect(new Webhooks(home).undelivered()).toEqual([]);
});

test('an alert goes out though nothing can be written at home', async () => {
  fs.writeFileSync(path.join(home, 'alerts'), 'a file where the folder should be');
  const webhooks = new Webhooks(home);
  webhooks.add(alert('held', 'first'));
  await webhooks.deliver('film');
  expect(taken()).toEqual(['first']);
});
