import { stringify } from 'csv-stringify/sync';
import type { DocketRow } from '#shared/docket.ts';
import type { Version } from '#shared/reconcile.ts';
import { pathCell, textCell } from './cells.ts';

const VERDICT_ORDER = { review: 0, restore: 1, keep: 2 };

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

export const COLUMNS = Object.keys(CELLS);

/** The rows that need a person come first. */
export function formatSheet(rows: readonly DocketRow[]): string {
  const cells = Object.values(CELLS);
  const records = rows
    .toSorted((a, b) => VERDICT_ORDER[a.verdict] - VERDICT_ORDER[b.verdict])
    .map((row, index) => cells.map((cell) => cell(row, index)));
  const text = stringify([COLUMNS, ...records], { quoted_match: ';' });
  // Excel reads UTF-8 only behind the mark, and ASCII needs none.
  return /\P{ASCII}/u.test(text) ? `\uFEFF${text}` : text;
}
