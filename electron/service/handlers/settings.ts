import { randomUUID } from 'node:crypto';
import type { SETTINGS_INPUTS } from '#shared/api/settings.ts';
import { isActive } from '#shared/jobs.ts';
import { configurationOf } from '../../engine/manage/configure.ts';
import { removeMirror } from '../../engine/manage/remove.ts';
import type { Handlers } from '../dispatch.ts';
import type { Jobs } from '../jobs/jobs.ts';
import { runInWorker } from '../jobs/run-in-worker.ts';
import { showSettings } from '../shown-settings.ts';

export function settingsHandlers(home: string, jobs: Jobs): Pick<Handlers, keyof typeof SETTINGS_INPUTS> {
  return {
    readSettings: ({ name }) => showSettings(configurationOf(home, name)),
    saveSettings: (input) => jobs.run(randomUUID(), (context) => runInWorker('saveSettings', input, context)),
    sizeExcluded: (input) => runInWorker('sizeExcluded', input, { home }),
    pruneMirror: ({ jobId, ...input }) =>
      jobs.run(jobId, (context) => runInWorker('pruneNow', input, context)),
    removeMirror({ name }) {
      removeMirror(home, name);
      for (const job of jobs.list()) if (job.mirror === name && isActive(job)) jobs.cancel(job.id);
      return null;
    },
  };
}
