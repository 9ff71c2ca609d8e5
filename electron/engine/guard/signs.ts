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

/**
 * Dates that a tool stamps on all it writes, as npm does on every release. They show in files that changed size
 * under them, which rot never does, at least as often as in files that did not.
 */
export function fixedDates(replacements: Replacement[]): Set<bigint> {
  const lead = new Map<bigint, number>();
  for (const { before, after } of replacements) {
    const { size, mtime } = before.entry;
    if (after.entry.mtime === mtime)
      lead.set(mtime, (lead.get(mtime) ?? 0) + (after.entry.size === size ? -1 : 1));
  }
  return new Set([...lead].filter(([, resized]) => resized >= 0).map(([date]) => date));
}

export function signOf(
  { before: { path, entry: old }, after, onlyIfSame, displaced }: Succession,
  { size, mtime }: FileEntry,
  now: number,
  fixed: Set<bigint>,
): Mark['sign'] | undefined {
  if (onlyIfSame) return 'gone';
  if (size === 0 && old.size > 0) return 'mangled';
  if (size === old.size && mtime === old.mtime && !fixed.has(mtime))
    return displaced ? 'gone' : 'silent-change';
  // Any edit takes a file with a date in the future back to today.
  if (mtime >= old.mtime || Number(old.mtime / 1_000_000n) > now + DAY_MS) return undefined;
  // An older file from elsewhere is no edit of this one, as when a shot is cut and the rest renumbered.
  return displaced || after.path !== path ? 'gone' : 'back-in-time';
}
