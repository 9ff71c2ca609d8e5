import { expect, test } from 'vitest';
import type { MirrorStatus } from '#shared/status.ts';
import { damageStage, isRehearsing, wipeStage } from './drills.ts';

const at = (hour: number) => new Date(Date.UTC(2030, 0, 1, hour)).toISOString();
const calm = { wipedAt: null, offline: false, damage: null };
const mirror = (fields: object = {}) => ({ verdict: 'fresh', hold: null, ...fields }) as MirrorStatus;

test('a wipe that was accepted can still be undone', () => {
  const syncedAt = (hour: number) => mirror({ lastSync: { at: at(hour), outcome: 'synced' } });
  expect(wipeStage({ ...calm, wipedAt: at(2) }, syncedAt(1)).does).toBe('sync');
  expect(wipeStage({ ...calm, wipedAt: at(2) }, syncedAt(3)).does).toBe('put-back');
});

test('only a verify after the damage ends its drill', () => {
  const damaged = { ...calm, damage: { at: at(2), path: 'a.anim' } };
  const verifiedAt = (hour: number, problemCount: number) =>
    mirror({ lastVerify: { at: at(hour), problemCount } });
  expect(damageStage(damaged, verifiedAt(1, 0)).does).toBe('verify');
  expect(damageStage(damaged, verifiedAt(3, 1)).does).toBe('repair');
  expect(isRehearsing(damaged, verifiedAt(3, 0))).toBe(false);
});
