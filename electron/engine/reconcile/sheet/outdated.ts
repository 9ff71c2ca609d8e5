// A plan that was made again has no id for a row whose file has changed since the sheet was written. Pure.
import type { DocketRow, SheetRemark } from '#shared/docket.ts';
import { DECISIONS } from '#shared/reconcile.ts';
import { mayBeId } from '../plan/row.ts';
import { cellOf, idOf, wordsOf } from './answers.ts';
import { pathCell, wordOf } from './cells.ts';
import type { Sheet, SheetRow } from './parse.ts';

export const CHANGED = 'it has changed since the plan was made';

export type Outdated = Omit<SheetRemark, 'message'> & { path: string };

const asksForChange = (line: SheetRow): boolean =>
  ['mirror', 'merged', 'restore'].includes(wordsOf(line)[0] ?? wordOf(cellOf(line, 'verdict')));

/** Takes such rows out of the sheets. It returns those that ask for a change, unless their file agrees by now. */
export function withoutOutdated(
  sheets: Sheet[],
  rows: readonly DocketRow[],
  isKnown: (id: string) => boolean,
): { current: Sheet[]; outdated: Outdated[] } {
  const paths = new Map(rows.map(({ path }) => [pathCell(path), path]));
  const outdated: Outdated[] = [];
  function isCurrent(file: string, line: SheetRow): boolean {
    const [id, cell] = [idOf(line), cellOf(line, 'path')];
    const hasUnknownWord = wordsOf(line).some((word) => !DECISIONS.some((decision) => decision === word));
    // With no path, nothing tells changed from done. Such a row stays, to be reported as a fault.
    if (isKnown(id) || !mayBeId(id) || !cell || hasUnknownWord) return true;
    const path = paths.get(cell);
    if (path !== undefined && asksForChange(line)) outdated.push({ file, row: line.row, path });
    return false;
  }
  const current = sheets.map((sheet) => ({
    ...sheet,
    rows: sheet.rows.filter((line) => isCurrent(sheet.file, line)),
  }));
  return { current, outdated };
}
