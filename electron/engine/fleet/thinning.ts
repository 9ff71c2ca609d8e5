// Which snapshots a report has room to name. Pure.
import { spread } from '../collections.ts';
import type { SnapshotRow } from './report.ts';

/** Losing this share of the files at a stroke may be a disaster. */
const SHARP_FALL = 0.1;

export const fellSharply = (before: number, after: number): boolean => after < before * (1 - SHARP_FALL);

/** The newest always, then those that a recovery is likeliest to want, then an even spread of the rest. */
export function thinned(rows: SnapshotRow[], pinned: Set<number>, room: number): SnapshotRow[] {
  if (rows.length <= room) return rows;
  const third = Math.max(1, Math.floor(room / 3));
  const marked = rows.filter(
    ([number, , files], index) => pinned.has(number) || fellSharply(files, rows[index + 1]?.[2] ?? files),
  );
  const lastWhole = rows.filter(([, , , , lacks]) => !lacks?.partial && !lacks?.unread).slice(-1);
  const wanted = [...rows.slice(-third).reverse(), ...lastWhole, ...marked.slice(-third).reverse()];
  const kept = new Set([...new Set(wanted)].slice(0, room));
  const others = rows.filter((row) => !kept.has(row));
  for (const row of spread(others, room - kept.size)) kept.add(row);
  return rows.filter((row) => kept.has(row));
}
