import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HOUR_MS, isoTime } from '../time.ts';
import type { Contender } from './offer.ts';
import { rank } from './rank.ts';
import { bestOf } from './reasons.ts';
import type { ReportedCopy, SnapshotRow } from './report.ts';
import { copyOf } from './samples.ts';
import { thinned } from './thinning.ts';

const at = (hour: number) => Date.UTC(2031, 2, 9) + hour * HOUR_MS;
const iso = (hour: number) => isoTime(at(hour));
const NOW = at(24);

type Step = [hour: number, files: number, lacks?: SnapshotRow[4]];

function laptop(machine: string, steps: Step[], extra: Partial<ReportedCopy> = {}, more = {}): Contender {
  const rows = steps.map(([hour, files, lacks], index): SnapshotRow => [
    index + 1,
    at(hour),
    files,
    files,
    lacks,
  ]);
  return { machine, copy: copyOf(rows, NOW, extra), writtenAt: NOW, skew: 0, isHeard: true, ...more };
}

const order = (all: Contender[], before?: number) =>
  rank(all, before).map(({ machine, number }) => `${machine} s${number}`);
const best = (all: Contender[], before?: number) =>
  bestOf(rank(all, before)) ?? expect.fail('nothing is offered');
const held = (hour: number, files = 900) => ({ verdict: 'held' as const, hold: { since: iso(hour), files } });
const damaged = (damage: number) => ({ verdict: 'damaged' as const, damage });
const excluding = (hour: number, files: number): Step[] => [[hour, files, { excludes: 0 }]];

describe('complete, then newest', () => {
  test('a copy that slept through a clean-up does not win by having more files', () => {
    const answer = best([
      laptop('asleep', [[1, 1000]]),
      laptop('awake', [
        [1, 1000],
        [9, 600],
      ]),
    ]);
    expect(answer).toMatchObject({ machine: 'awake', snapshot: 's2', flaws: [] });
    expect(answer.reason).toBe('It is the newest of the complete copies.');
    expect(answer.cautions).toEqual([
      `Its snapshot s2 has 400 fewer files than s1. If that was not meant, look before ${iso(9)}.`,
    ]);
  });

  test('a first copy made after a wipe comes with a word about the larger, older one', () => {
    expect(best([laptop('old', [[1, 1000]]), laptop('new', [[9, 10]])]).cautions).toEqual([
      expect.stringContaining('old is older, but has 990 more files'),
    ]);
  });

  test('a sync that changed nothing makes a copy newer', () => {
    const confirmed = laptop('confirmed', [[1, 10]], { mirroredAt: iso(9) });
    expect(best([laptop('later', [[5, 10]]), confirmed])).toMatchObject({
      machine: 'confirmed',
      asOf: iso(9),
    });
  });

  test('a sound copy beats a newer damaged one, which is pointed out; less damage beats more', () => {
    const all = [
      laptop('a', [[9, 99]], damaged(30)),
      laptop('b', [[8, 99]], damaged(1)),
      laptop('c', [[1, 99]]),
    ];
    expect(order(all)).toEqual(['c s1', 'b s1', 'a s1']);
    expect(best(all)).toMatchObject({
      reason: 'It is the only complete copy; the next, b, has 1 problem to repair.',
      cautions: ['a is newer by 8 hours, but has 30 problems to repair.'],
    });
  });

  test('a sync that is half landed offers the snapshot before it', () => {
    const landing = laptop(
      'landing',
      [
        [5, 100],
        [9, 150, { partial: true }],
      ],
      { mirroredAt: iso(6) },
    );
    expect(order([landing, laptop('older', [[4, 100]])])).toEqual(['landing s1', 'older s1']);
  });

  test('unfinished first copies go by size, behind a copy with a little damage', () => {
    const begun = (name: string, hour: number, files: number) =>
      laptop(name, [[hour, files, { partial: true }]], { mirroredAt: null });
    const all = [begun('tenth', 9, 100), begun('half', 8, 500), laptop('scratched', [[1, 1000]], damaged(2))];
    expect(order(all)).toEqual(['scratched s1', 'half s1', 'tenth s1']);
  });

  test('a copy that can no longer read a path is complete as of when it last could', () => {
    const blocked = laptop(
      'blocked',
      [
        [3, 100],
        [9, 120, { unread: 1 }],
      ],
      { mirroredAt: iso(4) },
    );
    const never = laptop('never', [[10, 80, { unread: 1 }]], { mirroredAt: null });
    const all = [never, laptop('early', [[2, 100]]), blocked, laptop('late', [[5, 100]])];
    expect(order(all)).toEqual(['late s1', 'blocked s2', 'early s1', 'never s1']);
  });

  test('leaving out what another keeps counts against a copy, by how much it is', () => {
    const all = [
      laptop('no-renders', excluding(9, 100), { excludes: [['renders']] }),
      laptop('no-logs', excluding(8, 990), { excludes: [['logs']] }),
      laptop('all', [[1, 1000]]),
    ];
    expect(order(all)).toEqual(['all s1', 'no-logs s1', 'no-renders s1']);
  });

  test('what every copy leaves out is no flaw, and like copies go by age alone', () => {
    const like = { excludes: [['tmp']] };
    const all = [laptop('old', excluding(1, 1000), like), laptop('new', excluding(9, 950), like)];
    expect(best(all)).toMatchObject({ machine: 'new', flaws: [] });
    expect(order([...all, laptop('all', [[0, 2000]])])).toEqual(['all s1', 'new s1', 'old s1']);
  });

  test('a disk that is away beats a damaged copy, and loses to a sound one', () => {
    const away = laptop('away', [[5, 10]], { verdict: 'unavailable' });
    expect(order([away, laptop('bad', [[9, 10]], damaged(1)), laptop('here', [[1, 10]])])).toEqual([
      'here s1',
      'away s1',
      'bad s1',
    ]);
  });

  test('a retired or empty copy offers nothing', () => {
    const none = [laptop('gone', [[9, 10]], { verdict: 'retired' }), laptop('new', [], { mirroredAt: null })];
    expect(bestOf(rank(none))).toBeNull();
  });
});

describe('after a disaster', () => {
  const accepted = laptop('accepted', [
    [2, 990],
    [8, 1000],
    [12, 100],
  ]);

  test('a held copy beats one that took the change, whether that lost files or mangled them', () => {
    const mangled = laptop('mangled', [[12, 1000]]);
    const all = [accepted, mangled, laptop('held', [[7, 1000]], held(11))];
    expect(best(all).machine).toBe('held');
    expect(best(all).reason).toContain('has taken a change that held is holding as a disaster');
    expect(best([accepted, laptop('noticed-late', [[7, 1000]], held(20))]).machine).toBe('noticed-late');
  });

  test('a copy that last synced between the held one and the disaster beats both', () => {
    expect(best([accepted, laptop('held', [[7, 1000]], held(11)), laptop('off', [[9, 1001]])]).machine).toBe(
      'off',
    );
  });

  test('a hold on a machine that has gone silent counts against nobody', () => {
    expect(best([accepted, laptop('held', [[7, 1000]], held(11), { isHeard: false })]).machine).toBe(
      'accepted',
    );
  });

  test('as of a time, each copy offers its last snapshot from before it', () => {
    const all = [accepted, laptop('held', [[7, 1000]], held(11)), laptop('joined', [[13, 100]])];
    expect(order(all, at(10))).toEqual(['accepted s2', 'held s1']);
    expect(order(all, at(8))).toEqual(['held s1', 'accepted s1']);
    expect(order(all, at(2))).toEqual([]);
  });

  test('a slow clock does not pass the disaster off as earlier, nor a fast one win', () => {
    const slow = { skew: 3 * HOUR_MS };
    expect(
      order(
        [
          laptop(
            'slow',
            [
              [2, 1000],
              [9, 100],
            ],
            {},
            slow,
          ),
        ],
        at(10),
      ),
    ).toEqual(['slow s1']);
    expect(order([laptop('slow', [[9, 100]], {}, slow), laptop('right', [[1, 1000]])], at(10))[0]).toBe(
      'right s1',
    );
    expect(
      order([laptop('fast', [[9, 10]], {}, { skew: -3 * HOUR_MS }), laptop('right', [[7, 10]])])[0],
    ).toBe('right s1');
  });

  test('a snapshot taken while the clock ran ahead is dated by the sync that confirmed it', () => {
    const mended = laptop('mended', [[9000, 10]], { mirroredAt: iso(3) });
    expect(order([mended, laptop('right', [[4, 10]])])).toEqual(['right s1', 'mended s1']);
  });
});

const step = fc.tuple(
  fc.integer({ min: 0, max: 23 }),
  fc.nat(1000),
  fc.constantFrom(undefined, undefined, { partial: true }, { unread: 2 }, { excludes: 0 }),
);
const state = fc.constantFrom<Partial<ReportedCopy>>({}, held(12), damaged(3), { verdict: 'unavailable' });
const fleets = fc.array(fc.tuple(fc.array(step, { maxLength: 4 }), state), { maxLength: 6 }).map((all) =>
  all.map(([steps, extra], index) => {
    const sorted = steps.toSorted((a, b) => a[0] - b[0]);
    const whole = sorted.findLast(([, , lacks]) => !lacks || 'excludes' in lacks);
    return laptop(`m${index}`, sorted, {
      excludes: [['x']],
      mirroredAt: whole ? iso(whole[0]) : null,
      ...extra,
    });
  }),
);

test('the answer does not depend on the order of reading, keeps to the time, and always explains itself', () => {
  const property = fc.property(fleets, fc.integer({ min: 0, max: 30 }), (all, hour) => {
    const ranking = rank(all, at(hour));
    expect(rank(all.toReversed(), at(hour))).toEqual(ranking);
    for (const { takenAt } of ranking) expect(takenAt).toBeLessThan(at(hour));
    for (const { shortfall, flaws } of ranking) if (shortfall > 0) expect(flaws).not.toEqual([]);
    const { reason = '', cautions = [] } = bestOf(ranking) ?? {};
    expect([reason, ...cautions].join(' ')).not.toMatch(/ \.|undefined|NaN/);
  });
  fc.assert(property, { seed: 8, numRuns: 400 });
});

test('a long history keeps its newest, its pins, the eve of a wipe, and a spread of the rest', () => {
  const rows = Array.from({ length: 3000 }, (_, n): SnapshotRow => [n, at(n), n <= 1234 ? 1000 : 100, 0]);
  const kept = thinned(rows, new Set([77]), 150).map(([number]) => number);
  expect(kept).toHaveLength(150);
  expect(kept).toEqual(expect.arrayContaining([77, 1234, 2950, 2999]));
  expect(Math.max(...kept.map((number, index) => number - (kept[index - 1] ?? 0)))).toBeLessThan(35);
  expect(thinned(rows, new Set([77]), 1)).toEqual([rows[2999]]);
});
