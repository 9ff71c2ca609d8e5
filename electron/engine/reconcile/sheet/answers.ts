// What sheets say about a plan. Only `id` and `decision` have any power. Pure.
import type { DocketRow, SheetRemark } from '#shared/docket.ts';
import { type Decision, DECISIONS, FILE_VERDICTS } from '#shared/reconcile.ts';
import { pathCell, wordOf } from './cells.ts';
import type { Sheet, SheetRow } from './parse.ts';

const SHOWN_LENGTH = 40;
const STRAY = /(?:^|[;,\t])\s*(mirror|server|merged)\s*$/i;
const NEVER_STRAY = new Set(['decision', 'verdict', 'path', 'owner', 'reason']);

export interface Answer {
  decision: Decision | null;
  file: string;
  row: number;
}

export interface Reading {
  /** By id, for every row that the sheets hold. */
  answers: Map<string, Answer>;
  faults: (SheetRemark & { id?: string })[];
  notes: SheetRemark[];
}

type RowOf = (id: string) => DocketRow | undefined;

export const cellOf = ({ cells, columns }: SheetRow, column: string): string | undefined =>
  cells[columns.indexOf(column)];
const isOneOf = <Word extends string>(words: readonly Word[], word: string): word is Word =>
  words.includes(word as Word);
const quote = (text: string): string =>
  `"${text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH)}...` : text}"`;
export const wordsOf = ({ cells, columns }: SheetRow): string[] =>
  cells
    .filter((_, index) => columns[index] === 'decision')
    .map(wordOf)
    .filter(Boolean);

export const idOf = (row: SheetRow): string => wordOf(cellOf(row, 'id'));

/** As against a title, a total, a remark or a blank row. */
export function isEntry(row: SheetRow): boolean {
  const words = wordsOf(row);
  return (
    /^[a-z\d]{16,}$/.test(idOf(row)) ||
    isOneOf(FILE_VERDICTS, wordOf(cellOf(row, 'verdict'))) ||
    words.some((word) => isOneOf(DECISIONS, word))
  );
}

/** An open quotation mark runs on to the next one, and hides the rows between. */
function swallowsRows({ cells }: SheetRow, rowOf: RowOf): boolean {
  const spillsOver = (cell: string): boolean =>
    cell.includes('\n') &&
    cell
      .slice(cell.indexOf('\n'))
      .split(/[\n,;\t|]/)
      .some((piece) => rowOf(wordOf(piece)));
  return cells.some(spillsOver);
}

/** What a person may have meant, though it has no effect. */
function* oddities(line: SheetRow, row: DocketRow, paths: Set<string>): Generator<string> {
  const verdict = wordOf(cellOf(line, 'verdict'));
  if (verdict && verdict !== row.verdict)
    yield `its verdict is "${row.verdict}", and changing that to ${quote(verdict)} does nothing; answer in the decision column`;
  const path = cellOf(line, 'path');
  if (path && path !== row.path && path !== pathCell(row.path) && paths.has(path))
    yield `the row has this file's id beside the path ${path}, and the id counts; was only part of the sheet sorted?`;
  if (wordsOf(line).length > 0) return;
  const stray = line.cells.find(
    (cell, index) => !NEVER_STRAY.has(line.columns[index] ?? '') && STRAY.test(cell),
  );
  if (stray) yield `"${STRAY.exec(stray)?.[1]}" stands outside the decision column, where it does nothing`;
}

export function readAnswers(sheets: Sheet[], rows: readonly DocketRow[], rowOf: RowOf): Reading {
  const { answers, faults, notes }: Reading = { answers: new Map(), faults: [], notes: [] };
  const paths = new Set(rows.map(({ path }) => path));

  /** Returns what is wrong with it. */
  function take(
    word: string,
    { id, canMerge }: DocketRow,
    place: Omit<Answer, 'decision'>,
  ): string | undefined {
    if (!isOneOf(DECISIONS, word))
      return `${quote(word)} is not a decision; write ${canMerge ? 'mirror, server or merged' : 'mirror or server'}, or leave it empty`;
    if (word === 'merged' && !canMerge) return 'no merge was proposed for it; write mirror or server';
    const earlier = answers.get(id);
    if (!earlier?.decision) answers.set(id, { ...place, decision: word });
    else if (earlier.decision !== word)
      return `"${word}" here, but "${earlier.decision}" in ${earlier.file}, row ${earlier.row}; make them agree`;
    return undefined;
  }

  for (const { file, rows: lines, fault } of sheets) {
    if (fault) faults.push(fault);
    for (const line of lines) {
      const place = { file, row: line.row };
      const id = idOf(line);
      const row = rowOf(id);
      if (swallowsRows(line, rowOf)) {
        faults.push({ ...place, message: 'a quotation mark is left open, and hides the rows after it' });
      } else if (row) {
        if (!answers.has(id)) answers.set(id, { ...place, decision: null });
        for (const wrong of wordsOf(line).map((word) => take(word, row, place)))
          if (wrong) faults.push({ ...place, id, message: `${row.path}: ${wrong}` });
        for (const odd of oddities(line, row, paths))
          notes.push({ ...place, message: `${row.path}: ${odd}` });
      } else if (!line.aboveHeader && isEntry(line)) {
        const message = id
          ? `the plan has no row with the id ${quote(id)}; if it was edited, copy it back, and if it is from another plan, delete the row`
          : 'it has no id; copy the id back from the plan, or delete the row';
        faults.push({ ...place, message });
      }
    }
  }
  return { answers, faults, notes };
}
