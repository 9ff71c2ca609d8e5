// The guard's verdict on one plan. Pure.
import { formatBytes, formatCount, plural } from '#shared/format.ts';
import type { Finding, Sign } from '#shared/guard.ts';
import type { Hash } from '../hash.ts';
import { chained, filtered } from '../lazy.ts';
import type { GuardLimits } from '../mirror/settings.ts';
import { DAY_MS } from '../time.ts';
import type { BytePath } from '../tree/names.ts';
import { packagesFolderOf } from './own-work.ts';
import { Tally } from './tally.ts';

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

export interface Total {
  files: number;
  bytes: number;
}

export interface Evidence {
  sourceEmpty: boolean;
  /** This plan's marks, and those of the plans that were let through before it. */
  marks: Iterable<Mark>;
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

export function isMassLoss({ files, bytes }: Total, whole: Total, limits: GuardLimits): boolean {
  const share = files / whole.files;
  return (
    (share >= limits.goneShare && files >= limits.goneFiles) ||
    (share >= limits.mostGoneShare && files >= limits.mostGoneFiles) ||
    (bytes / whole.bytes >= limits.goneBytesShare && bytes >= limits.goneBytes)
  );
}

export function tooManyMangled(count: number, copy: Total, limits: GuardLimits): boolean {
  return count >= limits.mangledFiles && count / copy.files >= limits.mangledShare;
}

/** Some marks, of which there may be too many to hold, and what they add up to. */
interface Pile extends Total {
  marks: Iterable<Mark>;
}

type Piles = Record<'now' | 'lasting' | 'before', Pile>;

/** A sign that has reached its limit. Any one of them holds the sync. */
export interface Charge extends Pile {
  sign: Sign;
  message: string;
}

function countIn(total: Total, { size }: Mark): void {
  total.files++;
  total.bytes += size;
}

function joined(a: Pile, b: Pile): Pile {
  return { files: a.files + b.files, bytes: a.bytes + b.bytes, marks: chained(a.marks, b.marks) };
}

/** Goes through the marks once. Of this plan's, `lasting` are those that add up with the ones `before`. */
function pilesBySign({ marks, earlier }: Evidence, time: number): Record<Mark['sign'], Piles> {
  const counting = earlier.filter((mark) => stillCounts(mark, time));
  const pile = (marks: Iterable<Mark>): Pile => ({ files: 0, bytes: 0, marks });
  const pilesOf = (sign: Mark['sign']): Piles & { notHitAgain: Set<BytePath> } => {
    const now = filtered(marks, (mark) => mark.sign === sign);
    const others = counting.filter((mark) => mark.sign === sign);
    const notHitAgain = new Set(others.map(({ path }) => path));
    return {
      now: pile(now),
      lasting: pile(filtered(now, (mark) => !mark.shortLived)),
      before: pile(filtered(others, ({ path }) => notHitAgain.has(path))),
      notHitAgain,
    };
  };
  const piles = {
    gone: pilesOf('gone'),
    mangled: pilesOf('mangled'),
    'silent-change': pilesOf('silent-change'),
    'back-in-time': pilesOf('back-in-time'),
  };
  for (const mark of marks) {
    const { now, lasting, notHitAgain } = piles[mark.sign];
    countIn(now, mark);
    if (!mark.shortLived) countIn(lasting, mark);
    // One file counts once, however often it is hit.
    notHitAgain.delete(mark.path);
  }
  for (const { before } of Object.values(piles)) for (const mark of before.marks) countIn(before, mark);
  return piles;
}

function judgeLosses({ now, lasting, before }: Piles, copy: Total, limits: GuardLimits): Charge[] {
  const describe = (gone: Pile, files: number, when: string): Charge[] => {
    const share = Math.round((100 * gone.files) / files);
    const message = `${formatCount(gone.files)} of ${plural(files, 'file')} (${share}%, ${formatBytes(gone.bytes)}) ${when}.`;
    return [{ ...gone, sign: 'gone', message }];
  };
  if (isMassLoss(now, copy, limits)) return describe(now, copy.files, 'vanished from the server');
  const whole = { files: copy.files + before.files, bytes: copy.bytes + before.bytes };
  const all = joined(before, lasting);
  return lasting.files > 0 && isMassLoss(all, whole, limits)
    ? describe(all, whole.files, 'vanished from the server over the last 30 days')
    : [];
}

/** Gives the charges against a `copy`, which is what the guard watches over. Trying another costs next to nothing. */
export function judge(evidence: Evidence, limits: GuardLimits, time: number): (copy: Total) => Charge[] {
  const piles = pilesBySign(evidence, time);
  const summed = (
    sign: Mark['sign'],
    reached: (count: number) => boolean,
    what: string,
    unseen = 0,
  ): Charge[] => {
    const { now, before } = piles[sign];
    const files = now.files + before.files + unseen;
    if (now.files === 0 || !reached(files)) return [];
    const sampled = unseen > 0 ? 'Going by a sample, at least ' : '';
    const message = `${sampled}${plural(files, 'file')} on the server ${what}${before.files > 0 ? ' over the last 24 hours' : ''}.`;
    return [{ ...joined(before, now), files, sign, message }];
  };

  if (evidence.sourceEmpty) {
    const message = 'The folder on the server is empty, as when its disk is not mounted.';
    return () => [{ ...piles.gone.now, sign: 'source-empty', message }];
  }
  return (copy) => [
    ...judgeLosses(piles.gone, copy, limits),
    ...summed(
      'mangled',
      (count) => tooManyMangled(count, copy, limits),
      'became empty, zero-filled, cut off or scrambled',
      evidence.projectedMangled,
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

export function findingOf({ sign, message, files, bytes, marks }: Charge): Finding {
  const tally = new Tally();
  const places = new Set<string | undefined>();
  for (const { path, size } of marks) {
    tally.add(path, size);
    places.add(packagesFolderOf(path));
  }
  const [packages] = places.size === 1 && sign !== 'source-empty' ? places : [];
  return { sign, message, files, bytes, folders: tally.byFolder(), ...(packages && { packages }) };
}

/** The fewest of `population` that are bad, with 99% confidence, if `bad` of a sample were (Wilson's bound). */
export function atLeast(bad: number, sampled: number, population: number): number {
  if (sampled >= population || bad === 0) return bad;
  const z = 2.33;
  const margin = z * Math.sqrt((bad * (sampled - bad)) / sampled + (z * z) / 4);
  return Math.max(bad, Math.floor((population * (bad + (z * z) / 2 - margin)) / (sampled + z * z)));
}
