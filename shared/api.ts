import { z } from 'zod';
import { ACTIVITY_INPUTS, type ActivityOutputs } from './api/activity.ts';
import { DOCTOR_INPUTS, type DoctorOutputs } from './api/doctor.ts';
import { text } from './api/fields.ts';
import { FILES_INPUTS, type FilesOutputs } from './api/files.ts';
import { FLEET_INPUTS, type FleetOutputs } from './api/fleet.ts';
import type { AlertsOverview } from './api/alerts.ts';
import { MIRROR_INPUTS, type MirrorOutputs, type Rehearsals } from './api/mirror.ts';
import { RECOVER_INPUTS, type RecoverOutputs, type Recovery } from './api/recover.ts';
import { RETIRE_INPUTS, type RetireOutputs } from './api/retire.ts';
import { REVIEW_INPUTS, type ReviewOutputs } from './api/review.ts';
import { SETTINGS_INPUTS, type SettingsOutputs } from './api/settings.ts';
import { SETUP_INPUTS, type SetupOutputs } from './api/setup.ts';
import type { Failure } from './errors.ts';
import type { Reporting } from './fleet.ts';
import type { Job } from './jobs.ts';
import type { PolicyState } from './policy.ts';
import type { SyncPreview } from './preview.ts';
import type { Progress } from './progress.ts';
import type { Question } from './secrets.ts';
import type { MirrorStatus } from './status.ts';
import type { Outlook, WatchState } from './unattended.ts';

const nothing = z.strictObject({});

/** Every call that the window can make, by its input. */
export const CALL_INPUTS = {
  overview: nothing,
  listHosts: z.strictObject({ sshConfig: text.optional() }),
  openMirror: z.strictObject({ folder: text, name: text.optional(), sshConfig: text.optional() }),
  startSync: z.strictObject({ name: text, hostKey: text.optional(), accept: z.boolean().optional() }),
  /** `jobId` is the caller's own, to cancel it by. */
  previewSync: z.strictObject({ name: text, jobId: z.uuid() }),
  startVerify: z.strictObject({
    name: text,
    source: z.boolean().optional(),
    repair: z.boolean().optional(),
    acceptLoss: z.boolean().optional(),
  }),
  startDrill: z.strictObject({ name: text, full: z.boolean().optional() }),
  cancelJob: z.strictObject({ jobId: z.uuid() }),
  startPractice: nothing,
  workADay: nothing,
  ...FILES_INPUTS,
  ...ACTIVITY_INPUTS,
  ...MIRROR_INPUTS,
  ...SETUP_INPUTS,
  ...DOCTOR_INPUTS,
  ...SETTINGS_INPUTS,
  ...RECOVER_INPUTS,
  ...REVIEW_INPUTS,
  ...FLEET_INPUTS,
  ...RETIRE_INPUTS,
};

interface CallOutputs
  extends
    FilesOutputs,
    ActivityOutputs,
    MirrorOutputs,
    SetupOutputs,
    DoctorOutputs,
    SettingsOutputs,
    RecoverOutputs,
    FleetOutputs,
    RetireOutputs,
    ReviewOutputs {
  overview: Overview;
  listHosts: string[];
  openMirror: MirrorStatus;
  startSync: Job;
  previewSync: SyncPreview;
  startVerify: Job;
  startDrill: Job;
  cancelJob: null;
  startPractice: Job;
  workADay: null;
}

/** Every event that the service sends. Events only make the window quick: the overview holds the whole truth. */
export type ServiceEvent = { name: 'changed' } | { name: 'progress'; jobId: string; progress: Progress };

export interface Overview {
  mirrors: MirrorStatus[];
  /** The latest job of each kind on each mirror, oldest first. */
  jobs: Job[];
  practice: Practice | null;
  /** What jobs are waiting to be told, oldest first. */
  questions: Question[];
  /** How many passphrases and passwords the service holds in memory. */
  keptSecrets: number;
  alerts: AlertsOverview;
  /** Null if there is none. */
  policy?: PolicyState | null;
  /** By the mirror's name. */
  outlooks: Record<string, Outlook>;
  /** Only for mirrors that are within reach. */
  watches: Record<string, WatchState>;
  /** Only for mirrors whose recovery has begun, and has not been finished. */
  recoveries: Record<string, Recovery>;
  /** Null unless the policy names a fleet. */
  reporting?: Reporting | null;
}

export interface Practice {
  /** The name of the practice studio's mirror. */
  mirror: string;
  /** The last day's work, if there has been one since the service started. */
  workday: { at: string; edited: number; added: number; removed: number } | null;
  rehearsals: Rehearsals;
}

export type CallName = keyof typeof CALL_INPUTS;
export type CallInput<Name extends CallName> = z.infer<(typeof CALL_INPUTS)[Name]>;
export type CallOutput<Name extends CallName> = CallOutputs[Name];

/** Failures travel as values, since an error thrown across processes keeps only its message. */
export type Result<Value> = { ok: true; value: Value } | { ok: false; failure: Failure };
