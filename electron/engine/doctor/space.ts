import { homedir } from 'node:os';
import { LifeboatError } from '#shared/errors.ts';
import { formatBytes } from '#shared/format.ts';
import { disk, diskFull } from '../disk/disk.ts';
import { diskPath } from '../disk/files.ts';
import { belowFloor } from '../history/pruning.ts';
import type { Subject } from '../setup/subject.ts';
import { readState } from '../store/state.ts';
import type { Need } from './need.ts';
import type { Outcome } from './sheet.ts';

/** With less, a sync could not even keep its books. */
const LEAST_FREE_BYTES = 256 << 10;

/** Of the disk that the copy is on. Throws if the next sync cannot fit. `need` is absent if it is not known. */
export function checkSpace(
  { mirror, away }: Subject,
  need: Need | undefined,
): Outcome & { freeBytes: number } {
  if (away) throw away;
  if (!mirror) {
    const freeBytes = disk.space(diskPath(homedir())).free;
    const detail = `The copy has no folder yet. This computer's home folder has ${formatBytes(freeBytes)} free.`;
    return { freeBytes, state: 'note', detail };
  }
  const { layout, registration } = mirror;
  disk.checkWritable(layout.private);
  const freeBytes = disk.space(layout.root).free;
  if (freeBytes < LEAST_FREE_BYTES) throw diskFull(registration.folder);
  const free = `${formatBytes(freeBytes)} free for ${registration.folder}`;
  if (need && need.least > freeBytes) {
    throw new LifeboatError(
      'disk-full',
      `There is ${free}, and the next sync needs about ${formatBytes(need.least)}; ` +
        `free ${formatBytes(need.least - freeBytes)} more, shorten history, or leave something out of the mirror.`,
    );
  }
  const detail = `${free}. ${describeNeed(need)}`;
  const warning = (remedy: string): Outcome & { freeBytes: number } => ({
    freeBytes,
    state: 'warning',
    detail,
    remedy,
  });
  if (need && need.most > freeBytes)
    return warning(`Free ${formatBytes(need.most - freeBytes)} more, or the sync may not fit.`);
  if (!need && readState(layout).lastSync?.error?.code === 'disk-full')
    return warning('The last sync did not fit. Free some space, and sync again.');
  const lacking = belowFloor(mirror, need?.most ?? 0);
  if (lacking > 0)
    return warning(`Free ${formatBytes(lacking)} more, or history will lose its oldest snapshots early.`);
  return { freeBytes, state: need ? 'fine' : 'note', detail };
}

function describeNeed(need: Need | undefined): string {
  if (!need) return 'This test could not find out how much the next sync needs.';
  return need.most > 0
    ? `The next sync needs up to ${formatBytes(need.most)}.`
    : 'The next sync needs next to none of it.';
}
