import { constants, setPriority } from 'node:os';
import type { Context } from '../../../engine/context.ts';
import { packInBackground } from '../../../engine/history/pack-in-background.ts';
import { compareSlice } from '../../../engine/verify/compare-slice.ts';
import { readBackSlice } from '../../../engine/verify/read-back.ts';
import type { Chore } from '../../schedule/chores.ts';

const CHORES = { 'read-back': readBackSlice, compare: compareSlice, pack: packInBackground };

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
    await CHORES[chore](name, context);
    return null;
  },
};
