import type { Answers, Recovery, Work } from '#shared/api/recover.ts';
import { LifeboatError } from '#shared/errors.ts';
import { parseSource } from '../../engine/ssh/source.ts';
import { typedPath } from '../typed-path.ts';

const PLANNED_FROM = ['target', 'at', 'paths', 'base'] as const;

/** Checks what was typed. A plan never outlives the answers that it was made from, nor a key its server. */
export function withAnswers(before: Recovery, answers: Partial<Answers>): Recovery {
  const after: Recovery = { ...before, ...answers, work: null, failure: null };
  if (answers.target && after.story === 'folder') after.target = typedPath(answers.target, 'folder-unusable');
  else if (answers.target) parseSource(answers.target);
  if (answers.sshConfig) after.sshConfig = typedPath(answers.sshConfig, 'bad-ssh-config');
  if (answers.base && !/^[bs]\d+$/.test(answers.base))
    after.base = typedPath(answers.base, 'folder-unusable');

  if (after.target !== before.target) after.hostKey = '';
  const isSame = PLANNED_FROM.every((key) => JSON.stringify(before[key]) === JSON.stringify(after[key]));
  return isSame ? after : { ...after, restore: null, plan: null, apply: null };
}

/** Nothing is written that the person has not been shown. */
export function checkReady(work: Work, { target, restore, plan, apply, replacingSince }: Recovery): void {
  const needs: Record<Work, unknown> = {
    preview: target,
    fill: restore,
    overwrite: restore,
    compare: target,
    check: plan,
    apply: plan && apply?.plan === plan.plan,
    undo: replacingSince,
  };
  if (!needs[work]) throw outOfStep();
}

export function outOfStep(): LifeboatError {
  return new LifeboatError(
    'usage',
    'An earlier step is missing, so nothing was changed. Go back, and make a plan.',
  );
}
