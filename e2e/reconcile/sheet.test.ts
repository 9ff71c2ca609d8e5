import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { beforeEach, describe, expect, test } from 'vitest';
import { Docket } from '../../electron/engine/reconcile/docket/docket.ts';
import {
  exportPlan,
  importSheets,
  mergeSheets,
  splitPlan,
} from '../../electron/engine/reconcile/reconcile.ts';
import { write } from '../rig/trees.ts';
import { idFor, keepSample } from './sample-plan.ts';

let home: string;
const at = (...parts: string[]) => path.join(home, ...parts);
beforeEach(() => {
  home = fs.mkdtempSync(path.join(os.tmpdir(), 'lifeboat-sheet-'));
  return () => fs.rmSync(home, { recursive: true });
});

const ROWS = [
  { path: 'café, "one".txt' },
  { path: 'seq/b', canMerge: true },
  { path: 'seq/c', verdict: 'restore' as const },
];
const [a, b, c] = ROWS.map((row) => idFor(row.path));
const decisions = () =>
  Docket.open(home, 'film')
    .rows()
    .map(({ decision }) => decision);
const rowsIn = (file: string) => parse(fs.readFileSync(file), { columns: true }) as Record<string, string>[];
const read = (...texts: (string | Buffer)[]) =>
  importSheets(
    home,
    'film',
    texts.map((text, index) => write(home, `${index + 1}.csv`, text)),
  );

function written(rows) {
  keepSample(home, rows);
  exportPlan(home, 'film', { file: at('plan.csv') });
  return rowsIn(at('plan.csv'));
}

describe('writing', () => {
  test('an ordinary path stands exactly as it is, for a plain CSV reader', () => {
    const paths = [
      'a, "b"; c.txt',
      'seq010/0001.exr',
      '2031-03-09.txt',
      'may',
      'e1',
      'true.txt',
      '#notes#',
      '日本/é',
      'x=1',
    ];
    expect(written(paths.map((path) => ({ path })))).toMatchObject(
      paths.map((path) => ({ id: idFor(path), path, decision: '' })),
    );
  });

  test('a long sheet is whole and in order, and has the mark even if only its last row needs it', () => {
    const paths = [...Array.from({ length: 2100 }, (_, index) => `frame${index}`), 'é'];
    const rows = written(paths.map((path) => ({ path })));
    expect(rows.map((row) => [row['\uFEFForder'], row.path])).toEqual(
      paths.map((path, index) => [`${index + 1}`, path]),
    );
    expect(importSheets(home, 'film', [at('plan.csv')])).toMatchObject({ rows: paths.length, notes: [] });
  });

  test('only a sheet that is not ASCII has a byte-order mark', () => {
    written([{ path: 'plain' }]);
    expect(fs.readFileSync(at('plan.csv'), 'utf8')).toMatch(/^order,id,/);
    written([{ path: 'é' }]);
    expect(fs.readFileSync(at('plan.csv'), 'utf8')).toMatch(/^\uFEFForder,id,/);
  });

  test('no name becomes a formula, a number, a date or a boolean', () => {
    const names = [
      '=1+1',
      '+a',
      '-a',
      '@SUM(A1)',
      ' =a',
      "'a",
      '007',
      '1e5',
      '1,5',
      '50%',
      '$5',
      '(5)',
      '1/2',
      '3-4',
    ];
    names.push(
      '2031-03-09',
      '2031-03-09T14:30:00Z',
      '12:30',
      '1 PM',
      'MAR1',
      'sept2',
      '1-Dec',
      '3. März',
      'TRUE',
      'falsch',
      '#N/A',
    );
    const rows = written(names.map((name) => ({ path: name, owner: `${name} `, reason: name })));
    expect(rows.map((row) => row.path)).toEqual(names.map((name) => `./${name}`));
    expect(rows.map((row) => row.reason)).toEqual(names.map((name) => `'${name}`));
    expect(rows[0].owner).toBe("'=1+1 ");
    const split = written([{ path: 'a;=1+1' }, { path: 'a\n=1+1' }, { path: '\t=1' }]);
    expect(split.map((row) => row.path)).toEqual(['a\\x3b=1+1', 'a\\x0a=1+1', '\\x09=1']);
  });

  test('planning again keeps what was typed into the file', () => {
    keepSample(home, ROWS);
    const typed = `id;decision;note\n${a};mirror;ask Bo\n${b};sever\n${idFor('gone')};server\n`;
    write(home, 'plan.csv', typed);
    const { keptAs } = exportPlan(home, 'film', { file: at('plan.csv') });
    expect(fs.readFileSync(keptAs, 'utf8')).toBe(typed);
    expect(rowsIn(at('plan.csv')).map(({ decision }) => decision)).toEqual(['mirror', '', '']);
  });

  test('a file that is no plan is kept too, and an untouched plan is not', () => {
    keepSample(home, ROWS);
    write(home, 'plan.csv', 'my budget');
    expect(fs.readFileSync(exportPlan(home, 'film', { file: at('plan.csv') }).keptAs, 'utf8')).toBe(
      'my budget',
    );
    expect(exportPlan(home, 'film', { file: at('plan.csv') }).keptAs).toBeNull();
  });
});

describe('reading', () => {
  beforeEach(() => void keepSample(home, ROWS));
  const PLAIN = `id,path,decision\n${a},"café, ""one"".txt",mirror\n${b},seq/b,merged\n${c},seq/c,\n`;
  const separated = (by: string) => PLAIN.replace(/,(?! )/g, by);
  const lines = PLAIN.trim().split('\n');

  test.each([
    ['as it is', PLAIN],
    ['with semicolons, a mark and CRLF', `\uFEFF${separated(';').replaceAll('\n', '\r\n')}`],
    ['as UTF-16 with tabs', Buffer.from(`\uFEFF${separated('\t')}`, 'utf16le')],
    ['in Windows-1252', Buffer.from(`\x93Week 12\x94\n${PLAIN.replace('mirror', 'mirror\xa0')}`, 'latin1')],
    ['with CR alone', PLAIN.replaceAll('\n', '\r')],
    ['with a sep= line', `sep=:\n${separated(':')}`],
    [
      'under titles, with blank rows and a total',
      `Ana's "decision list, id 4\n,,\n\n${lines.join('\n,,\n')}\nTotal,3,2\n`,
    ],
    ['in capitals, with stray spaces', PLAIN.toUpperCase().replace(/,(?! )/g, ' , ')],
    [
      'with columns moved, added and dropped',
      `Note,Decision (Ana),ID\n"two\nlines",merged,${b}\n,mirror,${a}\n,,${c}`,
    ],
    ['sorted along with its header', `${[lines[1], lines[0], lines[3], lines[2]].join('\n')}\n`],
    ['pasted under another', `id,decision\n${a},mirror\n${c},\ndecision,id\nmerged,${b}\nmirror,${a}\n`],
    ['with each line in one cell', lines.map((line) => `"${line.replaceAll('"', '""')}"`).join('\n')],
    [
      'in one cell, beside a new decision column',
      `id,path,decision;decision\n${a},x,;mirror\n${b},y,;merged\n${c},z,;\n`,
    ],
  ])('a sheet is read %s', (_, text) => {
    expect(read(text)).toMatchObject({ rows: 3, decided: 2, notes: [] });
    expect(decisions()).toEqual(['mirror', 'merged', null]);
  });

  test('every fault is reported at once with its file and row, and no decision is taken', () => {
    const first = `Week 12\n\nid,decision,note\n${a},mirror,"two\nlines"\n${b},yes\n${c},merged\n`;
    const second = `id,decision\n${a},server\n${idFor('other')},server\n,mirror\n${b},server\n`;
    const faults = [
      /1\.csv, row 5: seq\/b: "yes" is not a decision/,
      /1\.csv, row 6: seq\/c: no merge was proposed/,
      /2\.csv, row 2: café.*"server" here, but "mirror" in .*1\.csv, row 4/,
      /2\.csv, row 3: the plan has no row with the id/,
      /2\.csv, row 4: it has no id/,
    ];
    expect(() => read(first, second)).toThrow(new RegExp(faults.map(({ source }) => source).join('.*\n.*')));
    expect(decisions()).toEqual([null, null, null]);
  });

  test.each([
    ['a workbook', Buffer.from('PK\x03\x04rest'), 'Save As, CSV'],
    ['an empty file', '', 'is empty'],
    ['a sheet with no decision column', `id,path\n${a},x\n`, 'the columns "id" and "decision"'],
    ['an open quotation mark', `id,decision\n${a},mirror\n${b},"server\n`, 'row 3: a quotation mark'],
    [
      'a quotation mark that hides a row',
      `id,decision,n\n${a},,"x\n${c},server,y"\n`,
      'row 2: a quotation mark',
    ],
    ['two decision columns that differ', `id,decision,decision\n${a},mirror,server\n`, 'make them agree'],
    [
      'a plan from another computer',
      `id,decision\n${idFor('other')},mirror\n`,
      'plan again here with the same flags',
    ],
  ])('%s is refused, with the cause', (_, text, cause) => expect(() => read(text)).toThrow(cause));

  test("another mirror's plan is refused", () => {
    keepSample(home, [{ path: 'other' }], 'series');
    expect(() => read(`id,decision\n${idFor('other')},mirror\n`)).toThrow('for the mirror series, not film');
  });

  test('what is typed outside the decision column has no power, and is pointed out', () => {
    const { notes } = read(
      `id,path,verdict,decision,x\n${a},,restore,,\n${b},,review,,server\n${c},seq/b,,,\n`,
    );
    expect(notes.map(({ message }) => message).join('\n')).toMatch(
      /"restore" does nothing.*\n.*outside the decision.*\n.*sorted/,
    );
    expect(decisions()).toEqual([null, null, null]);
  });

  test('an empty cell withdraws its own answer, and no other', () => {
    read(PLAIN);
    Docket.open(home, 'film').decide([c], 'server');
    expect(read(PLAIN.replace('mirror', '')).notes).toMatchObject([{ row: 4 }]);
    expect(decisions()).toEqual([null, 'merged', 'server']);
  });

  test('a sheet of an older plan still counts, in the newest too', () => {
    keepSample(home, [ROWS[0]]);
    expect(read(PLAIN).plan).toBe('p1');
    expect(decisions()).toEqual(['mirror']);
  });
});

describe('sharing', () => {
  const split = (by: 'folder' | 'owner') =>
    splitPlan(home, 'film', { by, folder: at('sheets') }).sheets.map(
      ({ file, rows }) => `${path.relative(at('sheets'), file)} ${rows}`,
    );

  test('owners get sheets with safe names, which merge back into the whole plan', () => {
    keepSample(
      home,
      ['../ana', 'Ana', 'con', '1001'].map((owner) => ({ path: `${owner}.txt`, owner })),
    );
    expect(split('owner')).toEqual([
      'owner-ana.csv 1',
      'owner-Ana-2.csv 1',
      'owner-con.csv 1',
      'owner-uid-1001.csv 1',
    ]);
    const sheet = at('sheets/owner-con.csv');
    fs.writeFileSync(sheet, fs.readFileSync(sheet, 'utf8').replace('review,,', 'review,Server,'));
    write(home, 'sheets/~$owner-con.csv', 'a lock');
    expect(mergeSheets(home, 'film', [at('sheets')], at('all.csv'))).toMatchObject({ rows: 4, decided: 1 });
    expect(rowsIn(at('all.csv')).map(({ decision }) => decision)).toEqual(['', '', 'server', '']);
  });

  test('a folder that holds most of the plan is shared out by its subfolders', () => {
    const shots = Array.from(
      { length: 600 },
      (_, index) => `film/shots/seq${index % 2}/take${index % 5}/${index}`,
    );
    keepSample(
      home,
      [...shots, 'film/art/a/1', 'film/art/b/1', 'film/notes'].map((path) => ({ path })),
    );
    expect(split('folder')).toEqual([
      'folder-film-shots-seq0.csv 300',
      'folder-film-shots-seq1.csv 300',
      'folder-film-art.csv 2',
      'folder-film.csv 1',
    ]);
  });
});
