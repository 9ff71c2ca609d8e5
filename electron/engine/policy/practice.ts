// A practice mirror holds a generated film and reaches no server, so a policy leaves it alone and no fleet hears of it.
import { dirname, join } from 'node:path';
import { disk } from '../disk/disk.ts';
import { diskPath, makeFolderAndParents, writeAtomically } from '../disk/files.ts';
import { realFolder } from '../mirror/folders.ts';

export const practiceMirrorFolder = (home: string): string => join(home, 'practice', 'mirror');
export const demoMirrorFolder = (home: string): string => join(dirname(home), 'mirror');

const demoMark = (home: string): string => join(home, 'made-by-demo');

/** The mark outlives `demo --keep`, whose home later commands may be pointed at. */
export function makeDemoHome(home: string): void {
  makeFolderAndParents(diskPath(home));
  writeAtomically(diskPath(demoMark(home)), '');
}

/** What cannot be examined is taken for real. */
function isSeen(check: () => boolean): boolean {
  try {
    return check();
  } catch {
    return false;
  }
}

export const isDemoHome = (home: string): boolean =>
  isSeen(() => disk.lstat(diskPath(demoMark(home))) !== undefined);

/** `folder` has its links resolved. */
export function isPractice(home: string, folder: string): boolean {
  const own = isDemoHome(home) ? demoMirrorFolder(home) : practiceMirrorFolder(home);
  return isSeen(() => realFolder(own) === folder);
}
