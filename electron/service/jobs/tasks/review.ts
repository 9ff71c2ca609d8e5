import type { CallInput } from '#shared/api.ts';
import type { Context } from '../../../engine/context.ts';
import { Review } from '../../review/review.ts';

/** These tasks share one thread, and this lives as long as it does. */
let current: Review | undefined;

function review({ name, plan }: { name: string; plan: string }, { home }: Context): Review {
  if (current?.name === name && current.plan === plan) return current;
  void current?.close();
  current = undefined;
  return (current = new Review(home, name, plan));
}

export const REVIEW_TASKS = {
  listReview: (input: CallInput<'listReview'>, context: Context) => review(input, context).list(input),
  countReview: (input: CallInput<'countReview'>, context: Context) => review(input, context).count(input),
  readReviewRows: (input: CallInput<'readReviewRows'>, context: Context) =>
    review(input, context).read(input),
  decideRows: (input: CallInput<'decideRows'>, context: Context) => review(input, context).decide(input),
  decideFilter: (input: CallInput<'decideFilter'>, context: Context) =>
    review(input, context).decideFilter(input),
  undoDecision: (input: CallInput<'undoDecision'>, context: Context) => review(input, context).undo(),
  fetchServerCopy: (input: CallInput<'fetchServerCopy'>, context: Context) =>
    review(input, context).fetch(input, context),
  compareRow: (input: CallInput<'compareRow'>, context: Context) => review(input, context).compare(input),
  leaveReview: () => current?.close(),
};
