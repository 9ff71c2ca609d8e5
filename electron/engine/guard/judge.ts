// The guard's verdict on one plan. Pure.
import { formatBytes, formatCount, plural } from '#shared/format.ts';
import type { Finding, Sign } from '#shared/guard.ts';
import { sum } from '../collections.ts';
import type { Hash } from '../hash.ts';
import type { GuardLimits } from '../mirror/settings.ts';
import { DAY_MS } from '../time.ts';
import type { BytePath } from '../tree/names.ts';
import { byFolder } from './tally.ts';

/** One sign on one file. */
export interface Mark {
  sign: Exclude<Sign, 'source-empty'>;
  path: BytePath;
  /** Of the version that the copy held. */
  size: number;
  hash: Hash;
  /** When it was seen, in milliseconds. */
  at: number;
  /** A lost file that was made within the last day. It counts in its own plan, but never adds up. */
  shortLived?: boolean;
}

export interface Evidence {
  /** What the copy holds that the guard watches over. */
  copy: { files: number; bytes: number };
  sourceEmpty: boolean;
  /** This plan's marks, and those of the plans that were let through before it. */
  marks: Mark[];
  earlier: Mark[];
  /** How many more files a sample shows to be mangled, at the least. */
  projectedMangled: number;
}

const WINDOW_DAYS: Record<Mark['sign'], number> = {
  gone: 30,
  mangled: 1,
  'silent-change': 1,
  'back-in-time': 1,
};

/** A mark from the future, after the clock was set back, still counts. */
export function stillCounts(mark: Mark, now: number): boolean {
  return !mark.shortLived && now - mark.at < WINDOW_DAYS[mark.sign] * DAY_MS;
}

export function isMassLoss(
  { files, bytes }: Evidence['copy'],
  whole: Evidence['copy'],
  limits: GuardLimits,
): boolean {
  const share = files / whole.files;
  return (
    (share >= limits.goneShare && files >= limits.goneFiles) ||
    (share >= limits.mostGoneShare && files >= limits.mostGoneFiles) ||
    (bytes / whole.bytes >= limits.goneBytesShare && bytes >= limits.goneBytes)
  );
}

function tooMuchGone(gone: Mark[], whole: Evidence['copy'], limits: GuardLimits): boolean {
  return isMassLoss({ files: gone.length, bytes: sum(gone, (mark) => mark.size) }, whole, limits);
}

export function tooManyMangled(count: number, copy: Evidence['copy'], limits: GuardLimits): boolean {
  return count >= limits.mangledFiles && count / copy.files >= limits.mangledShare;
}

function finding(sign: Sign, message: string, marks: Mark[], unseen = 0): Finding {
  return {
    sign,
    message,
    files: marks.length + unseen,
    bytes: sum(marks, (mark) => mark.size),
    folders: byFolder(marks),
  };
}

function judgeLosses(now: Mark[], before: Mark[], { copy }: Evidence, limits: GuardLimits): Finding[] {
  const describe = (gone: Mark[], files: number, when: string): Finding[] => {
    const size = formatBytes(sum(gone, (mark) => mark.size));
    const share = Math.round((100 * gone.length) / files);
    return [
      finding(
        'gone',
        `${formatCount(gone.length)} of ${plural(files, 'file')} (${share}%, ${size}) ${when}.`,
        gone,
      ),
    ];
  };
  if (tooMuchGone(now, copy, limits)) return describe(now, copy.files, 'vanished from the server');
  const lasting = now.filter((mark) => !mark.shortLived);
  const whole = { files: copy.files + before.length, bytes: copy.bytes + sum(before, (mark) => mark.size) };
  const all = [...before, ...lasting];
  return lasting.length > 0 && tooMuchGone(all, whole, limits)
    ? describe(all, whole.files, 'vanished from the server over the last 30 days')
    : [];
}

/** The signs that have reached their limits. Any one of them holds the sync. */
export function judge(evidence: Evidence, limits: GuardLimits, time: number): Finding[] {
  const { copy, marks, earlier, projectedMangled } = evidence;
  const ofSign = (sign: Mark['sign']): [now: Mark[], before: Mark[]] => {
    const now = marks.filter((mark) => mark.sign === sign);
    // One file counts once, however often it is hit.
    const paths = new Set(now.map((mark) => mark.path));
    return [
      now,
      earlier.filter((mark) => mark.sign === sign && !paths.has(mark.path) && stillCounts(mark, time)),
    ];
  };
  const summed = (
    sign: Mark['sign'],
    reached: (count: number) => boolean,
    what: string,
    unseen = 0,
  ): Finding[] => {
    const [now, before] = ofSign(sign);
    const count = now.length + before.length + unseen;
    if (now.length === 0 || !reached(count)) return [];
    const sampled = unseen > 0 ? 'Going by a sample, at least ' : '';
    const message = `${sampled}${plural(count, 'file')} on the server ${what}${before.length > 0 ? ' over the last 24 hours' : ''}.`;
    return [finding(sign, message, [...before, ...now], unseen)];
  };

  if (evidence.sourceEmpty) {
    return [
      finding(
        'source-empty',
        'The folder on the server is empty, as when its disk is not mounted.',
        ofSign('gone')[0],
      ),
    ];
  }
  return [
    ...judgeLosses(...ofSign('gone'), evidence, limits),
    ...summed(
      'mangled',
      (count) => tooManyMangled(count, copy, limits),
      'became empty, zero-filled, cut off or scrambled',
      projectedMangled,
    ),
    ...summed(
      'silent-change',
      (count) => count >= limits.silentFiles,
      'changed content under the same size and date',
    ),
    ...summed(
      'back-in-time',
      (count) => count >= limits.backInTimeFiles,
      'went back to an earlier date or version',
    ),
  ];
}

/** The fewest of `population` that are bad, with 99% confidence, if `bad` of a sample were (Wilson's bound). */
export function atLeast(bad: number, sampled: number, population: number): number {
  if (sampled >= population || bad === 0) return bad;
  const z = 2.33;
  const margin = z * Math.sqrt((bad * (sampled - bad)) / sampled + (z * z) / 4);
  return Math.max(bad, Math.floor((population * (bad + (z * z) / 2 - margin)) / (sampled + z * z)));
}
