import { constants, setPriority } from 'node:os';
import { LifeboatError } from '#shared/errors.ts';
import { plural } from '#shared/format.ts';
import type { Context } from '../../../engine/context.ts';
import { drillMirror, type DrillOptions } from '../../../engine/drill/drill.ts';
import { reportedIfChanged } from '../../../engine/fleet/after-run.ts';
import { packInBackground } from '../../../engine/history/pack-in-background.ts';
import { compareSlice } from '../../../engine/verify/compare-slice.ts';
import { readBackSlice } from '../../../engine/verify/read-back.ts';

const CHORES = { 'read-back': readBackSlice, compare: compareSlice, pack: packInBackground };

export type Chore = keyof typeof CHORES;

/** Only on Linux does a thread have a priority of its own. Elsewhere this would slow the whole service for good. */
function lowerPriority(): void {
  try {
    if (process.platform === 'linux') setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // It is refused if the service already runs lower still.
  }
}

export const SCHEDULE_TASKS = {
  async chore({ name, chore }: { name: string; chore: Chore }, context: Context): Promise<null> {
    lowerPriority();
    await reportedIfChanged(name, context, () => CHORES[chore](name, context));
    return null;
  },
  /** Its result is in the mirror's status, so one that could not be stored there is a failure to show. */
  async drill({ name, ...options }: { name: string } & DrillOptions, context: Context): Promise<null> {
    if (options.background) lowerPriority();
    const { notStored, problemCount } = await drillMirror(name, options, context);
    if (!notStored) return null;
    const outcome = problemCount === 0 ? 'passed' : `found ${plural(problemCount, 'problem')}`;
    throw new LifeboatError(
      'disk-error',
      `The drill ${outcome}, but its result could not be stored. ${notStored}`,
    );
  },
};
