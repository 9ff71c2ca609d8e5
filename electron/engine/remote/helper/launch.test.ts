import { Duplex } from 'node:stream';
import { afterEach, expect, test, vi } from 'vitest';
import { launch } from './launch.ts';

afterEach(() => vi.useRealTimers());

const shell = (read: (this: Duplex) => void) =>
  new Duplex({ read, write: (_data, _encoding, done) => done() });

test('a login shell that never starts the helper is given up on', async () => {
  vi.useFakeTimers();
  const launched = launch(shell(() => undefined));
  await vi.advanceTimersByTimeAsync(60_000);
  expect(await launched).toBeUndefined();
});

test('an endless greeting is given up on', async () => {
  const chatter = shell(function () {
    this.push('Welcome! '.repeat(5000));
  });
  expect(await launch(chatter)).toBeUndefined();
});
