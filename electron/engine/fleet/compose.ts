// Puts this machine's report together. Like a status, it takes no lock and never opens a catalog.
import { version } from '../../../package.json';
import { LifeboatError } from '#shared/errors.ts';
import type { MirrorStatus } from '#shared/status.ts';
import { sum } from '../collections.ts';
import { sha256 } from '../hash.ts';
import { recentAnswer } from '../host/encryption.ts';
import { retirements } from '../mirror/retired.ts';
import { isPractice } from '../policy/practice.ts';
import { mirrorStatuses } from '../status/status.ts';
import { layoutOf } from '../store/layout.ts';
import { liveRecords, snapshotsAfter } from '../store/records.ts';
import type { Snapshot } from '../store/snapshot.ts';
import { readState, type State } from '../store/state.ts';
import { isoTime } from '../time.ts';
import {
  MAX_REPORT_BYTES,
  MAX_TEXT,
  type Report,
  REPORT_FORMAT,
  type ReportedCopy,
  type SnapshotRow,
} from './report.ts';
import { thinned } from './thinning.ts';

/** For all of a machine's mirrors: enough for all that the usual retention keeps of one that syncs hourly. */
const MAX_SNAPSHOTS = { each: 150, together: 600 };
const MAX_PATTERNS = 16;

function digestsOf(patterns: string[]): string[] {
  const sorted = [...new Set(patterns)].sort();
  const rest = sorted.splice(MAX_PATTERNS);
  return [...sorted, ...(rest.length > 0 ? [rest.join('\n')] : [])].map((text) => sha256(text).slice(0, 8));
}

function historyOf(
  all: Snapshot[],
  state: State,
  room: number,
): Pick<ReportedCopy, 'snapshots' | 'excludes'> {
  const plainRows = all.map(({ number, takenAt, files, bytes, partial, unread }): SnapshotRow => {
    // A snapshot lists only the first of its unread paths, and the newest's may have been read since.
    const unreadCount = number === all.at(-1)?.number ? state.unreadCount : unread.length;
    const lacks = { ...(partial && { partial }), ...(unreadCount > 0 && { unread: unreadCount }) };
    return [number, Math.max(0, Date.parse(takenAt)), files, bytes, lacks];
  });
  const patternsOf = new Map(all.map(({ number, excludes }) => [number, excludes]));
  const lists: string[] = [];
  const snapshots = thinned(plainRows, new Set(state.pins.map((pin) => pin.snapshot)), room).map(
    ([number, takenAt, files, bytes, lacks = {}]): SnapshotRow => {
      const freed = state.freed.flatMap(({ patterns, through }) => (number <= through ? patterns : []));
      const list = digestsOf([...(patternsOf.get(number) ?? []), ...freed]).join();
      if (list && !lists.includes(list)) lists.push(list);
      if (list) lacks.excludes = lists.indexOf(list);
      return Object.keys(lacks).length > 0
        ? [number, takenAt, files, bytes, lacks]
        : [number, takenAt, files, bytes];
    },
  );
  return { snapshots, excludes: lists.map((list) => list.split(',')) };
}

function blankCopy({ name, source, folder }: Pick<MirrorStatus, 'name' | 'source' | 'folder'>): ReportedCopy {
  return {
    ...{ mirror: name, source: source.slice(0, MAX_TEXT), folder: folder.slice(0, MAX_TEXT) },
    ...{ verdict: 'unavailable', mirroredAt: null, ageSeconds: null, staleAfterSeconds: 0 },
    ...{ files: 0, bytes: 0, paused: false, damage: 0, hold: null, encryption: 'unknown' },
    ...{ lastSync: null, lastVerify: null, lastDrill: null, excludes: [], snapshots: [] },
  };
}

async function describeCopy(home: string, status: MirrorStatus, room: number): Promise<ReportedCopy> {
  const { verdict, mirroredAt, ageSeconds, staleAfterSeconds, files, bytes, paused } = status;
  const { hold, lastSync, lastVerify, drill } = status;
  const layout = layoutOf(status.folder);
  const state = readState(layout);
  const counted = Math.max(state.damage, state.unmended, drill.failing ? (drill.last?.problemCount ?? 1) : 0);
  return {
    ...blankCopy(status),
    ...{ verdict, mirroredAt, ageSeconds, staleAfterSeconds, files, bytes, paused },
    // Damage that nothing has counted, such as an emptied current/, may be total.
    damage: verdict === 'damaged' && counted === 0 ? Math.max(1, files) : counted,
    hold: hold && { since: hold.since, files: sum(hold.findings, (finding) => finding.files) },
    lastSync: lastSync && {
      at: lastSync.at,
      outcome: lastSync.outcome,
      error: lastSync.error?.code,
      confined: lastSync.confined,
    },
    lastVerify: lastVerify && { at: lastVerify.at, problemCount: lastVerify.problemCount },
    lastDrill: drill.last && { at: drill.last.at, problemCount: drill.last.problemCount },
    encryption: (await recentAnswer(home, status.folder)).encryption,
    ...historyOf(snapshotsAfter([], liveRecords(layout).records), state, room),
  };
}

/** A disk in a drawer may be the last copy there is, so the report goes on saying what it held. */
function awayCopy(status: MirrorStatus, earlier: ReportedCopy[]): ReportedCopy {
  const blank = blankCopy(status);
  const last = earlier.find(({ mirror, folder }) => mirror === blank.mirror && folder === blank.folder);
  return { ...(last ?? blank), verdict: 'unavailable', hold: null };
}

/** `earlier` is what the last report said. */
export async function composeReport(home: string, machine: string, earlier: ReportedCopy[]): Promise<Report> {
  const isReal = ({ folder }: { folder: string }): boolean => !isPractice(home, folder);
  const statuses = mirrorStatuses(home).filter(isReal);
  const erased = new Map(
    retirements(home)
      .filter(isReal)
      .map((retirement) => [retirement.name, retirement]),
  );
  // One whose erasing was cut short stays on the list, and must not pass for a copy.
  const kept = statuses.filter(({ name, folder }) => {
    const retirement = erased.get(name);
    return !(retirement && !retirement.erased && retirement.folder === folder);
  });
  for (const { name } of kept) erased.delete(name);
  const gone = [...erased.values()].map((retirement): ReportedCopy => ({
    ...blankCopy(retirement),
    verdict: retirement.erased ? 'retired' : 'damaged',
  }));

  const share = Math.floor(MAX_SNAPSHOTS.together / kept.length);
  for (let room = Math.max(1, Math.min(MAX_SNAPSHOTS.each, share)); room >= 1; room >>= 1) {
    const copies = await Promise.all(
      kept.map(async (status) =>
        status.verdict === 'unavailable' ? awayCopy(status, earlier) : describeCopy(home, status, room),
      ),
    );
    const report: Report = { format: REPORT_FORMAT, machine, version, writtenAt: isoTime(), copies };
    copies.push(...gone);
    if (Buffer.byteLength(JSON.stringify(report)) < MAX_REPORT_BYTES) return report;
  }
  throw new LifeboatError('usage', 'This machine has too many mirrors for one report of 64 KiB.');
}
