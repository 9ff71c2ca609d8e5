import { afterEach, beforeEach, expect, test } from 'vitest';
import { openReceiver, TOKEN } from '../../../e2e/rig/receiver.ts';
import { callAddress, isRetryDue } from './call.ts';

let receiver: Awaited<ReturnType<typeof openReceiver>>;
beforeEach(async () => void (receiver = await openReceiver()));
afterEach(() => receiver.close());

test('a body is posted as JSON, with the name and password in the address', async () => {
  expect(await callAddress(receiver.address.replace('//', '//me:word@'), { body: { film: 'é' } })).toBeNull();
  const headers = { 'content-type': 'application/json', authorization: `Basic ${btoa('me:word')}` };
  expect(receiver.calls).toMatchObject([{ method: 'POST', url: `/${TOKEN}`, headers, body: { film: 'é' } }]);
});

test('a redirect is a failure, and is not followed', async () => {
  receiver.status = 302;
  expect(await callAddress(receiver.address)).toContain('redirect');
  expect(receiver.calls).toHaveLength(1);
});

test('a server that never answers is given up', async () => {
  receiver.status = null;
  expect(await callAddress(receiver.address, { patienceMs: 1000 })).toBe('it did not answer within 1 second');
});

test('no cause repeats the address', async () => {
  expect(await callAddress(receiver.address.replace('http', 'https'))).toMatch(/^the call failed \(\w+\)$/);
  receiver.close();
  expect(await callAddress(receiver.address)).toBe('the connection was refused');
  expect(await callAddress(TOKEN)).toBe('it is not a web address');
});

test('retries slow down to one each half hour, and survive a clock set back', () => {
  const due = (attempts: number, seconds: number) => isRetryDue({ at: 0, attempts }, seconds * 1000);
  expect([due(1, 29), due(3, 119), due(50, 1799)]).toEqual([false, false, false]);
  expect([due(1, 30), due(3, 120), due(50, 1800), due(50, -5)]).toEqual([true, true, true, true]);
});
