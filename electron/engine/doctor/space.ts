import { homedir } from 'node:os';
import { formatBytes } from '#shared/format.ts';
import { disk, diskFull } from '../disk/disk.ts';
import { diskPath } from '../disk/files.ts';
import { belowFloor } from '../history/pruning.ts';
import type { Subject } from '../setup/subject.ts';
import type { Outcome } from './sheet.ts';

/** With less, a sync could not even keep its books. */
const LEAST_FREE_BYTES = 256 << 10;

/** Of the disk that the copy is on. Throws if no sync could write there. */
export function checkSpace({ mirror, away }: Subject): Outcome & { freeBytes: number } {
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
  const detail = `${formatBytes(freeBytes)} free for ${registration.folder}.`;
  const lacking = belowFloor(mirror, 0);
  if (lacking <= 0) return { freeBytes, state: 'fine', detail };
  const remedy = `Free ${formatBytes(lacking)} more, or history will lose its oldest snapshots early.`;
  return { freeBytes, state: 'warning', detail, remedy };
}
