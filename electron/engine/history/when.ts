import { LifeboatError } from '#shared/errors.ts';
import { parseDuration } from '#shared/units.ts';
import { type Snapshot, snapshotId } from '../store/snapshot.ts';

const MOMENT =
  /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/i;

/** The last millisecond that the text covers: a bare date means the end of that day. Local time, unless it says. */
export function parseMoment(text: string, now: number): number | undefined {
  const ago = parseDuration(text.replace(/\s+ago$/i, ''));
  if (ago !== undefined) return now - ago * 1000;
  const [, year, month, day, hour = '23', minute = '59', second = '59', fraction = '999', zone = ''] =
    MOMENT.exec(text) ?? [];
  const date = `${year}-${month}-${day}`;
  // `Date` would take February 30 for a day in March.
  if (Number.isNaN(Date.parse(date)) || !new Date(date).toISOString().startsWith(date)) return undefined;
  const offset = zone
    .replace(/^(z|utc)$/i, 'Z')
    .replace(/^[+-]\d\d$/, '$&00')
    .replace(/^([+-]\d\d)(\d\d)$/, '$1:$2');
  const time = Date.parse(
    `${date}T${hour.padStart(2, '0')}:${minute}:${second}.${fraction.padEnd(3, '0').slice(0, 3)}${offset}`,
  );
  return Number.isNaN(time) ? undefined : time;
}

/** The snapshot with that id, or the one that stood at that time; with no `at`, the newest. */
export function chooseSnapshot(name: string, snapshots: Snapshot[], at: string | undefined): Snapshot {
  const [oldest] = snapshots;
  if (!oldest)
    throw new LifeboatError(
      'not-found',
      `The mirror ${name} has no snapshot yet; run "lifeboat sync ${name}" first.`,
    );
  const text = at?.trim();
  if (text === undefined) return snapshots.at(-1) ?? oldest;
  if (/^s\d+$/i.test(text)) {
    const named = snapshots.find((snapshot) => snapshotId(snapshot.number) === text.toLowerCase());
    if (named) return named;
    throw new LifeboatError(
      'not-found',
      `The mirror ${name} has no snapshot ${text}; "lifeboat history ${name}" lists those it has.`,
    );
  }
  const time = parseMoment(text, Date.now());
  if (time === undefined) {
    throw new LifeboatError(
      'usage',
      `"${text}" is neither a snapshot nor a time; write it like s12, 2031-03-09, "2031-03-09 14:30" or 3h.`,
    );
  }
  const standing = snapshots.findLast((snapshot) => Date.parse(snapshot.takenAt) <= time);
  if (standing) return standing;
  throw new LifeboatError(
    'not-found',
    `The oldest snapshot of ${name} is from ${oldest.takenAt}; choose a time after that.`,
  );
}
