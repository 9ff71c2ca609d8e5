// Which listing is likeliest to be the bad restore as it first was, and which can best be spared. Pure.
import type { BaseHeader } from './chain.ts';

export const MAX_BASES = 32;
/** Work that is taken into a base goes to review, while most of what a restore brings agrees with any base. */
const WORK_WEIGHT = 5;

type Summary = Pick<BaseHeader, 'heldSince' | 'score' | 'changes'>;

/** Of the files that one listing added or changed, how many look put back from a backup, and how many newly made. */
export interface Arrivals {
  restored: number;
  worked: number;
}

/**
 * The score climbs for as long as a restore goes on, through any number of listings, and falls with the work that
 * follows. So the restore ended where it is highest. What came before a restore does not count against it.
 */
export function scoreAfter(before: number, { restored, worked }: Arrivals): number {
  const gain = restored - worked;
  return Math.max(0, before + (gain > 0 ? gain : WORK_WEIGHT * gain));
}

/** Among one hold's listings, oldest first. If none looks like a restore, the first has the least work in it. */
export function suggestedAmong<Header extends Summary>(
  all: Header[],
  heldSince: string | undefined,
): Header | undefined {
  const own = all.filter((header) => header.heldSince === heldSince);
  const highest = Math.max(...own.map(({ score }) => score));
  return own.find(({ score }) => score === highest);
}

/**
 * The index of the listing that differs least from its neighbours. Each hold's first, suggested and last stay; if
 * there are no others, the oldest of all goes.
 */
export function leastNeeded(all: Summary[]): number {
  const sizeOf = ({ changes }: Summary): number => changes.added + changes.changed + changes.removed;
  const losses = all.map((header, index) => {
    const [before, after] = [all[index - 1], all[index + 1]];
    const { heldSince } = header;
    const isInner = before?.heldSince === heldSince && after?.heldSince === heldSince;
    return isInner && header !== suggestedAmong(all, heldSince) ? sizeOf(header) + sizeOf(after) : Infinity;
  });
  return losses.indexOf(Math.min(...losses));
}
