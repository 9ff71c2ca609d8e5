import type { Context } from '../../engine/context.ts';
import { addMirror, openMirror, syncMirror, verifyMirror } from '../../engine/index.ts';
import { previewSync } from '../../engine/sync/preview.ts';
import type { SyncOptions } from '../../engine/sync/sync.ts';
import type { VerifyOptions } from '../../engine/verify/verify.ts';
import { findEdits } from '../../engine/watch/edits.ts';
import { summarise, summariseVerify } from './summary.ts';
import { DOCTOR_TASKS } from './tasks/doctor.ts';
import { FILES_TASKS } from './tasks/files.ts';
import { FLEET_TASKS } from './tasks/fleet.ts';
import { MIRROR_TASKS } from './tasks/mirror.ts';
import { RECOVER_TASKS } from './tasks/recover.ts';
import { REVIEW_TASKS } from './tasks/review.ts';
import { SETTINGS_TASKS } from './tasks/settings.ts';
import { SETUP_TASKS } from './tasks/setup.ts';
import { SCHEDULE_TASKS } from './tasks/schedule.ts';

/** The engine's work that a worker thread can be given. The service imports only the types of this file. */
export const TASKS = {
  add: addMirror,
  open: openMirror,
  findEdits,
  sync: async ({ name, ...options }: { name: string } & SyncOptions, context: Context) =>
    summarise(await syncMirror(name, options, context)),
  preview: ({ name }: { name: string }, context: Context) => previewSync(name, {}, context),
  verify: async ({ name, ...options }: { name: string } & VerifyOptions, context: Context) =>
    summariseVerify(await verifyMirror(name, options, context), options.source),
  ...FILES_TASKS,
  ...MIRROR_TASKS,
  ...SETUP_TASKS,
  ...DOCTOR_TASKS,
  ...SETTINGS_TASKS,
  ...SCHEDULE_TASKS,
  ...RECOVER_TASKS,
  ...REVIEW_TASKS,
  ...FLEET_TASKS,
};

export type TaskName = keyof typeof TASKS;
export type TaskInput<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[0];
export type TaskOutput<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;
