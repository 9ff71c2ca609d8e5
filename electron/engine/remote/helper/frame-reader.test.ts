import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { effortFor, Gauge } from './effort.ts';
import { FrameReader } from './frame-reader.ts';
import source from './helper.py?raw';
import { Inbox } from './inbox.ts';

const text = Buffer.from(
  Array.from({ length: 12_000 }, (_, n) => createHash('md5').update(`${n}`).digest('hex')).join(' '),
);
const noise = createHash('shake128', { outputLength: 300_000 }).digest();

/** What the real helper writes for one data frame. */
function framed(data: Buffer, effort: number) {
  const program = `${source.replace("'__main__'", "''")}\nOutput().frame(DATA, sys.stdin.buffer.read(), ${effort})`;
  return execFileSync('python3', ['-c', program], { input: data });
}

async function read(bytes: Buffer) {
  const early: Buffer[] = [];
  const reader = new FrameReader(new Inbox(Readable.from([bytes])), async () => new Error('cut'));
  const ending = await reader.next({ data: (part) => void early.push(part) }).catch((error) => error);
  return { early: Buffer.concat(early), ending };
}

describe.each([0, 1, 2, 3, 4])('at effort %i', (effort) => {
  test.each([
    ['text', text],
    ['mostly noise', Buffer.concat([text.subarray(0, 40_000), noise])],
    ['a scrap of noise', noise.subarray(0, 2000)],
  ])('%s arrives whole', async (_, data) => {
    const { early, ending } = await read(framed(data, effort));
    expect(Buffer.concat([early, ending.data]).equals(data)).toBe(true);
  });

  test('a cut frame gives up what had crossed', async () => {
    const whole = framed(text, effort);
    const { early, ending } = await read(whole.subarray(0, Math.floor(whole.length * 0.9)));
    expect(ending.message).toBe('cut');
    expect(early.length).toBeGreaterThan(text.length * 0.55);
    expect(early.equals(text.subarray(0, early.length))).toBe(true);
  });
});

test('pieces cannot outgrow their frame, be empty, or end in another', async () => {
  const whole = framed(text, 3);
  const piece = whole.subarray(0, 9 + whole.readUInt32LE(5));
  const empty = Buffer.concat([piece.subarray(0, 5), Buffer.alloc(4)]);
  expect((await read(Buffer.concat(Array(20).fill(piece)))).ending.message).toMatch(/oversized frame/);
  expect((await read(Buffer.concat([piece, empty]))).ending.message).toMatch(/out of turn/);
  expect((await read(Buffer.concat([piece, framed(text, 0)]))).ending.message).toMatch(/out of turn/);
});

test('a thinner line gets harder compression, and off a LAN a small job always gets it', () => {
  const far = (rate) => ({ rate, roundTripMs: 80 });
  const near = (rate) => ({ rate, roundTripMs: 1 });
  const [tiny, small, large] = [100 << 10, 2 << 20, 64 << 20];
  expect([16e3, 1e6, 5e6, 12e6, 100e6].map((rate) => effortFor(large, far(rate)))).toEqual([4, 3, 2, 1, 0]);
  expect([tiny, small].map((bytes) => effortFor(bytes, far(100e6)))).toEqual([4, 3]);
  expect([tiny, small].map((bytes) => effortFor(bytes, near(100e6)))).toEqual([4, 0]);
  expect([1 << 20, small, large].map((bytes) => effortFor(bytes, far(undefined)))).toEqual([4, 3, 3]);
  expect([1 << 20, small, large].map((bytes) => effortFor(bytes, near(undefined)))).toEqual([4, 3, 1]);
  expect(effortFor(large, near(16e3))).toBe(4);
});

test('short answers show a thin line, and a long round trip does not pass for one', () => {
  const after = (roundTripMs, rate) => {
    const gauge = new Gauge();
    gauge.noteAnswer(20, roundTripMs);
    gauge.noteAnswer(15_000, roundTripMs + 15_000_000 / rate);
    return effortFor(3 << 20, gauge);
  };
  expect([after(60, 16e3), after(600, 2e6)]).toEqual([4, 3]);
});

test('the gauge says nothing of a scrap or of a delayed tail, and follows a line that changes', () => {
  const gauge = new Gauge();
  gauge.note(100, 1);
  gauge.note(30_000, 40, true);
  expect(gauge.rate).toBeUndefined();
  for (let n = 0; n < 1000; n++) gauge.note(32_000, 1);
  expect(gauge.rate).toBeCloseTo(32e6, -5);
  for (let n = 0; n < 1000; n++) gauge.note(32_000, 32);
  expect(gauge.rate).toBeCloseTo(1e6, -4);
});
