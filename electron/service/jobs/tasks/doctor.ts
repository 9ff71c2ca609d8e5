import type { DoctorOutputs } from '#shared/api/doctor.ts';
import type { Check } from '#shared/doctor.ts';
import { LifeboatError } from '#shared/errors.ts';
import type { Context } from '../../../engine/context.ts';
import { examine, type ExamineOptions } from '../../../engine/doctor/doctor.ts';
import { examineMachine } from '../../../engine/doctor/machine.ts';
import { supportReport } from '../../../engine/doctor/report.ts';
import { installKey } from '../../../engine/setup/key/install.ts';
import { subjectOf, type Wanted } from '../../../engine/setup/subject.ts';

/** A test has its thread to itself, and this is how far it has come. */
let stepsSoFar: Check[] | null = null;
let result: DoctorOutputs['testConnection'] | undefined;

export const DOCTOR_TASKS = {
  async testConnection(
    {
      wanted,
      hostKey,
      serverCommands,
    }: { wanted: Wanted; hostKey?: string | undefined } & Pick<ExamineOptions, 'serverCommands'>,
    context: Context,
  ) {
    const subject = { ...subjectOf(context.home, wanted), hostKey };
    const checkup = await examine(
      subject,
      { serverCommands, onSteps: (steps) => (stepsSoFar = steps) },
      context,
    );
    const report = await supportReport(await examineMachine(context.home), [{ subject, checkup }]);
    result = { checkup, report };
    // Thrown as from any other job, so that a kept password which was refused is forgotten.
    const { failure } = checkup;
    if (failure?.code === 'sign-in-needed') throw new LifeboatError(failure.code, failure.message);
    return result;
  },
  refusedTest: () => result,
  followTest: (): Check[] | null => stepsSoFar,
  setUpKey: (wanted: Wanted, context: Context) => installKey(subjectOf(context.home, wanted), context),
};
