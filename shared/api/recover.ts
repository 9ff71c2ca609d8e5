// The calls of the Recover tab. The review queue has its own.
import { z } from 'zod';
import type { ApplyReport, ImportReport, SheetRemark } from '../docket.ts';
import type { Failure } from '../errors.ts';
import { type Excerpt, isActive, type Job } from '../jobs.ts';
import type { BaseInfo, PlanSummary } from '../reconcile.ts';
import type { PathTrouble, Proof, ReplacedInfo, RestoreReport } from '../restore.ts';
import { text } from './fields.ts';

export const STORIES = ['gone', 'worked', 'new-server', 'folder'] as const;
const RESTORE_STEPS = ['where', 'plan', 'restored'] as const;
const RECONCILE_STEPS = ['base', 'counts', 'review', 'check', 'applied'] as const;

/** Each piece of work: the kind of job that it is, and the step that shows its result. */
export const WORKS = {
  preview: { kind: 'plan', leadsTo: 'plan' },
  fill: { kind: 'restore', leadsTo: 'restored' },
  overwrite: { kind: 'restore', leadsTo: 'restored' },
  compare: { kind: 'plan', leadsTo: 'counts' },
  check: { kind: 'plan', leadsTo: 'check' },
  apply: { kind: 'reconcile', leadsTo: 'applied' },
  undo: { kind: 'restore', leadsTo: 'undone' },
} as const;

export type Work = keyof typeof WORKS;

/** Of one mirror's jobs, the one that is doing `work`. */
export function jobDoing(work: Work | null, jobs: Job[]): Job | undefined {
  return work ? jobs.find((job) => job.kind === WORKS[work].kind && isActive(job)) : undefined;
}

/** What the person has said, and where they are. An empty text is the mirror's own setting, or none. */
export const answersSchema = z.object({
  story: z.enum(STORIES),
  step: z.enum(['story', ...RESTORE_STEPS, ...RECONCILE_STEPS, 'undone', 'resume']),
  target: text,
  /** The target is a new server, which the mirror is to follow afterwards. */
  movesMirror: z.boolean(),
  sshConfig: text,
  /** The fingerprint that they have confirmed for `target`. */
  hostKey: text,
  at: text,
  paths: z.array(text).max(1000),
  /** A recorded base, a snapshot or a folder. */
  base: text,
});

export type Answers = z.infer<typeof answersSchema>;
export type Story = Answers['story'];
export type RecoveryStep = Answers['step'];

export const NEW_RECOVERY: Recovery = {
  story: 'gone',
  step: 'story',
  target: '',
  sshConfig: '',
  hostKey: '',
  at: '',
  paths: [],
  base: '',
  movesMirror: false,
  work: null,
  failure: null,
  restore: null,
  plan: null,
  apply: null,
  replacingSince: null,
  since: '',
};

const answers = answersSchema.partial().strict();
const named = z.strictObject({ name: text });

export const RECOVER_INPUTS = {
  answerRecovery: z.strictObject({ name: text, answers }),
  /** Saves the answers, and acts on them. Work that writes is refused until its plan has been shown. */
  startRecovery: z.strictObject({
    name: text,
    work: z.enum(Object.keys(WORKS) as Work[]),
    answers,
  }),
  endRecovery: named,
  listBases: named,
  newestPlan: named,
  /** Takes up a plan that was made earlier, or on the command line. */
  adoptPlan: z.strictObject({ name: text, plan: text }),
  moveMirror: named,
  listUndoable: named,
  listReplaced: named,
  saveSheets: z.strictObject({ name: text, folder: text, by: z.enum(['whole', 'folder', 'owner']) }),
  /** One sheet, or a folder of them. */
  readSheets: z.strictObject({ name: text, path: text }),
};

export interface RecoverOutputs {
  answerRecovery: null;
  startRecovery: Job;
  endRecovery: null;
  listBases: BaseInfo[];
  newestPlan: PlanOutcome | null;
  adoptPlan: null;
  moveMirror: null;
  /** What this recovery has replaced or removed, newest first. */
  listUndoable: ReplacedInfo[];
  /** All that any overwrite, apply or undo has saved, newest first. */
  listReplaced: ReplacedInfo[];
  saveSheets: Excerpt<{ file: string; undecided: number }>;
  readSheets: SheetsRead;
}

/** If there is any error, no decision was taken. */
export type SheetsRead =
  | { errors: Excerpt<SheetRemark> }
  | (Pick<ImportReport, 'rows' | 'decided'> & { notes: Excerpt<SheetRemark> });

export interface ProofOutcome extends Omit<Proof, 'unproved'> {
  unproved: Excerpt<PathTrouble>;
}

export interface RestoreOutcome extends Omit<RestoreReport, 'differing' | 'failed' | 'unread' | 'proof'> {
  differing: Excerpt<string>;
  failed: Excerpt<PathTrouble>;
  unread: Excerpt<string>;
  proof: ProofOutcome | null;
  whole: boolean;
}

export interface PlanOutcome extends Omit<PlanSummary, 'unread'> {
  unread: Excerpt<string>;
}

export interface ApplyOutcome extends Omit<ApplyReport, 'skipped' | 'failed' | 'unread' | 'proof'> {
  unread: Excerpt<string>;
  proof: ProofOutcome | null;
  skipped: Excerpt<PathTrouble>;
  failed: Excerpt<PathTrouble>;
  /** This summary stands in for an apply, which found that the decisions had changed since the last. */
  isRenewed?: boolean;
}

/** One mirror's recovery, as far as it has come. */
export interface Recovery extends Answers {
  /** Begun and not finished. With no job running, it was stopped, and can be started again. */
  work: Work | null;
  failure: Failure | null;
  /** The latest of each, a dry run included. After an undo, `restore` is about that. */
  restore: RestoreOutcome | null;
  plan: PlanOutcome | null;
  apply: ApplyOutcome | null;
  /** Undo puts back what has been replaced since then. */
  replacingSince: string | null;
  /** When an unfinished undo first began. What is replaced after that is the undo's own doing. */
  undoingSince?: string | undefined;
  /** What the last undo displaced, work done since the replacing included. */
  displaced?: ReplacedInfo[];
  /** When it came to the step that it is on. */
  since: string;
  /** The mirror's dates at that moment. They may be by another machine's clock, so only a change in them tells. */
  seen?: { mirroredAt: string | null; triedAt: string | null; heldSince: string | null };
}
