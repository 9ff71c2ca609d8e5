import { z } from 'zod';
import type { DocketRow } from '../docket.ts';
import type { Failure } from '../errors.ts';
import { PAGE_ROWS } from '../pages.ts';
import { type Decision, DECISIONS } from '../reconcile.ts';
import type { Preview } from './files.ts';
import { text } from './fields.ts';

export const FACETS = ['verdict', 'state', 'folder', 'rule', 'owner', 'type'] as const;
export const MAX_STEPS = 500;
export const ROWS_AHEAD = 12;

const plan = { name: text, plan: text };
/** A row's place in its plan. A plan never changes, so this names one row for good, whatever is on screen. */
const number = z.number().int().nonnegative();
const decision = z.enum(DECISIONS);
const step = z.strictObject({ number, decision: decision.nullable() });
const filter = z.strictObject({
  verdict: text.optional(),
  /** `open`, or a decision. */
  state: text.optional(),
  folder: z.string().max(32_768).optional(),
  rule: text.optional(),
  owner: text.optional(),
  type: text.optional(),
  words: z.string().max(256).optional(),
});

export const REVIEW_INPUTS = {
  listReview: z.strictObject({ ...plan, filter }),
  countReview: z.strictObject({ ...plan, filter }),
  readReviewRows: z.strictObject({ ...plan, numbers: z.array(number).max(PAGE_ROWS) }),
  /** Each step is undone by itself. Null takes a decision back. */
  decideRows: z.strictObject({ ...plan, steps: z.array(step).max(MAX_STEPS) }),
  /** One step. It is refused unless the filter still holds the `expected` number of rows. */
  decideFilter: z.strictObject({ ...plan, filter, decision, expected: number }),
  undoDecision: z.strictObject(plan),
  /** Answers when there is news of the row's content, and goes on to fetch the rows `ahead`. */
  fetchServerCopy: z.strictObject({
    ...plan,
    number,
    ahead: z.array(number).max(ROWS_AHEAD),
    retry: z.boolean(),
  }),
  /** Never waits for the server: it uses what has been fetched. */
  compareRow: z.strictObject({ ...plan, number, unfolded: z.boolean() }),
  leaveReview: z.strictObject({}),
};

export interface ReviewOutputs {
  listReview: Marked & { cut: boolean; standing: Standing };
  countReview: ReviewCounts;
  readReviewRows: ReviewRow[];
  decideRows: Standing;
  decideFilter: Changed;
  undoDecision: Changed;
  fetchServerCopy: { settled: boolean; receivedBytes: number };
  compareRow: Comparison;
  leaveReview: null;
}

export type ReviewRow = DocketRow & { number: number };
export type Step = z.infer<typeof step>;
export type Facet = (typeof FACETS)[number];
export type ReviewFilter = z.infer<typeof filter>;

/** Of the whole plan. */
export interface Standing {
  review: number;
  undecided: number;
  canUndo: boolean;
}

/** All that a key needs to know of a row, so that it never waits for the row itself. */
export interface Mark {
  decision: Decision | null;
  canMerge: boolean;
  /** Choosing the mirror removes what the server has. */
  removes: boolean;
}

/** Rows in the plan's order, with one character of `marks` for each. */
export interface Marked {
  numbers: number[];
  marks: string;
}

export interface Changed extends Marked {
  standing: Standing;
}

const ZERO = '0'.charCodeAt(0);
const CHOICES = [null, ...DECISIONS];

export function packMark({ decision, canMerge, removes }: Mark): string {
  return String.fromCharCode(ZERO + CHOICES.indexOf(decision) + 4 * Number(canMerge) + 8 * Number(removes));
}

export function unpackMark(packed: string): Mark {
  const bits = packed.charCodeAt(0) - ZERO;
  return { decision: CHOICES[bits & 3] ?? null, canMerge: (bits & 4) > 0, removes: (bits & 8) > 0 };
}

export interface FacetCount {
  value: string;
  count: number;
}

export interface ReviewCounts {
  total: number;
  mergeable: number;
  /** Of the server's files, those that choosing the mirror would remove, and those that it would replace. */
  removing: number;
  replacing: number;
  /** Largest first, each counted under the rest of the filter. The folders are those just inside the chosen one. */
  facets: Record<Facet, FacetCount[]>;
}

export type TextPreview = Extract<Preview, { kind: 'text' }>;

/** What can be shown of one tree's version. `changed` is since the plan. */
export type Side =
  | Preview
  | { kind: 'absent' | 'folder' | 'empty' | 'zeros' | 'fetching' | 'changed' | 'unreadable' }
  | { kind: 'failed'; failure: Failure };

export interface Comparison {
  mirror: Side;
  server: Side;
  /** From the mirror's text to the server's, where both are text. */
  changes: TextPreview | null;
  /** To the proposed merge: from the server's text if that has come, or else from the mirror's. */
  merge: { from: 'mirror' | 'server'; changes: TextPreview } | null;
}
