import { expect, test } from 'vitest';
import type { MirrorStatus } from '#shared/status.ts';
import { badRestoreStage, damageStage, isRehearsing, wipeStage } from './drills.ts';

const at = (hour: number) => new Date(Date.UTC(2030, 0, 1, hour)).toISOString();
const calm = { wipedAt: null, badRestore: null, offline: false, damage: null };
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

test('the hold that a bad restore causes is not taken for a wipe, and a good sync ends its drill', () => {
  const restored = { ...calm, badRestore: { at: at(2), worked: true } };
  const held = mirror({ hold: {}, mirroredAt: at(1), lastSync: { at: at(3) } });
  expect(badRestoreStage(restored, held).does).toBe('recover');
  expect(wipeStage(restored, held).begun).toBe(false);
  expect(isRehearsing(restored, mirror({ mirroredAt: at(4) }))).toBe(false);
});
