import type { Day, HoldMap } from '#shared/api/mirror.ts';
import { LifeboatError } from '#shared/errors.ts';
import { packagesBehind } from '#shared/guard.ts';
import type { Context } from '../../../engine/context.ts';
import { mapHold } from '../../../engine/guard/hold-map.ts';
import { configure, mirrorStatus, setPinned } from '../../../engine/index.ts';
import { replaceHostKey } from '../../../engine/setup/replace-host-key.ts';
import { recentDays } from '../../../engine/status/days.ts';
import { patternFor } from '../../../engine/tree/patterns.ts';

interface Named {
  name: string;
}

export const MIRROR_TASKS = {
  replaceHostKey,

  recentDays: async ({ name }: Named, { home }: Context): Promise<Day[]> => recentDays(home, name),

  mapHold: async ({ name, folder }: Named & { folder: string[] }, { home }: Context): Promise<HoldMap> =>
    mapHold(home, name, folder),

  async keepCopy({ name }: Named, { home }: Context): Promise<null> {
    const { hold } = mirrorStatus(home, name);
    if (!hold) throw new LifeboatError('usage', `${name} is no longer held, so there is nothing to decide.`);
    await setPinned(home, name, hold.snapshot, true);
    return null;
  },

  async unguardPackages({ name }: Named, { home }: Context): Promise<null> {
    const { hold } = mirrorStatus(home, name);
    const packages = hold && packagesBehind(hold);
    if (!packages) throw new LifeboatError('usage', `${name} is not held over installed packages alone.`);
    await configure(home, name, (configuration) => {
      configuration.scratch = [...new Set([...configuration.scratch, `${packages}/`])];
    });
    return null;
  },

  async excludePath({ name, path }: Named & { path: string }, { home }: Context): Promise<null> {
    await configure(home, name, (configuration) => {
      configuration.excludes = [...new Set([...configuration.excludes, patternFor(path)])];
    });
    return null;
  },

  async setStaleLimit({ name, seconds }: Named & { seconds: number }, { home }: Context): Promise<null> {
    await configure(home, name, (configuration) => void (configuration.staleAfterSeconds = seconds));
    return null;
  },
};
