// A server that answers a write with nonsense, or will not write at all.
import { expect, test } from 'vitest';
import { ByteWriter } from '../../electron/engine/bytes.ts';
import { DATA, END, FAILURE, frame, serveHelper } from '../remote/mock-helper.ts';
import { flood, startMockServer } from '../remote/mock-server.ts';
import { useSite } from '../rig/mirror.ts';
import { dice } from '../rig/trees.ts';
import { applyOn, writing } from './helper-rig.ts';

const { site } = useSite();
const NO_TIME = frame(END, Buffer.alloc(4));
const outcome = (number: number, code = 0, words = '') =>
  frame(DATA, new ByteWriter().u32(number).u8(code).u8(words.length).text(words, 'latin1').view());
const answering = (...frames: Buffer[]) => ({ write: () => Buffer.concat([...frames, NO_TIME]) });

async function writeTo(answers, content: Buffer | string = 'text') {
  const usual = { open: () => frame(END, Buffer.of(1)), drafts: () => frame(END, Buffer.of(0)) };
  const sshConfig = await startMockServer(site(), (stream) =>
    serveHelper(stream, [], [], { ...usual, ...answers }),
  );
  return applyOn(site(), '/film', () => [writing('file', content)], { sshConfig });
}

test.each([
  ['a change that was not asked for', answering(outcome(2))],
  ['a change that was not asked for', answering(outcome(1), outcome(1))],
  [
    'a change that was not asked for',
    { write: (stream) => flood(stream, () => Buffer.concat(Array(2000).fill(outcome(1)))) },
  ],
  ['no outcome', answering()],
  [
    'a version that is not a number',
    answering(frame(FAILURE, Buffer.from('{"cause":"version","detail":""}'))),
  ],
  ['an outcome that means nothing', answering(outcome(1, 9))],
  ['data that ends too soon', answering(frame(DATA, Buffer.of(1, 0)))],
  ['an answer out of turn', { write: () => frame(END, Buffer.alloc(4, 255)) }],
])('it is refused for sending %s', async (words, answers) => {
  await expect(writeTo(answers)).rejects.toMatchObject({
    code: 'protocol',
    message: expect.stringContaining(words),
  });
});

test('it is not believed to have written a file that it has not had', async () => {
  const run = writeTo(answering(outcome(1)), dice(1).bytes(4 << 20));
  await expect(run).rejects.toThrow('before it had all of it');
});

test('a file that it always gets wrong is given up on', async () => {
  let tries = 0;
  const { outcomes } = await writeTo({ write: () => Buffer.concat([outcome(++tries, 3), NO_TIME]) });
  expect({ tries, outcomes }).toMatchObject({ tries: 3, outcomes: { file: { cause: 'refused' } } });
});

test('its words cannot steer a terminal', async () => {
  const { outcomes } = await writeTo(answering(outcome(1, 2, 'no\x1b[2J')));
  expect(outcomes.file.detail).toMatch(/^no[ -~]+$/);
  const failure = frame(FAILURE, Buffer.from(JSON.stringify({ cause: 'unwritable', detail: 'no\x1b[2J' })));
  await expect(writeTo({ write: () => failure })).rejects.toThrow(/^[ -~]+\(no[ -~]+$/);
});

test('a forced command that runs only helper.py is named as the reason', async () => {
  await expect(writeTo({ open: () => frame(END) })).rejects.toMatchObject({
    code: 'folder-unusable',
    message: expect.stringContaining('read-only helper'),
  });
});
