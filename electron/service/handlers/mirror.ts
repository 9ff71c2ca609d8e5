import { randomUUID } from 'node:crypto';
import type { MirrorOutputs } from '#shared/api/mirror.ts';
import { setPaused } from '../../engine/manage/controls.ts';
import type { Handlers } from '../dispatch.ts';
import { askToStop, commandLineJobs } from '../jobs/beacons.ts';
import type { Jobs } from '../jobs/jobs.ts';
import { runInWorker } from '../jobs/run-in-worker.ts';
import type { PracticeRun } from '../practice.ts';
import type { Questions } from '../secrets/questions.ts';
import { typedPath } from '../typed-path.ts';

export function mirrorHandlers(
  home: string,
  jobs: Jobs,
  practice: PracticeRun,
  questions: Questions,
): Pick<Handlers, keyof MirrorOutputs> {
  return {
    recentDays: (input) => jobs.runTask('recentDays', input),
    mapHold: (input) => jobs.runTask('mapHold', input),
    keepCopy: (input) => jobs.runTask('keepCopy', input),
    unguardPackages: (input) => jobs.runTask('unguardPackages', input),
    excludePath: (input) => jobs.runTask('excludePath', input),
    pauseMirror({ name }) {
      setPaused(home, name, true);
      // A paused sync would stop only at its next commit, and hold the line until then.
      for (const { id, mirror, kind, commandLine } of [...commandLineJobs(home), ...jobs.list()]) {
        if (mirror !== name || kind !== 'sync') continue;
        if (commandLine) askToStop(home, id);
        else jobs.cancel(id);
      }
      return null;
    },
    resumeMirror({ name }) {
      setPaused(home, name, false);
      return null;
    },
    async replaceHostKey({ sshConfig, ...place }) {
      const wanted = { ...place, sshConfig: sshConfig && typedPath(sshConfig, 'bad-ssh-config') };
      await jobs.run(randomUUID(), (context) =>
        runInWorker('replaceHostKey', wanted, { ...context, askSecret: questions.ask }),
      );
      return null;
    },
    async rehearse({ drill }) {
      await jobs.run(randomUUID(), (context) => practice.rehearse(drill, context));
      return null;
    },
  };
}
