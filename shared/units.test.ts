import { expect, test } from 'vitest';
import { parseBytes, parseDuration, parseShare } from './units.ts';

test('durations are read in any unit, short or spelled out', () => {
  const typed = ['90s', '30m', '1.5H', ' 2 days ', '1w'];
  expect(typed.map(parseDuration)).toEqual([90, 1800, 5400, 172_800, 604_800]);
});

test('sizes count in 1024s, unless they are written as Lifeboat prints them', () => {
  const typed = ['500', '500B', '500K', '2GiB', '2 GB', '1.5m'];
  expect(typed.map(parseBytes)).toEqual([500, 500, 512_000, 2 ** 31, 2e9, 1.5 * 2 ** 20]);
});

test('a share is a percentage', () => {
  expect(['10%', '2.5 %'].map(parseShare)).toEqual([0.1, 0.025]);
});

test('what could mean two things, or nothing, is refused', () => {
  for (const text of ['', '48', '1M', '1 month', '-1h', '1,5h'])
    expect(parseDuration(text), text).toBeUndefined();
  for (const text of ['', 'G', '1,5G', '-1K', '5iB', '1e3']) expect(parseBytes(text), text).toBeUndefined();
  for (const text of ['10', '0.1', '2,5%']) expect(parseShare(text), text).toBeUndefined();
});
