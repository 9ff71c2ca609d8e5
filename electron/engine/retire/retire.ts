// Erases a copy. The order lets a kill at any point be finished by another run, and "erased" never come early:
// note it, unmake the mirror, erase, flush, see that the disk is still there, note that, and tidy up.
import { LifeboatError, toFailure } from '#shared/errors.ts';
import type { Context } from '../context.ts';
import { disk } from '../disk/disk.ts';
import { listIfPresent, removeAll, unlockFolder } from '../disk/files.ts';
import { flushFolder } from '../disk/flush.ts';
import { accepts } from '../disk/traits.ts';
import { lockDrills } from '../drill/scratch.ts';
import { publishReport } from '../fleet/publish.ts';
import { Meter } from '../meter.ts';
import { findRegistration, mirrorNames, unregister } from '../mirror/registry.ts';
import { recordRetirement, type Retirement } from '../mirror/retired.ts';
import { twinsOf } from '../store/document.ts';
import { type Layout, layoutOf } from '../store/layout.ts';
import { isLitter } from '../store/litter.ts';
import { lockMirror } from '../store/lock.ts';
import { readState } from '../store/state.ts';
import { isoTime } from '../time.ts';
import { display, join } from '../tree/names.ts';
import { eraseTree } from './erase.ts';
import { checkReachable, HELD, isMarked, markOf, subjectOf } from './plan.ts';
import { eraseDrills, eraseTraces } from './traces.ts';

export { NO_WIPE, planRetirement, type RetirementPlan } from './plan.ts';

export interface RetireReport {
  name: string;
  folder: string;
  /** What else was in the folder, and so still is. */
  left: string[];
  /** `none` if there is no fleet to tell. */
  fleet: 'reported' | 'none' | 'failed';
  fleetFault?: string;
}

export function refuseHeld(name: string): never {
  const message = `${HELD} Nothing was erased. Recover from ${name} first, or add --even-if-held.`;
  throw new LifeboatError('usage', message);
}

/** Renames need no room, so a full disk can be cleared too. */
function unmake(layout: Layout): void {
  const [identity, identityTwin] = twinsOf(layout.identity);
  const [mark, markTwin] = twinsOf(markOf(layout));
  if (disk.lstat(identityTwin)) disk.rename(identityTwin, markTwin);
  if (disk.lstat(identity)) disk.rename(identity, mark);
  flushFolder(layout.private);
}

async function eraseContent(subject: Retirement, meter: Meter): Promise<void> {
  const layout = layoutOf(subject.folder);
  const kept = [layout.lock, ...twinsOf(markOf(layout))];
  const parts = disk.list(layout.private).map((part) => join(layout.private, part));
  const { dev = 0, mode = 0o700 } = disk.lstat(layout.root) ?? {};
  unlockFolder(layout.root, mode);
  meter.begin('erasing');
  for (const path of [layout.readme, layout.current, ...parts.filter((part) => !kept.includes(part))])
    await eraseTree(path, dev, meter);
  // On a disk that was pulled out, everything looks as if it had gone.
  if (!isMarked(subject))
    throw new LifeboatError('unavailable', `The disk that holds ${subject.folder} went away.`);
  [layout.private, layout.root].forEach(flushFolder);
}

async function erase(subject: Retirement, evenIfHeld: boolean, context: Context): Promise<void> {
  const { home } = context;
  const { name, id } = subject;
  const layout = layoutOf(subject.folder);
  checkReachable(subject);
  const locks = [await lockMirror(layout)];
  try {
    locks.push(await lockDrills(home, { name, identity: { id } }, false));
    // A sync may have been held since the question was asked.
    if (!evenIfHeld && !isMarked(subject) && readState(layout).hold) refuseHeld(name);
    recordRetirement(home, subject);
    try {
      unmake(layout);
      await Meter.during(context, (meter) => eraseContent(subject, meter));
      eraseTraces(home, subject);
    } catch (error) {
      const { code, message, details } = toFailure(error);
      const cause = code === 'cancelled' ? 'Cancelled.' : message;
      throw new LifeboatError(
        code,
        `${cause} ${name} is only partly erased; retire it again to finish.`,
        details,
      );
    }
    recordRetirement(home, { ...subject, at: isoTime(), erased: true });
  } finally {
    for (const lock of locks) lock.release();
  }
}

/** Returns what is in the folder and was never Lifeboat's. */
function tidy(home: string, subject: Retirement): string[] {
  const layout = layoutOf(subject.folder);
  eraseDrills(home, subject);
  for (const name of mirrorNames(home)) {
    const listed = findRegistration(home, name);
    if (listed?.id === subject.id && listed.folder === subject.folder) unregister(home, name);
  }
  if (isMarked(subject)) [layout.lock, ...twinsOf(markOf(layout))].forEach(removeAll);
  // Another mirror may have been made here since an earlier run, and then this fails.
  const wasOurs = accepts(() => disk.rmdir(layout.private));
  const left = listIfPresent(layout.root);
  if (wasOurs && left.every((name) => isLitter(name) && disk.lstat(join(layout.root, name))?.isFile())) {
    for (const name of left) disk.unlink(join(layout.root, name));
    // It may be the top of a disk.
    accepts(() => disk.rmdir(layout.root));
  }
  return left.filter((name) => !isLitter(name)).map(display);
}

/** Asks nothing: show `planRetirement` first. Run again, it finishes what was cut short, and tells the fleet again. */
export async function retireMirror(
  name: string,
  { evenIfHeld = false }: { evenIfHeld?: boolean | undefined },
  context: Context,
): Promise<RetireReport> {
  const subject = subjectOf(context.home, name);
  if (!subject.erased) await erase(subject, evenIfHeld, context);
  const left = tidy(context.home, subject);
  const { folder } = subject;
  const told = await publishReport(context.home, { insist: true, signal: context.signal });
  if (told?.fault) return { name, folder, left, fleet: 'failed', fleetFault: told.fault.message };
  return { name, folder, left, fleet: told ? 'reported' : 'none' };
}
