// Whether what is to be written fits on the target, and what is replaced in the mirror.
import { hasCode, LifeboatError } from '#shared/errors.ts';
import { formatBytes } from '#shared/format.ts';
import type { Room } from '#shared/restore.ts';
import type { Doomed, Keeper } from '../replaced/keeper.ts';
import type { Target } from '../target/target.ts';
import { type Entry, isFile, type Located } from '../tree/entry.ts';
import { linkGroupOf } from './link-group.ts';

/** By how much the target's files grow. It errs low, since a recovery must not be refused when it would fit. */
export class Growth {
  private total = 0;
  private readonly groups = new Map<string, number>();

  get bytes(): number {
    return Math.max(0, this.total);
  }

  /** `holes` is how many of its bytes take no room. */
  writes(entry: Entry | undefined, holes: number): void {
    if (entry?.kind !== 'file') return;
    const size = Math.max(0, entry.size - holes);
    const group = linkGroupOf(entry);
    if (group && this.groups.has(group)) return;
    if (group) this.groups.set(group, size);
    this.total += size;
  }

  /** The target has this content already, under another of its names. */
  links(group: string): void {
    this.total -= this.groups.get(group) ?? 0;
    this.groups.set(group, 0);
  }

  /** It goes, or is a draft that a write carries on from. */
  frees(found: Located | undefined): void {
    if (isFile(found)) this.total -= found.entry.size;
  }
}

export interface Demand {
  /** The target, as the person named it. */
  label: string;
  growth: Growth;
  doomed: Doomed[];
  dryRun: boolean;
  ignoreSpace: boolean;
}

/** Throws why the run cannot go ahead, or for a dry run, returns that. */
export async function checkRoom(target: Target, keeper: Keeper, demand: Demand): Promise<Room> {
  const { label, growth, doomed, dryRun, ignoreSpace } = demand;
  const needed = growth.bytes;
  const free = needed > 0 ? await target.freeBytes() : undefined;
  const lackingBytes = free !== undefined && free < needed ? needed - Math.max(0, free) : 0;
  try {
    keeper.checkRoom(doomed);
  } catch (error) {
    if (!dryRun || !hasCode(error, 'disk-error', 'disk-full')) throw error;
    return { lackingBytes, refusal: error.message, cannotSave: true };
  }
  if (lackingBytes === 0 || ignoreSpace) return { lackingBytes };
  const refusal = `Nothing was changed: this needs ${formatBytes(needed)} on the disk that holds ${label}, which lacks ${formatBytes(lackingBytes)} of that. Free some space there, or do fewer paths at a time. If it will fit even so, as on a disk that compresses, add --ignore-space.`;
  if (dryRun) return { lackingBytes, refusal };
  throw new LifeboatError('disk-full', refusal);
}
