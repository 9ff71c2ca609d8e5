// A drill's scratch space. A note of where it is comes first, so that what a killed drill left is always found.
import { hasCode, LifeboatError } from '#shared/errors.ts';
import { formatBytes } from '#shared/format.ts';
import { disk } from '../disk/disk.ts';
import { diskPath, makeFolderAndParents, readWhole, removeAll, writeAtomically } from '../disk/files.ts';
import { sha256 } from '../hash.ts';
import { mirrorAround, realFolder } from '../mirror/folders.ts';
import type { Mirror } from '../mirror/mirror.ts';
import { drillFolder } from '../status/drill-record.ts';
import { type Lock, lockMirror } from '../store/lock.ts';
import { type BytePath, display, fromBuffer, join, nameOf, parentOf, toBuffer } from '../tree/names.ts';
import type { Bounds } from './sample.ts';

/** A block for each file, and something to spare for the disk's other users. */
const ROOM = { perFile: 4096, spare: 16 << 20 };
const CHOOSE_ANOTHER = 'name a folder on another disk with --scratch or the setting drill.scratch';

/** Enough to find a mirror's drills, even once its folder has gone. */
type Drilled = { name: string; identity: { id: string } };

/** One drill of a mirror at a time, for one user. It works like the writer's lock, and is apart from it. */
export async function lockDrills(home: string, mirror: Drilled, background: boolean): Promise<Lock> {
  const own = drillFolder(home, mirror);
  makeFolderAndParents(own);
  const [lock, yielding, wanted] = [join(own, 'lock'), join(own, 'lock.yielding'), join(own, 'lock.wanted')];
  return lockMirror({ private: own, lock, yielding, wanted }, { background }).catch((error: unknown) => {
    if (!hasCode(error, 'busy')) throw error;
    throw new LifeboatError('busy', `A drill of ${mirror.name} is already running; wait for it to finish.`);
  });
}

export function noRoom(folder: BytePath, shortage = ''): LifeboatError {
  const message = `The drill could not run: ${display(parentOf(folder))} has too little room${shortage}. That says nothing of the copy; free some space, or ${CHOOSE_ANOTHER}.`;
  return new LifeboatError('disk-full', message);
}

/** Only the holder of the drills' lock may use one. */
export class Scratch {
  private readonly note: BytePath;
  private readonly name: string;

  constructor(
    private readonly home: string,
    private readonly mirror: Drilled,
  ) {
    const own = drillFolder(home, mirror);
    this.note = join(own, 'scratch');
    this.name = `lifeboat-drill-${sha256(own).slice(0, 12)}`;
  }

  get isLeftOver(): boolean {
    return disk.lstat(this.note) !== undefined;
  }

  /** Makes a private, empty folder in `chosen`, or else in this user's own, with room for `most`. */
  open(chosen: string | undefined, most: Bounds[]): BytePath {
    const parent = chosen === undefined ? drillFolder(this.home, this.mirror) : this.checked(chosen);
    const folder = join(parent, this.name);
    // Its disk may have been away when the note was last acted on.
    removeAll(folder);
    const needed = ROOM.spare + Math.max(...most.map(({ files, bytes }) => bytes + files * ROOM.perFile));
    const { free } = disk.space(parent);
    if (free < needed) throw noRoom(folder, ` (${formatBytes(needed)} needed, ${formatBytes(free)} free)`);
    writeAtomically(this.note, toBuffer(folder));
    disk.mkdir(folder);
    return folder;
  }

  clear(): void {
    const noted = readWhole(this.note);
    const folder = noted && fromBuffer(noted);
    if (folder && nameOf(folder) === this.name) removeAll(folder);
    removeAll(this.note);
  }

  private checked(chosen: string): BytePath {
    const folder = realFolder(chosen);
    const outer = mirrorAround(this.home, folder);
    if (outer) {
      const message = `${folder} lies inside the mirror at ${outer}, so no drill was run; name a scratch folder outside it.`;
      throw new LifeboatError('folder-nested', message);
    }
    // Made for the drill, it could fill the disk beneath one that is unplugged.
    if (disk.lstat(diskPath(folder))?.isDirectory()) return diskPath(folder);
    const message = `There is no folder ${folder}, so no drill was run; make it, plug in its disk, or ${CHOOSE_ANOTHER}.`;
    throw new LifeboatError('folder-unusable', message);
  }
}

/** Clears up after a drill that was killed, so that its space is not lost until the next. It never rejects. */
export async function sweepScratch(home: string, mirror: Mirror): Promise<void> {
  try {
    const scratch = new Scratch(home, mirror);
    if (!scratch.isLeftOver) return;
    const lock = await lockDrills(home, mirror, true);
    try {
      scratch.clear();
    } finally {
      lock.release();
    }
  } catch {
    // A drill is running, or the next one will meet the same fault and report it.
  }
}
