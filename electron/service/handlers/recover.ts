import { jobDoing, NEW_RECOVERY, type RecoverOutputs, WORKS } from '#shared/api/recover.ts';
import { hasCode, LifeboatError, toFailure } from '#shared/errors.ts';
import { isActive } from '#shared/jobs.ts';
import { mirrorStatus } from '../../engine/status/status.ts';
import type { Handlers } from '../dispatch.ts';
import type { Jobs } from '../jobs/jobs.ts';
import type { PracticeRun } from '../practice.ts';
import { checkReady, outOfStep, withAnswers } from '../recover/answers.ts';
import { undoable } from '../recover/undo.ts';
import { carryOut } from '../recover/work.ts';
import type { Recoveries } from '../recoveries.ts';
import type { Questions } from '../secrets/questions.ts';
import { typedPath } from '../typed-path.ts';

export function recoverHandlers(
  home: string,
  jobs: Jobs,
  practice: PracticeRun,
  questions: Questions,
  recoveries: Recoveries,
): Pick<Handlers, keyof RecoverOutputs> {
  /** Another window must not move the ground under running work. */
  function checkIdle(name: string): void {
    const own = jobs.list().filter((job) => job.mirror === name);
    if (jobDoing(recoveries.of(name).work, own))
      throw new LifeboatError('busy', `The recovery of ${name} is at work; wait for it, or cancel it.`);
  }

  return {
    answerRecovery({ name, answers }) {
      checkIdle(name);
      recoveries.update(name, withAnswers(recoveries.of(name), answers));
      return null;
    },
    startRecovery({ name, work, answers }) {
      checkIdle(name);
      const status = mirrorStatus(home, name);
      const recovery = withAnswers(recoveries.of(name), answers);
      checkReady(work, recovery);
      const now = new Date().toISOString();
      if (work === 'undo') recovery.undoingSince ??= now;
      if (work === 'overwrite' || work === 'apply') {
        recovery.replacingSince ??= now;
        recovery.undoingSince = undefined;
      }
      // A recovery takes no lock, so a scheduled sync would not know to give way.
      for (const job of jobs.list())
        if (job.mirror === name && job.scheduled && isActive(job)) jobs.cancel(job.id);
      return jobs.start(name, WORKS[work].kind, async (context) => {
        recoveries.update(name, { ...recovery, work });
        try {
          if (practice.owns(status)) await practice.openStudio();
          const results = await carryOut(work, name, recovery, { ...context, askSecret: questions.ask });
          recoveries.update(name, { step: WORKS[work].leadsTo, ...results, work: null });
          return null;
        } catch (error) {
          if (!hasCode(error, 'cancelled')) recoveries.update(name, { failure: toFailure(error) });
          throw error;
        }
      });
    },
    endRecovery({ name }) {
      checkIdle(name);
      recoveries.end(name);
      return null;
    },
    listBases: (input) => jobs.runTask('listBases', input),
    newestPlan: (input) => jobs.runTask('findPlan', input),
    async adoptPlan({ name, plan: wanted }) {
      const plan = await jobs.runTask('findPlan', { name, plan: wanted });
      if (!plan) throw new LifeboatError('not-found', 'That plan is no longer kept; make a new one.');
      checkIdle(name);
      const answers = {
        story: 'worked',
        target: plan.source,
        at: plan.snapshot,
        base: plan.base ?? '',
        sshConfig: plan.sshConfig ?? '',
      } as const;
      const { replacingSince, target, hostKey, movesMirror } = recoveries.of(name);
      const ofServer = target === plan.source && { hostKey, movesMirror };
      recoveries.update(name, {
        ...NEW_RECOVERY,
        ...answers,
        ...ofServer,
        plan,
        replacingSince,
        step: 'review',
      });
      return null;
    },
    async moveMirror({ name }) {
      const { target, sshConfig } = recoveries.of(name);
      const changes = { source: target, ...(sshConfig && { 'ssh-config': sshConfig }) };
      const outcome = await jobs.runTask('saveSettings', { name, changes });
      if ('errors' in outcome) throw new LifeboatError('usage', Object.values(outcome.errors).join(' '));
      return null;
    },
    listUndoable({ name }) {
      return jobs.runTask('replacedBetween', { name, ...undoable(recoveries.of(name)) });
    },
    listReplaced: (input) => jobs.runTask('listReplaced', input),
    saveSheets({ name, folder, by }) {
      const { plan } = recoveries.of(name);
      if (!plan) throw outOfStep();
      return jobs.runTask('saveSheets', {
        name,
        plan: plan.plan,
        by,
        folder: typedPath(folder, 'folder-unusable'),
      });
    },
    readSheets: ({ name, path }) => jobs.runTask('readSheets', { name, path: typedPath(path, 'usage') }),
  };
}
