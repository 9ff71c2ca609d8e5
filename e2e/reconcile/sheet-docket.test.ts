import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { Docket, listPlans } from '../../electron/engine/reconcile/docket/docket.ts';
import { shelfOf } from '../../electron/engine/reconcile/docket/shelf.ts';
import { idFor, keepSample } from './sample-plan.ts';

let home: string;
beforeEach(() => {
  home = fs.mkdtempSync(path.join(os.tmpdir(), 'lifeboat-docket-'));
  return () => fs.rmSync(home, { recursive: true });
});

const ROWS = [{ path: 'a' }, { path: 'b', canMerge: true }, { path: 'c', verdict: 'restore' as const }];
const [a, b, c] = ['a', 'b', 'c'].map(idFor);
const decisions = (docket = Docket.open(home, 'film')) => docket.rows().map(({ decision }) => decision);

test('decisions and undo survive a restart, a step at a time', () => {
  const docket = keepSample(home, ROWS);
  expect(docket.progress()).toEqual({ review: 2, undecided: 2, pending: 1, applied: 0, canUndo: false });
  docket.decide([a, b, c], 'server');
  expect(docket.decide([a, b, 'unknown'], 'merged')).toEqual([b]);
  expect(decisions()).toEqual(['server', 'merged', 'server']);
  expect(Docket.open(home, 'film').undo()).toEqual([b]);
  expect(decisions()).toEqual(['server', 'server', 'server']);
  expect(Docket.open(home, 'film').undo()).toEqual([a, b, c]);
  expect(decisions()).toEqual([null, null, null]);
  expect(docket.undo()).toEqual([]);
});

test('two programs see each other at work on one plan', () => {
  const [window, terminal] = [keepSample(home, ROWS), Docket.open(home, 'film')];
  window.decide([a], 'mirror');
  terminal.decide([b], 'server');
  terminal.markApplied([a, c], 'mirror');
  expect(decisions(window)).toEqual(['mirror', 'server', null]);
  expect(window.progress()).toMatchObject({ undecided: 0, pending: 0, applied: 2 });
});

test('a step that a crash tore at any byte is lost whole, and later ones stand', () => {
  keepSample(home, ROWS).decide([a, b], 'mirror');
  const log = path.join(shelfOf(home, 'film'), 'decisions');
  const whole = fs.readFileSync(log);
  for (let length = 0; length < whole.length - 1; length += 7) {
    fs.writeFileSync(log, whole.subarray(0, length));
    Docket.open(home, 'film').decide([c], 'server');
    expect(decisions()).toEqual([null, null, 'server']);
  }
});

test('a new plan has the decisions on the rows that it shares, and the ten newest are kept', () => {
  const first = keepSample(home, ROWS);
  first.decide([a, b], 'mirror');
  first.markApplied([a], 'mirror');
  for (let count = 0; count < 10; count++)
    keepSample(home, [{ path: 'a' }, { path: 'b', id: idFor('edited') }]);
  expect(Docket.open(home, 'film').rows()).toMatchObject([
    { decision: 'mirror', applied: false },
    { decision: null },
  ]);
  expect(
    listPlans(home, 'film')
      .map(({ plan }) => plan)
      .join(),
  ).toBe('p11,p10,p9,p8,p7,p6,p5,p4,p3,p2');
  expect(() => Docket.open(home, 'film', 'p1')).toThrow('no plan "p1"');
});

test.each([
  ['altered', (text: string) => text.replace('"review"', '"restore"')],
  ['cut short', (text: string) => text.slice(0, text.indexOf('\n') + 1)],
])('a plan that has been %s is refused', (_, spoil) => {
  keepSample(home, ROWS);
  const rows = path.join(shelfOf(home, 'film'), 'p1/rows');
  fs.writeFileSync(rows, spoil(fs.readFileSync(rows, 'utf8')));
  expect(() => Docket.open(home, 'film')).toThrow('plan again');
});
