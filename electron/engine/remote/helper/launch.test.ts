import { spawnSync } from 'node:child_process';
import { Duplex } from 'node:stream';
import { afterEach, expect, test, vi } from 'vitest';
import { ByteWriter } from '../../bytes.ts';
import { HELPER, launch } from './launch.ts';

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

test.each([
  [
    'an expression that is not one',
    '{"excludes":[{"expression":"("}],"since":"","maxPathBytes":1,"maxNameBytes":1,"maxDepth":1}',
  ],
  ['endless nesting', '['.repeat(200_000)],
  ['a long text that is not UTF-8', '\xff'.repeat(5000)],
])('the helper answers %s with a short failure, and no traceback', (_, options) => {
  const input = new ByteWriter();
  for (const [operation, body] of [
    JSON.stringify({ version: 1, root: import.meta.dirname }),
    options,
  ].entries())
    input.u8(operation).u8(0).u32(body.length).text(body, 'latin1');
  const { stdout, stderr } = spawnSync('python3', ['-c', HELPER], {
    input: input.view(),
    encoding: 'latin1',
  });
  expect(stderr).toBe('');
  expect(stdout).toMatch(/\{"cause": "fault", "detail": ".{1,400}"\}$/);
});
