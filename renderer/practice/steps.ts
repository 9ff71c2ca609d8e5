import type { Practice } from '#shared/api.ts';
import type { MirrorStatus } from '#shared/status.ts';

export const STEPS = [
  {
    title: 'Mirror the studio',
    text: 'The first copy brings the whole film project across a slow link.',
    action: 'Make the first copy',
    does: 'startSync',
  },
  {
    title: 'Work a day',
    text: 'The copy is home. Now let the studio do a day’s work on the server.',
    action: 'Do a day’s edits',
    does: 'workADay',
  },
  {
    title: 'Sync again',
    text: 'The server has moved on. See how little has to cross to catch up.',
    action: 'Sync the day’s work',
    does: 'startSync',
  },
  {
    title: 'Verify',
    text: 'Read every byte of the copy back, and check it against the catalog.',
    action: 'Verify the copy',
    does: 'startVerify',
  },
] as const;

export const ENCORE = {
  text: 'That is the whole routine. Now see what happens on a bad day: rehearse a disaster below.',
  action: 'Work another day',
  does: 'workADay',
} as const;

/** Read off the mirror itself, so the card's buttons and the command line move the guide along too. */
export function stepsDone({ workday }: Practice, { mirroredAt, lastVerify }: MirrorStatus): number {
  if (mirroredAt === null) return 0;
  if (workday === null) return 1;
  if (Date.parse(mirroredAt) < Date.parse(workday.at)) return 2;
  return lastVerify && Date.parse(lastVerify.at) >= Date.parse(workday.at) ? 4 : 3;
}
