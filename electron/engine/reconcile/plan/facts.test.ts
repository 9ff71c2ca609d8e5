import { expect, test } from 'vitest';
import { EMPTY_HASH } from '../../hash.ts';
import type { LocatedFile } from '../../tree/entry.ts';
import { fromText } from '../../tree/names.ts';
import { Patterns } from '../../tree/patterns.ts';
import { factFinder } from './facts.ts';
import { judge } from './rules.ts';

const path = fromText('scene');
const TAKEN_MS = 100_500;

function file(hash: string | undefined, milliseconds: number, size = 9): LocatedFile {
  const attributes = { name: path, mode: 0o644, uid: 0, gid: 0, linkGroup: 0, stamp: 0 };
  return {
    path,
    place: path,
    entry: { kind: 'file', ...attributes, hash, size, mtime: BigInt(milliseconds) * 1_000_000n },
  };
}
const empty = (milliseconds: number) => file(EMPTY_HASH, milliseconds, 0);

function ruleOf(
  mirror: LocatedFile,
  server: LocatedFile,
  { base, sftp = false, partial = false }: { base?: LocatedFile; sftp?: boolean; partial?: boolean } = {},
) {
  const factsOf = factFinder({
    snapshot: { takenAt: new Date(TAKEN_MS).toISOString(), partial, unread: [] },
    unmirrored: new Patterns([]),
    scratch: new Patterns([]),
    hasWholeSeconds: sftp,
    isBlank: (entry) => entry?.kind === 'file' && entry.size === 0,
  });
  const copy = { isBlank: false, start: undefined, edge: undefined };
  const rest = { obstacle: undefined, related: undefined, past: [], isUnread: false };
  return judge(factsOf({ path, mirror, server, base: base ?? 'unknown', copy, ...rest }));
}

test('with no base, the instant of the snapshot divides damage from work', () => {
  expect(ruleOf(file('m', 0), empty(TAKEN_MS))).toBe('emptied');
  expect(ruleOf(file('m', 0), empty(TAKEN_MS + 1))).toBe('emptied-later');
});

test('a whole second that may lie on either side of a limit goes to review', () => {
  expect(ruleOf(file('m', 0), empty(100_000), { sftp: true })).toBe('emptied-later');
  expect(ruleOf(file('m', 0), empty(99_000), { sftp: true })).toBe('emptied');
  const base = file('old', 50_000);
  expect(ruleOf(file('m', 50_200), base, { base })).toBe('stale');
  expect(ruleOf(file('m', 50_200), base, { base, sftp: true })).toBe('newer-in-base');
});

test("a partial snapshot vouches for nothing after the file's own date", () => {
  expect(ruleOf(file('m', 10_000), empty(10_000), { partial: true })).toBe('emptied');
  expect(ruleOf(file('m', 10_000), empty(20_000), { partial: true })).toBe('emptied-later');
});

test('a base without hashes only suggests', () => {
  const [mirror, later] = [file('m', 50_000), file('s', 200_000)];
  expect(ruleOf(mirror, later, { base: file(undefined, 50_000) })).toBe('probably-edited');
  expect(ruleOf(mirror, file('s', 10_000), { base: file(undefined, 10_000) })).toBe('probably-stale');
  expect(ruleOf(mirror, later, { base: file(undefined, 10_000) })).toBe('conflict');
});
