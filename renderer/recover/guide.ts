import type { Answers, Recovery, RecoveryStep, Story, Work } from '#shared/api/recover.ts';
import type { Job } from '#shared/jobs.ts';
import type { MirrorStatus } from '#shared/status.ts';
import type { Controls } from '../mirror/controls.svelte.ts';

/** What every step is given. The service keeps where the person is, so a step keeps only what is being typed. */
export interface Guide {
  name: string;
  status: MirrorStatus;
  jobs: Job[];
  recovery: Recovery;
  controls: Controls;
  /** Another job has the mirror, or the service cannot be heard. */
  busy: boolean;
  answer(answers: Partial<Answers>): Promise<boolean>;
  /** Saves `answers` first. */
  start(work: Work, answers?: Partial<Answers>): Promise<unknown>;
  end(): Promise<unknown>;
}

type Trail = Record<string, RecoveryStep[]>;

const BEGINNING: Trail = { 'What happened': ['story'] };
const TO_A_FOLDER: Trail = {
  ...BEGINNING,
  Where: ['where'],
  Plan: ['plan'],
  Restore: ['restored', 'undone'],
};
const TO_A_SERVER: Trail = { ...TO_A_FOLDER, Resume: ['resume'] };
const TRAILS: Record<Story, Trail> = {
  gone: TO_A_SERVER,
  'new-server': TO_A_SERVER,
  folder: TO_A_FOLDER,
  worked: {
    ...BEGINNING,
    Compare: ['base'],
    Plan: ['counts'],
    Review: ['review'],
    Apply: ['check', 'applied', 'undone'],
    Resume: ['resume'],
  },
};

export function trailOf(story: Story, step: RecoveryStep): { steps: string[]; done: number } {
  const trail = TRAILS[story];
  return { steps: Object.keys(trail), done: Object.values(trail).findIndex((steps) => steps.includes(step)) };
}

/** The mirror has synced since this step was reached, and so its hold is about something else. */
export function isOvertaken({ seen }: Recovery, { hold, mirroredAt }: MirrorStatus): boolean {
  if (!seen || !hold) return false;
  // A sync that could not read everything ends a hold, and leaves the copy's date as it was.
  return mirroredAt !== seen.mirroredAt || (seen.heldSince ?? hold.since) !== hold.since;
}

export const firstStepOf = (story: Story): RecoveryStep => (story === 'worked' ? 'base' : 'where');

export const placeOf = ({ story }: Recovery): string => (story === 'folder' ? 'the folder' : 'the server');

/** A step's main button. */
interface Way {
  action: string;
  effect: string;
  onsubmit: () => unknown;
}

export const toResume = (guide: Guide): Way => ({
  action: 'Continue',
  effect: 'the last step, which is to resume the mirror. Nothing more is changed on the server.',
  onsubmit: () => guide.answer({ step: 'resume' }),
});

export const toCheck = (guide: Guide): Way => ({
  action: 'See what will change',
  effect: 'Lifeboat checks that the server is still as planned, and sums up the changes. Nothing is written.',
  onsubmit: () => guide.start('check'),
});
