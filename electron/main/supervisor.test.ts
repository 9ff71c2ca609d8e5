import { EventEmitter } from 'node:events';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import type { ServiceEvent } from '#shared/api.ts';
import { Supervisor, type ToService } from './supervisor.ts';

class Child extends EventEmitter {
  received: (ToService & { id?: number })[] = [];
  postMessage = (message: ToService) => void this.received.push(message);
  kill = () => this.emit('exit');
  answer(index: number, value: string) {
    this.emit('message', { id: this.received[index]?.id, result: { ok: true, value } });
  }
}

function supervise() {
  const children: Child[] = [];
  const events: ServiceEvent[] = [];
  const latest = () => children.at(-1) as Child;
  const fork = () => (children.push(new Child()), latest());
  const onKeepsDying = vi.fn();
  const supervisor = new Supervisor(fork, {
    onEvent: (event) => events.push(event),
    onAlert: vi.fn(),
    onKeepsDying,
  });
  return { children, events, latest, supervisor, onKeepsDying };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('answers find their calls in any order', async () => {
  const { supervisor, latest } = supervise();
  const calls = [supervisor.call('overview', {}), supervisor.call('listHosts', {})];
  latest().answer(1, 'second');
  latest().answer(0, 'first');
  expect(await Promise.all(calls)).toMatchObject([{ value: 'first' }, { value: 'second' }]);
});

test('a death fails the calls in flight, tells the window, and is followed by a new service', async () => {
  const { supervisor, latest, events } = supervise();
  const lost = supervisor.call('overview', {});
  latest().emit('exit');
  await expect(lost).rejects.toThrow('stopped');
  await expect(supervisor.call('overview', {})).rejects.toThrow('not running');
  expect(events).toEqual([{ name: 'changed' }]);

  vi.runOnlyPendingTimers();
  const next = supervisor.call('overview', {});
  latest().answer(0, 'back');
  expect(await next).toMatchObject({ value: 'back' });
});

test('a service that keeps dying is restarted ever more slowly', () => {
  const { latest } = supervise();
  const waits = [0, 1, 2].map(() => {
    const diedAt = Date.now();
    latest().emit('exit');
    vi.runOnlyPendingTimers();
    return Date.now() - diedAt;
  });
  expect(waits).toEqual([250, 500, 1000]);
});

test('a service that speaks and then dies has not recovered, and its owner is told once', () => {
  const { latest, onKeepsDying } = supervise();
  const dieAfter = (milliseconds: number) => {
    latest().emit('message', { event: { name: 'changed' } });
    vi.advanceTimersByTime(milliseconds);
    const diedAt = Date.now();
    latest().emit('exit');
    vi.runOnlyPendingTimers();
    return Date.now() - diedAt;
  };
  expect(Array.from({ length: 9 }, () => dieAfter(1000)).slice(-3)).toEqual([16_000, 30_000, 30_000]);
  expect(onKeepsDying).toHaveBeenCalledOnce();
  expect(dieAfter(60_000)).toBe(250);
});

test('a restarted service hears of the battery, even if that changed while it was down', () => {
  const { supervisor, latest } = supervise();
  supervisor.setPower({ onBattery: false });
  latest().emit('exit');
  supervisor.setPower({ onBattery: true });
  vi.runOnlyPendingTimers();
  expect(latest().received).toEqual([{ power: { onBattery: true } }]);
});

test('a fatal error in the service is no error in its supervisor', () => {
  const logged = vi.spyOn(console, 'error').mockImplementationOnce(() => undefined);
  supervise().latest().emit('error', 'FatalError', 'the heap', '{}');
  expect(logged).toHaveBeenCalledWith('The service failed: FatalError in the heap');
});

test.each(['before', 'after'])('resumed %s the stopped service has ended, there is one new one', (when) => {
  const { supervisor, children, latest } = supervise();
  latest().kill = () => true;
  supervisor.stop();
  if (when === 'before') supervisor.resume();
  latest().emit('exit');
  supervisor.resume();
  vi.runAllTimers();
  expect(children).toHaveLength(2);
});

test('a service that was stopped stays stopped', () => {
  const { supervisor, children } = supervise();
  supervisor.stop();
  vi.runAllTimers();
  expect(children).toHaveLength(1);
});
