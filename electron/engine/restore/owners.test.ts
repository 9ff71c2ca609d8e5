import { expect, test } from 'vitest';
import { Owners } from './owners.ts';

const recorded = { users: { 1000: 'ada', 1001: 'bo', 1002: 'cy' }, groups: { 50: 'crew' } };
const there = { users: { 1001: 'ada' }, groups: { 60: 'crew' } };
const owners = new Owners(recorded, there, { uid: 7, gid: 8 });
const program = (uid: number) => ({ kind: 'file', uid, gid: 50, mode: 0o4755 }) as never;

test('an owner whose number has changed is found by name', () => {
  expect(owners.of(program(1000))).toMatchObject({ uid: 1001, gid: 60, mode: 0o4755 });
});

test("a number that is now someone else's is never used, and the set-id bit goes with it", () => {
  expect(owners.of(program(1001))).toMatchObject({ uid: 7, gid: 60, mode: 0o755 });
  expect(owners.isOrphan(program(1001))).toBe(true);
});

test('a number that nobody has is kept, for when the account is made again', () => {
  expect(owners.of(program(1002))).toMatchObject({ uid: 1002 });
  expect(owners.isOrphan(program(1002))).toBe(false);
});

test.each([
  ['the target', recorded, { users: { 1001: '1001' }, groups: { 50: '50' } }],
  ['the source', { users: { 1001: '1001' }, groups: { 50: '50' } }, recorded],
])('numbers are kept where %s, as in a chroot, lists them in place of names', (_, before, now) => {
  const unnamed = new Owners(before, now, { uid: 7, gid: 8 });
  expect(unnamed.of(program(1001))).toMatchObject({ uid: 1001, gid: 50, mode: 0o4755 });
});
