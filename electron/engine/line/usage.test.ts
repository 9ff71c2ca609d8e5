import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { rulesSchema } from '../mirror/line-rules.ts';
import { DAY_MS } from '../time.ts';
import { Usage } from './usage.ts';

const from = (budgetDay: number) => rulesSchema.parse({ budgetDay });
const noon = (day: string) => Date.parse(`${day}T12:00`);

function open() {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'usage-'));
  onTestFinished(() => fs.rmSync(home, { recursive: true }));
  return { home, usage: new Usage(home, 'id'), file: (day: string) => path.join(home, 'usage', 'id', day) };
}

test('a month is the sum of its days, whoever added them, and follows a new reset day', () => {
  const { home, usage } = open();
  usage.add(1, noon('2026-02-28'));
  usage.add(20, noon('2026-03-01'));
  new Usage(home, 'id').add(300, noon('2026-03-10'));
  new Usage(home, 'other').add(4000, noon('2026-03-10'));
  usage.add(50_000, noon('2026-04-01'));
  expect([1, 10, 28].map((day) => usage.inMonth(from(day), noon('2026-03-10')))).toEqual([320, 50_300, 321]);
});

test('what a power cut leaves at the end of a file spoils no other count', () => {
  const { usage, file } = open();
  usage.add(1000, noon('2026-03-01'));
  fs.appendFileSync(file('2026-03-01'), '\n7\0\0\0');
  usage.add(200, noon('2026-03-01'));
  expect(usage.inMonth(from(1), noon('2026-03-01'))).toBe(1207);
});

test('past days shrink to their sums, and in the end go', () => {
  const { usage, file } = open();
  const day = noon('2026-03-01');
  for (let count = 0; count < 1000; count++) usage.add(1000, day);
  fs.utimesSync(file('2026-03-01'), day / 1000, day / 1000);
  usage.add(1, day + DAY_MS);
  expect(fs.readFileSync(file('2026-03-01'), 'utf8')).toBe('1000000');
  usage.add(1, day + 71 * DAY_MS);
  expect(fs.readdirSync(file(''))).toEqual(['2026-03-02', '2026-05-11']);
});

test('a home that cannot be written says so, and throws nothing', () => {
  const { home, usage } = open();
  fs.writeFileSync(path.join(home, 'usage'), '');
  expect(usage.add(1, Date.now())).toBe(false);
  expect(usage.inMonth(from(1), Date.now())).toBe(0);
});
