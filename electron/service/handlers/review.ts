import type { ReviewOutputs } from '#shared/api/review.ts';
import type { Handlers } from '../dispatch.ts';
import type { ReviewDesk } from '../recover/review-desk.ts';

export function reviewHandlers(desk: ReviewDesk): Pick<Handlers, keyof ReviewOutputs> {
  return {
    listReview: (input) => desk.run('listReview', input),
    countReview: (input) => desk.run('countReview', input),
    readReviewRows: (input) => desk.run('readReviewRows', input),
    decideRows: (input) => desk.run('decideRows', input),
    decideFilter: (input) => desk.run('decideFilter', input),
    undoDecision: (input) => desk.run('undoDecision', input),
    fetchServerCopy: (input) => desk.run('fetchServerCopy', input),
    compareRow: (input) => desk.run('compareRow', input),
    leaveReview: () => desk.leave(),
  };
}
