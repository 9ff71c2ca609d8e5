import { isAscii } from 'node:buffer';
import { stringify } from 'csv-stringify/sync';
import type { DocketRow } from '#shared/docket.ts';
import type { PlanSummary, Version } from '#shared/reconcile.ts';
import { chunks } from '../../collections.ts';
import { pathCell, textCell } from './cells.ts';

const VERDICT_ORDER = { review: 0, restore: 1, keep: 2 };
const ROWS_A_PIECE = 500;

const sizeCell = (version: Version | null): string | number =>
  version?.kind === 'file' ? version.size : (version?.kind ?? '');
const dateCell = (version: Version | null): string => version?.modifiedAt.replace(/\.\d+Z$/, 'Z') ?? '';

export const ownerOf = ({ owner }: DocketRow): string => (/^\d+$/.test(owner) ? `uid ${owner}` : owner);

/** A plain reader takes a byte-order mark for part of the first header, so that is one that no script needs. */
const CELLS: Record<string, (row: DocketRow, index: number) => string | number> = {
  order: (_, index) => index + 1,
  id: (row) => row.id,
  path: (row) => pathCell(row.path),
  verdict: (row) => row.verdict,
  decision: (row) => row.decision ?? '',
  choices: (row) => (row.canMerge ? 'mirror or server or merged' : 'mirror or server'),
  reason: (row) => textCell(row.reason),
  owner: (row) => textCell(ownerOf(row)),
  mirror_size: (row) => sizeCell(row.mirror),
  server_size: (row) => sizeCell(row.server),
  base_size: (row) => sizeCell(row.base),
  mirror_date: (row) => dateCell(row.mirror),
  server_date: (row) => dateCell(row.server),
  base_date: (row) => dateCell(row.base),
};

/** Enough to make the plan again on another computer. Every row has them, since any row may be deleted or moved. */
export const ORIGIN = ['snapshot', 'base', 'source'] as const;

export type Origin = Pick<PlanSummary, (typeof ORIGIN)[number]>;

export const COLUMNS = [...Object.keys(CELLS), ...ORIGIN];

/** In pieces, since a large plan's cells would take many times its size. The rows that need a person come first. */
export function formatSheet(rows: readonly DocketRow[], origin: Origin): Buffer[] {
  const cells = Object.values(CELLS);
  const ending = ORIGIN.map((column) => textCell(origin[column] ?? ''));
  const format = (records: unknown[][]): Buffer => Buffer.from(stringify(records, { quoted_match: ';' }));
  const sorted = rows.toSorted((a, b) => VERDICT_ORDER[a.verdict] - VERDICT_ORDER[b.verdict]);
  const pieces = [format([COLUMNS])];
  for (const some of chunks(sorted.entries(), ROWS_A_PIECE))
    pieces.push(format(some.map(([index, row]) => [...cells.map((cell) => cell(row, index)), ...ending])));
  // Excel reads UTF-8 only behind the mark, and ASCII needs none.
  return pieces.every(isAscii) ? pieces : [Buffer.from('\uFEFF'), ...pieces];
}
