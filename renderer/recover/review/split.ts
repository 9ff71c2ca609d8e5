import type { TextLine } from '#shared/api/files.ts';

export interface Half {
  number: number;
  text: string;
  /** Where it differs from the line beside it. */
  differs?: [start: number, end: number];
}

export type SplitRow = { folded: number } | { changed: boolean; left?: Half; right?: Half };

const tokensOf = (text: string): string[] => text.match(/[\p{L}\p{M}\p{N}]+|./gsu) ?? [];

/** What lies between their common start and their common end, never cutting a word or a character in two. */
function markDifference(left: Half, right: Half): void {
  const [a, b] = [tokensOf(left.text), tokensOf(right.text)];
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  if (head + tail === 0) return;
  const start = a.slice(0, head).join('').length;
  const rest = a.slice(a.length - tail).join('').length;
  for (const half of [left, right]) half.differs = [start, half.text.length - rest];
}

/** Lays a diff out in two columns, each removed line beside the one that took its place. */
export function splitRows(lines: TextLine[]): SplitRow[] {
  const rows: SplitRow[] = [];
  let [old, now] = [1, 1];
  let unpaired: { left: Half; right?: Half }[] = [];
  for (const [index, { kind, text }] of lines.entries()) {
    if (kind === 'gap') {
      const next = lines[index + 1];
      const folded = next?.number ? next.number - (next.kind === 'removed' ? old : now) : 0;
      if (folded > 0) rows.push({ folded });
      old += folded;
      now += folded;
    } else if (kind === 'same') {
      rows.push({ changed: false, left: { number: old++, text }, right: { number: now++, text } });
      unpaired = [];
    } else if (kind === 'removed') {
      const row = { changed: true, left: { number: old++, text } };
      rows.push(row);
      unpaired.push(row);
    } else {
      const [row, right] = [unpaired.shift(), { number: now++, text }];
      if (row) markDifference(row.left, (row.right = right));
      else rows.push({ changed: true, right });
    }
  }
  return rows;
}
