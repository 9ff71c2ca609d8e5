import type { FLEET_INPUTS } from '#shared/api/fleet.ts';
import type { RETIRE_INPUTS } from '#shared/api/retire.ts';
import type { Handlers } from '../dispatch.ts';
import type { Jobs } from '../jobs/jobs.ts';
import { runInWorker } from '../jobs/run-in-worker.ts';
import type { Questions } from '../secrets/questions.ts';

type Calls = keyof typeof FLEET_INPUTS | keyof typeof RETIRE_INPUTS;

export function fleetHandlers(jobs: Jobs, questions: Questions): Pick<Handlers, Calls> {
  return {
    readFleet: ({ jobId, unattended, ...wanted }) =>
      jobs.run(jobId, (context) =>
        runInWorker('readFleet', wanted, { ...context, askSecret: unattended ? undefined : questions.ask }),
      ),
    publicKey: (input) => jobs.runTask('publicKey', input),
    planRetirement: (input) => jobs.runTask('planRetirement', input),
    retireMirror: (input) => jobs.runTask('retireMirror', input),
    forgetRetirement: (input) => jobs.runTask('forgetRetirement', input),
  };
}
