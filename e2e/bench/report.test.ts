import { expect, test } from 'vitest';
import { chart } from './chart.ts';
import { readOptions } from './options.ts';
import { type Measurement, median, type Sample, withSample } from './results.ts';
import { tables } from './tables.ts';
import { judge, shareOfTarget } from './targets.ts';

const measured = (subject: string, runner: string, ...samples: Partial<Sample>[]): Measurement => ({
  ...{ part: 'any', subject, runner, scale: 1, seed: '1', run: 'today', machine: 'any' },
  samples: samples.map((sample) => ({ seconds: 1, bytes: 1, ...sample })),
});

const IDLE = [
  measured('dsl/idle', 'lifeboat', ...[9, 2, 1].map((seconds) => ({ seconds, bytes: 7500 }))),
  measured('dsl/idle', 'rsync', { bytes: 3e6, seconds: 2.5 }),
  { ...measured('dsl/idle', 'unison', { bytes: 10_000, seconds: 4 }), run: 'yesterday' },
];

test('the median is the middle value, or half way between two', () => {
  expect([[7], [10, 9, 100], [10, 1, 2, 4]].map(median)).toEqual([7, 10, 3]);
});

test('bytes and time each have their own best peer, and a figure on the target meets it', () => {
  expect(judge(IDLE).map((row) => [row.table, row.rivals[0].name, row.ratio, row.met])).toEqual([
    ['bytes', 'unison', 0.75, true],
    ['time', 'rsync', 0.8, false],
  ]);
});

test('with no peer a target is neither met nor missed, and with no Lifeboat there is no row', () => {
  expect(judge(IDLE.slice(0, 1)).map((row) => row.met)).toEqual([undefined, undefined]);
  expect(judge(IDLE.slice(1))).toEqual([]);
});

test('fixed targets are judged in their own units', () => {
  const rows = judge([
    measured('sftp/small', 'lifeboat', { seconds: 40, files: 10_000 }),
    measured('sftp/large', 'lifeboat', { rate: 750_000 }),
    measured('tenth/idle', 'lifeboat', { seconds: 2, clientPeak: 900e6, helperPeak: 900e6 }),
    measured('million/first-copy', 'lifeboat', { clientPeak: 500e6, helperPeak: 30e6 }),
    measured('million/idle', 'lifeboat', { seconds: 30, clientPeak: 100e6, helperPeak: 75e6 }),
    measured('seed', 'lifeboat', { bytes: 250_000 }),
    measured('limit', 'lifeboat', { rate: 384_000 }),
    measured('resume/large/whole', 'lifeboat', { bytes: 1000 }),
    measured('resume/large/cut', 'lifeboat', { bytes: 1020 }),
  ]).filter((row) => row.met !== undefined);
  const rounded = (value: number) => Number(value.toFixed(3));
  expect(rows.map((row) => [rounded(row.figure), rounded(shareOfTarget(row)), row.met])).toEqual([
    [4, 0.8, true],
    [0.75, 1.2, false],
    [30, 1.25, false],
    [500, 1.25, false],
    [75, 0.5, true],
    [250_000, 0.25, true],
    [0.25, 2.5, false],
    [0.02, 0.4, true],
  ]);
});

test("a sample joins its own run's, replaces an earlier run's, and leaves other scales alone", () => {
  const earlier = measured('verify', 'lifeboat', { seconds: 9 });
  let results = [{ ...earlier, scale: 0.5 }, earlier];
  for (const seconds of [1, 2])
    results = withSample(results, { ...earlier, run: 'now' }, { seconds, bytes: 0 });
  expect(results.map(({ samples }) => samples.map(({ seconds }) => seconds))).toEqual([[9], [1, 2]]);
});

test('the tables show every peer, and mark a figure from another run', () => {
  const lines = tables(judge(IDLE), { markdown: true }).replace(/ +/g, ' ').split('\n');
  expect(lines).toContain('| idle on dsl | 2.00 s | 2.50 s | – | 4.00 s† | rsync | 0.8 × | 0.7 × | missed |');
  expect(lines.at(-1)).toBe('† From an earlier run.');
});

test('the chart shows a miss as well as a win', () => {
  const svg = chart(judge(IDLE), '');
  expect([...svg.matchAll(/<rect x=.* class="(\w+)"/g)].map(([, style]) => style)).toEqual(['met', 'missed']);
  expect(svg).toContain('meets 1 of 2 targets');
});

test.each(['--parts=flim', '--peers=scp', '--skip=idle:lifeboat', '--scale=big', '--repeats=1.5'])(
  '%s is refused by name',
  (flag) => expect(() => readOptions([flag])).toThrow(flag.split('=')[0]),
);
