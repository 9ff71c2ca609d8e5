import type { CallInput } from '#shared/api.ts';
import type { BroughtBack } from '#shared/api/files.ts';
import type { Context } from '../../../engine/context.ts';
import { diskPath } from '../../../engine/disk/files.ts';
import { discardEdit } from '../../../engine/history/edits.ts';
import { discardEdits, restoreMirror, setPinned } from '../../../engine/index.ts';
import { loadMirror } from '../../../engine/mirror/mirror.ts';
import { type Filled, takeWorkingCopy } from '../../../engine/restore/working-copy.ts';
import { type BytePath, display, join } from '../../../engine/tree/names.ts';

const EXAMPLES = 50;

type Placed = BroughtBack & { place: BytePath };

function summarise(
  { restored, bytes, present, differing, failed }: Filled,
  place: BytePath,
  incomplete: boolean,
): Placed {
  return {
    ...{ place, location: display(place), restored, bytes, present, incomplete },
    differing: { first: differing.slice(0, EXAMPLES), count: differing.length },
    failed: { first: failed.slice(0, EXAMPLES), count: failed.length },
  };
}

export const FILES_TASKS = {
  async restorePath(
    { name, snapshot, key, target }: CallInput<'restorePath'>,
    context: Context,
  ): Promise<Placed> {
    const path = key as BytePath;
    const report = await restoreMirror(name, { target, at: snapshot, exactPaths: [path] }, context);
    return summarise(report, join(diskPath(report.target), path), report.partial || report.unread.length > 0);
  },
  async takeCopy({ name, snapshot, key, target }: CallInput<'takeCopy'>, context: Context): Promise<Placed> {
    const copy = await takeWorkingCopy(name, { target, at: snapshot, path: key as BytePath }, context);
    return summarise(copy, copy.place, copy.incomplete);
  },
  async discardEdits({ name, key }: CallInput<'discardEdits'>, { home }: Context): Promise<null> {
    await (key === undefined
      ? discardEdits(home, name)
      : discardEdit(loadMirror(home, name), key as BytePath));
    return null;
  },
  async setPinned({ name, snapshot, pinned }: CallInput<'setPinned'>, { home }: Context): Promise<null> {
    await setPinned(home, name, snapshot, pinned);
    return null;
  },
};
