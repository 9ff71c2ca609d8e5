// Writes sheets without losing anything that a person typed into the files that they replace.
import type { DocketRow } from '#shared/docket.ts';
import { disk } from '../../disk/disk.ts';
import type { Docket } from '../docket/docket.ts';
import { readAnswers } from './answers.ts';
import { placeOf, readSheet, writeSheet } from './files.ts';
import { COLUMNS, formatSheet } from './format.ts';
import { recordAnswers } from './intake.ts';
import type { SheetRow } from './parse.ts';

const isTypedIn = ({ cells, columns, aboveHeader }: SheetRow): boolean =>
  cells.some((cell, index) => {
    const column = columns[index] ?? '';
    return cell !== '' && (aboveHeader || column === 'decision' || !COLUMNS.includes(column));
  });

/** Takes over the decisions that fit the plan. Returns whether the file holds anything of a person's. */
function rescue(docket: Docket, file: string): boolean {
  const place = placeOf(file);
  if (!disk.lstat(place)?.size) return false;
  const sheet = readSheet(file);
  const { answers, faults } = readAnswers([sheet], docket.rows(), (id) => docket.row(id));
  const faulty = new Set(faults.flatMap(({ id }) => id ?? []));
  const news = [...answers].filter(([id, { decision }]) => {
    const earlier = docket.row(id)?.decision ?? null;
    return !faulty.has(id) && decision !== earlier && (earlier === null || docket.sheetOf(id) === place);
  });
  recordAnswers(docket, new Map(news));
  return sheet.fault !== undefined || sheet.rows.some(isTypedIn);
}

/** Returns the new name of a file that was there and held anything of a person's. */
export function publish(
  docket: Docket,
  file: string,
  rows: readonly DocketRow[] = docket.rows(),
): string | null {
  const keepOld = rescue(docket, file);
  return writeSheet(file, formatSheet(rows, docket.summary), keepOld);
}
