import { expect, test } from 'vitest';
import { alertRoute } from '#shared/api/alerts.ts';
import type { ErrorCode } from '#shared/errors.ts';
import type { MirrorStatus } from '#shared/status.ts';
import type { WatchState } from '#shared/unattended.ts';
import { mirrorRoute } from '../../../renderer/navigation/routes.ts';
import { decide } from './decide.ts';
import { type Memory, memorySchema } from './memory.ts';

const START = Date.UTC(2030, 0, 1);
const time = (hours: number) => START + hours * 3_600_000;
const iso = (hours: number) => new Date(time(hours)).toISOString();

const FRESH = {
  name: 'film',
  verdict: 'fresh',
  reason: 'The reason.',
  mirroredAt: iso(0),
  ageSeconds: 0,
  staleAfterSeconds: 48 * 3600,
  lastSync: { at: iso(0), outcome: 'synced', wireBytes: 0 },
  hold: null,
  notices: [],
  drill: { failing: false },
} as MirrorStatus;
const held = (since = 0) =>
  ({
    verdict: 'held',
    hold: { since: iso(since), findings: [{ message: 'Much is gone.' }] },
  }) as MirrorStatus;
const failed = (code: ErrorCode) =>
  ({ lastSync: { outcome: 'failed', error: { code, message: 'It failed.' } } }) as MirrorStatus;
const NEVER = { verdict: 'never-synced', mirroredAt: null, ageSeconds: null, lastSync: null } as const;
const UNPLUGGED = { ...NEVER, verdict: 'unavailable', staleAfterSeconds: 0 } as const;
const OLD = { verdict: 'stale', ageSeconds: 49 * 3600 } as const;

/** Each look starts from the memory as a file would hold it, so every test also spans restarts. */
function watcher() {
  let memory: Memory = [];
  return (
    hours: number,
    fields: Partial<MirrorStatus> = {},
    catchingUp = false,
    watch?: Partial<WatchState>,
  ) => {
    const sight = {
      mirrors: [{ ...FRESH, ...fields }],
      watches: { film: { live: null, alarm: null, localEdits: null, ...watch } },
      catchingUp: catchingUp ? ['film'] : [],
    };
    const decided = decide(memory, sight, time(hours));
    memory = memorySchema.parse(JSON.parse(JSON.stringify(decided.memory)));
    return decided.alerts.map(({ kind, reminder }) => (reminder ? `${kind} again` : kind));
  };
}

test('success, a passing failure and an unread file say nothing', () => {
  const look = watcher();
  expect(
    [look(0), look(1, failed('unreachable')), look(2, { verdict: 'incomplete' }), look(500)].flat(),
  ).toEqual([]);
});

test.each([
  ['held', held()],
  ['damaged', { verdict: 'damaged' } as const],
  ['stale', OLD],
  ['outpaced', { notices: [{ kind: 'outpaced', message: 'It is falling behind.' }] } as MirrorStatus],
  ['sign-in-needed', failed('sign-in-needed')],
  ['sign-in-needed', failed('host-key-changed')],
])('%s is told once, then daily, and afresh if it ends and returns', (kind, fields) => {
  const look = watcher();
  const told = [0, 1, 23.9, 24, 47, 48].map((hours) => look(hours, fields));
  expect(told).toEqual([[kind], [], [], [`${kind} again`], [], [`${kind} again`]]);
  expect([look(49), look(50, fields)]).toEqual([[], [kind]]);
});

test('a second hold is news, though no look saw the first end', () => {
  const look = watcher();
  expect([look(0, held(0)), look(1, held(1))]).toEqual([['held'], ['held']]);
});

test('a trouble that drops out of sight and back is not told twice', () => {
  const look = watcher();
  expect([look(0, held()), look(1, UNPLUGGED), look(2, held())]).toEqual([['held'], [], []]);
  const signIns = (['sign-in-needed', 'unreachable', 'sign-in-needed'] as const).map((code) =>
    look(3, failed(code)),
  );
  expect(signIns).toEqual([['sign-in-needed'], [], []]);
});

test('staleness waits for catching up, and is told only if that fails', () => {
  const [mended, failing] = [watcher(), watcher()];
  expect([mended(49, OLD, true), mended(49.1)]).toEqual([[], []]);
  expect([failing(49, OLD, true), failing(49.1, OLD)]).toEqual([[], ['stale']]);
  expect([failing(50, OLD, true), failing(50.1, OLD)]).toEqual([[], []]);
});

test('a mass deletion and a hand edit do not wait', () => {
  const look = watcher();
  const watch = {
    alarm: { at: iso(0), files: 900, examples: [] },
    localEdits: { count: 1, examples: ['a'] },
  };
  expect(look(0, OLD, true, watch)).toEqual(['mass-deletion', 'local-edit']);
  expect(look(0.1, {}, false, { ...watch, alarm: { at: iso(0.1), files: 5000, examples: [] } })).toEqual([]);
});

test.each([held(), { verdict: 'damaged' } as const, { verdict: 'incomplete' } as const, { paused: true }])(
  'staleness is told under %o',
  (fields) => expect(watcher()(49, { ...OLD, ...fields })).toContain('stale'),
);

test('damage is told under a hold', () => {
  const lastVerify = { problemCount: 1, problems: [{ kind: 'damaged' }] } as MirrorStatus['lastVerify'];
  expect(watcher()(0, { ...held(), lastVerify })).toEqual(['held', 'damaged']);
});

test('a mirror that never syncs goes stale from when it was first seen', () => {
  const look = watcher();
  expect([0, 48, 49].map((hours) => look(hours, NEVER))).toEqual([[], [], ['stale']]);
});

test('an unplugged mirror goes stale by its own limit, and is unavailable once it has been away that long', () => {
  const look = watcher();
  look(0, { staleAfterSeconds: 10 * 3600 });
  const told = [6, 10, 11, 16, 17, 41].map((hours) => look(hours, UNPLUGGED));
  expect(told).toEqual([[], [], ['stale'], [], ['unavailable'], ['unavailable again']]);
});

test('a clock set back silences nothing', () => {
  expect(watcher()(-100, { ...held(), ageSeconds: null })).toEqual(['held', 'stale']);
  const [holding, waiting] = [watcher(), watcher()];
  expect([holding(0, held()), holding(-1000, held())]).toEqual([['held'], ['held again']]);
  expect([0, -1000, -951].map((hours) => waiting(hours, NEVER))).toEqual([[], [], ['stale']]);
});

test('a message spells out control characters, and a removed mirror is forgotten', () => {
  const mirrors = [{ ...FRESH, verdict: 'damaged', reason: 'a\u001bb' } as const];
  const { alerts, memory } = decide([], { mirrors, watches: {}, catchingUp: [] }, START);
  expect(alerts[0]?.message).toContain('a\\x1bb');
  expect(decide(memory, { mirrors: [], watches: {}, catchingUp: [] }, START).memory).toEqual([]);
});

test('alerts lead to the window’s own routes', () => {
  expect(alertRoute({ kind: 'held', mirror: 'my film' })).toBe(mirrorRoute('my film', 'held'));
  expect(alertRoute({ kind: 'damaged', mirror: 'é' })).toBe(mirrorRoute('é', 'verify'));
});
