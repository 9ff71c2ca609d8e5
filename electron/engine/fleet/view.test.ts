import { expect, test } from 'vitest';
import { DAY_MS, HOUR_MS } from '../time.ts';
import type { FolderFile } from './gather/folder.ts';
import { parsePlace } from './place.ts';
import { parseBefore } from './read.ts';
import { copyOf, reportOf } from './samples.ts';
import { viewOf } from './view.ts';

const NOW = Date.UTC(2031, 2, 9);
const file = (name: string, text: string, modifiedAt = NOW): FolderFile => ({
  name,
  modifiedAt,
  content: Buffer.from(text),
});
/** Of a sync at `time` by the machine's clock, which arrived at `arrived` by the folder's. */
const synced = (machine: string, time = NOW, arrived = time, extra = {}) =>
  file(
    `${machine}.json`,
    JSON.stringify(reportOf(machine, time, [copyOf([[1, time, 5, 5]], time, extra)])),
    arrived,
  );
const view = (files: FolderFile[], question = {}, clockLead = 0) =>
  viewOf(
    { transport: 'helper', clockLead, files },
    { location: 'hub:fleet', now: NOW, before: undefined, minCopies: 1, declared: [], ...question },
  );

test('a silent machine goes stale by itself', () => {
  expect(view([synced('ann')], { now: NOW + DAY_MS })).toMatchObject({
    fine: true,
    copies: [{ verdict: 'fresh', ageSeconds: 86_400 }],
  });
  expect(view([synced('ann')], { now: NOW + 3 * DAY_MS })).toMatchObject({
    fine: false,
    copies: [{ verdict: 'stale', ageSeconds: 3 * 86_400, best: true }],
  });
});

test.each([
  ['ran fast', NOW - HOUR_MS, NOW - 3 * DAY_MS, 0, 1],
  ['was touched or copied', NOW - 3 * DAY_MS, NOW, 0, 1],
  ['is read by a slow clock', NOW - HOUR_MS, NOW - HOUR_MS, 71 * HOUR_MS, 1],
  ['lies on a host whose clock is in 1970', NOW - 3 * DAY_MS, DAY_MS, 4 * DAY_MS - NOW, 1],
])('a report that %s gets its true age', (_, written, arrived, clockLead, warnings) => {
  const { copies, warnings: said } = view([synced('ann', written, arrived)], {}, clockLead);
  expect(copies).toMatchObject([{ verdict: 'stale', ageSeconds: 3 * 86_400 }]);
  expect(said).toHaveLength(warnings);
});

test('a future-dated report is flagged and listed, but is neither fresh nor best', () => {
  expect(view([synced('ann', NOW - HOUR_MS), synced('bob', NOW + HOUR_MS, NOW)])).toMatchObject({
    mirrors: [{ freshCopies: 1, best: { machine: 'ann' } }],
    copies: [{ machine: 'ann' }, { machine: 'bob', verdict: 'stale', ageSeconds: null, rank: null }],
    problems: [{ file: 'bob.json', kind: 'future-dated' }],
  });
});

test('a bad file is named with its cause, and hides no other', () => {
  const good = synced('ann').content.toString();
  const as = (name: string, from: string | RegExp, to: string) =>
    file(`${name}.json`, good.replace('"ann"', `"${name}"`).replace(from, to));
  const { problems, copies } = view([
    synced('ann'),
    file('a.json', ''),
    file('b.json', good.slice(0, 99)),
    file('c.json', 'null'),
    file('d.json', '['.repeat(30_000) + ']'.repeat(30_000)),
    as('e', '"files":5', '"files":-1'),
    as('f', `[1,${NOW},`, '[1,9e15,'),
    as('g', '"format":1', '"format":2'),
    file('h.json', good),
    file('i.txt', ''),
    as('j', /"copies":\[(.*)\]/, '"copies":[$1,$1]'),
    as('k', ',5,5]', ',5,5,{"excludes":0}]'),
    as('l', /"snapshots":\[.*?\]\]/, '"snapshots":[null]'),
    as('later', '{', '\uFEFF{"novelty":1,'),
  ]);
  expect(copies.map(({ machine }) => machine)).toEqual(['ann', 'later']);
  expect(problems.map(({ file, kind, detail }) => `${file} ${kind}: ${detail}`)).toEqual([
    'a.json corrupt: it is empty',
    'b.json corrupt: it is not JSON',
    'c.json corrupt: it is not a report',
    'd.json corrupt: it is not a report',
    'e.json corrupt: its copies.0.files is missing or wrong',
    'f.json corrupt: its copies.0.snapshots is missing or wrong',
    'g.json newer-format: it has format 2; update Lifeboat here to read it',
    'h.json misnamed: it claims to be from "ann"',
    'i.txt misnamed: it is neither MACHINE.json nor MACHINE.expected',
    'j.json corrupt: its copies is missing or wrong',
    'k.json corrupt: its copies.0.excludes is missing or wrong',
    'l.json corrupt: its copies.0.snapshots is missing or wrong',
  ]);
});

test('too few copies, a mirror with none, and an empty folder are not fine', () => {
  expect(view([synced('ann'), synced('bob')], { minCopies: 2 }).fine).toBe(true);
  expect(view([synced('ann'), synced('bob', NOW, NOW, { verdict: 'held' })], { minCopies: 2 }).fine).toBe(
    false,
  );
  expect(view([synced('ann', NOW, NOW, { verdict: 'retired' })], { minCopies: 0 }).fine).toBe(false);
  expect(view([synced('ann')], { declared: ['sound'] }).fine).toBe(false);
  expect(view([]).fine).toBe(false);
});

test('machines with nothing to show are listed', () => {
  const bare = file('cy.json', JSON.stringify(reportOf('cy', NOW, [])));
  expect(view([file('ann.expected', ''), synced('ann'), file('bob.expected', ''), bare])).toMatchObject({
    neverReported: ['bob'],
    withoutCopies: ['cy'],
  });
});

test('another tree under the same name is pointed out', () => {
  const cautions = (source: string) =>
    view([synced('ann'), synced('bob', NOW, NOW, { source })]).mirrors[0]?.best?.cautions;
  expect(cautions('bob@lan:/srv/film/')).toEqual([]);
  expect(cautions('studio:/srv/ads')).toEqual([
    'It copies studio:/srv/film, but bob copies studio:/srv/ads.',
  ]);
});

test.each([
  ['2031-03-09', new Date(2031, 2, 9).getTime()],
  ['2031-03-09 14:30', new Date(2031, 2, 9, 14, 30).getTime()],
  ['2031-03-09T14:30+02:00', Date.UTC(2031, 2, 9, 12, 30)],
  ['2031-03-09T14:30:05Z', Date.UTC(2031, 2, 9, 14, 30, 5)],
  ['2031-03-09T14:30:05.250Z', Date.UTC(2031, 2, 9, 14, 30, 5, 250)],
  ['3h', NOW - 3 * HOUR_MS],
])('before %s is before its first moment', (typed, time) => {
  expect(parseBefore(typed, NOW)).toBe(time);
});

test('a location is on a server only if it names one', () => {
  expect(parsePlace('it@hub:/srv/fleet')).toEqual({ user: 'it', host: 'hub', path: '/srv/fleet' });
  expect(parsePlace('ssh://hub:2222/fleet')).toEqual({ host: 'hub', port: 2222, path: '/fleet' });
  for (const local of ['/mnt/a:b', './a:b', 'fleet', 'C:\\fleet'])
    expect(parsePlace(local)).toBeTypeOf('string');
});
