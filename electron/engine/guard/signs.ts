// What sizes, dates and paths alone say about a file whose content changed. Pure.
import type { Replacement } from '../plan/plan.ts';
import { DAY_MS } from '../time.ts';
import type { FileEntry } from '../tree/entry.ts';
import type { Mark } from './judge.ts';

/** One old file, and the new one that stands for it. */
export interface Succession extends Omit<Replacement, 'displaces'> {
  /** `after` is another file, moved on top of `before`. */
  displaced?: boolean;
}

export function successionsOf(pair: Replacement): Succession[] {
  return pair.displaces ? [pair, { before: pair.displaces, after: pair.after, displaced: true }] : [pair];
}

export function signOf(
  { before: { path, entry: old }, after, onlyIfSame, displaced }: Succession,
  { size, mtime }: FileEntry,
  now: number,
): Mark['sign'] | undefined {
  if (onlyIfSame) return 'gone';
  if (size === 0 && old.size > 0) return 'mangled';
  if (size === old.size && mtime === old.mtime) return displaced ? 'gone' : 'silent-change';
  // Any edit takes a file with a date in the future back to today.
  if (mtime >= old.mtime || Number(old.mtime / 1_000_000n) > now + DAY_MS) return undefined;
  // An older file from elsewhere is no edit of this one, as when a shot is cut and the rest renumbered.
  return displaced || after.path !== path ? 'gone' : 'back-in-time';
}
