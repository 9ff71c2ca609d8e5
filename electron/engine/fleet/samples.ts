// Reports for the tests and the benchmark.
import { isoTime } from '../time.ts';
import type { Report, ReportedCopy, SnapshotRow } from './report.ts';

/** A sound copy of `film`, as reported at `now`. It last matched the server at its newest snapshot. */
export function copyOf(
  snapshots: SnapshotRow[],
  now: number,
  extra: Partial<ReportedCopy> = {},
): ReportedCopy {
  const [, takenAt = now, files = 0, bytes = 0] = snapshots.at(-1) ?? [];
  const { mirroredAt = isoTime(takenAt) } = extra;
  return {
    ...{ mirror: 'film', source: 'studio:/srv/film', folder: '/home/ann/film', verdict: 'fresh', mirroredAt },
    ageSeconds: mirroredAt === null ? null : Math.max(0, Math.floor((now - Date.parse(mirroredAt)) / 1000)),
    ...{ staleAfterSeconds: 2 * 86_400, files, bytes, paused: false, damage: 0, hold: null },
    lastSync: { at: isoTime(takenAt), outcome: 'synced' },
    lastVerify: { at: isoTime(takenAt), problemCount: 0 },
    ...{ lastDrill: null, encryption: 'encrypted', excludes: [], snapshots },
    ...extra,
  };
}

export function reportOf(machine: string, now: number, copies: ReportedCopy[]): Report {
  return { format: 1, machine, version: '0.1.0', writtenAt: isoTime(now), copies };
}
