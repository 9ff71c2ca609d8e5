export const PAGE_ROWS = 200;
/** A browser cannot lay out a list much taller than this many rows. */
export const MAX_ROWS = 500_000;

export interface Page<Row> {
  rows: Row[];
  total: number;
  /** There were more than `MAX_ROWS`. */
  cut: boolean;
}

/** One more than a list may hold, so that its pages can say that it was cut. */
export function firstRows<Row>(rows: Iterable<Row>): Row[] {
  const first: Row[] = [];
  for (const row of rows) if (first.push(row) > MAX_ROWS) break;
  return first;
}

export function pageOf<Row>(rows: Row[], offset: number): Page<Row> {
  const total = Math.min(rows.length, MAX_ROWS);
  return { rows: rows.slice(offset, Math.min(offset + PAGE_ROWS, total)), total, cut: rows.length > total };
}
