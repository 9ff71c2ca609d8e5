// Reads a plan back however a spreadsheet, or a person with an editor, saved it.
import { CsvError, parse } from 'csv-parse/sync';
import type { SheetRemark } from '#shared/docket.ts';
import { decodeText } from '../../text.ts';
import { wordOf } from './cells.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const SAVE_AS_CSV = 'in the spreadsheet choose File, Save As, CSV, and give Lifeboat that file';
/** Zip (.xlsx, .ods, .numbers) and OLE (.xls). */
const WORKBOOK_MARKS = ['504b0304', 'd0cf11e0'];
const MAX_HEADER_LENGTH = 50_000;
/** So that a file of something else is refused quickly. */
const MAX_HEADER_TRIES = 200;

export interface SheetRow {
  /** As a spreadsheet counts. */
  row: number;
  cells: string[];
  /** The headers over those cells, as words. */
  columns: string[];
  /** A title, unless sorting has moved the header down. */
  aboveHeader: boolean;
}

export interface Sheet {
  file: string;
  rows: SheetRow[];
  /** Why it could not be read. */
  fault?: SheetRemark;
}

function recordsOf(text: string, delimiter: string): string[][] {
  let above: string[] = [];
  return parse(text, {
    delimiter,
    record_delimiter: '\n',
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
    // Most cells repeat the one above, and need no memory of their own.
    on_record: (cells) => (above = cells.map((cell, index) => (cell === above[index] ? above[index] : cell))),
  });
}

/** Undefined where a quotation mark is left open. */
function tryRecords(text: string, delimiter: string): string[][] | undefined {
  try {
    return recordsOf(text, delimiter);
  } catch (error) {
    if (error instanceof CsvError) return undefined;
    throw error;
  }
}

/** "Decision (Anna):" is `decision`. */
const columnOf = (cell: string): string =>
  wordOf(cell)
    .replace(/\(.*\)|[#*:]/g, '')
    .trim();

function headerIn(cells: string[]): string[] | undefined {
  if (!cells.some((cell) => /decision/i.test(cell))) return undefined;
  const columns = cells.map(columnOf);
  return columns.includes('id') && columns.includes('decision') ? columns : undefined;
}

interface Header {
  start: number;
  delimiter: string;
  /** A spreadsheet that expected another delimiter took each line for one cell, and saved it so. */
  inner?: string;
}

function headerOn(line: string, delimiters: string[]): Omit<Header, 'start'> | undefined {
  const readings = delimiters.map((delimiter) => ({
    delimiter,
    cells: tryRecords(line, delimiter)?.[0] ?? [],
  }));
  for (const { delimiter, cells } of readings.filter((reading) => reading.cells.length > 1)) {
    const inner = delimiters.find((other) => headerIn(tryRecords(cells[0] ?? '', other)?.[0] ?? []));
    if (inner) return { delimiter, inner };
  }
  const plain = readings.find(({ cells }) => headerIn(cells));
  if (plain) return { delimiter: plain.delimiter };
  const inner = delimiters.find((other) => headerIn(tryRecords(line.slice(1, -1), other)?.[0] ?? []));
  return inner && line.startsWith('"') ? { delimiter: inner === ';' ? ',' : ';', inner } : undefined;
}

function findHeader(text: string, delimiters: string[]): Header | undefined {
  const word = /decision/gi;
  for (let tries = 0; tries < MAX_HEADER_TRIES && word.test(text); tries++) {
    const start = text.lastIndexOf('\n', word.lastIndex - 1) + 1;
    const end = text.indexOf('\n', word.lastIndex);
    word.lastIndex = end < 0 ? text.length : end;
    const line = text.slice(start, Math.min(word.lastIndex, start + MAX_HEADER_LENGTH));
    const header = headerOn(line, delimiters);
    if (header) return { ...header, start };
  }
  return undefined;
}

function rowsOf(above: string[][], below: string[][]): SheetRow[] {
  let columns = headerIn(below[0] ?? []) ?? [];
  return [...above, ...below].flatMap((cells, index) => {
    // Sheets that were pasted one under another each bring a header.
    const header = headerIn(cells);
    if (header) columns = header;
    return header ? [] : [{ row: index + 1, cells, columns, aboveHeader: index < above.length }];
  });
}

export function parseSheet(file: string, bytes: Buffer): Sheet {
  const refuse = (message: string, row: number | null = null): Sheet => ({
    file,
    rows: [],
    fault: { file, row, message },
  });
  if (WORKBOOK_MARKS.includes(bytes.toString('hex', 0, 4)))
    return refuse(`this is a workbook, not CSV; ${SAVE_AS_CSV}`);
  const whole = decodeText(bytes);
  const [hint = '', hinted] = /^"?sep=(.).*\n/i.exec(whole) ?? [];
  const text = whole.slice(hint.length);
  if (text.trim() === '') return refuse('this file is empty');
  const header = findHeader(text, hinted && hinted !== '"' ? [hinted, ...DELIMITERS] : DELIMITERS);
  if (!header)
    return refuse(`no header row has the columns "id" and "decision"; keep both, and ${SAVE_AS_CSV}`);

  const { start, delimiter, inner } = header;
  const unwrap = ([first = '', ...rest]: string[]): string[] =>
    inner ? [...(tryRecords(first, inner)?.[0] ?? [first]), ...rest] : [first, ...rest];
  const titles = text.slice(0, start);
  const above =
    tryRecords(titles, delimiter) ??
    titles
      .split('\n')
      .slice(1)
      .map(() => []);
  try {
    return { file, rows: rowsOf(above.map(unwrap), recordsOf(text.slice(start), delimiter).map(unwrap)) };
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    return refuse('a quotation mark is opened and never closed', above.length + Number(error.records) + 1);
  }
}
