// A mirror's decisions are kept by row id, apart from its plans, so they hold in every plan that has the row.
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { type Decision, DECISIONS } from '#shared/reconcile.ts';
import type { BytePath } from '../../tree/names.ts';
import { Journal } from './journal.ts';

/** Null withdraws a decision. */
export interface Answers {
  ids: string[];
  decision: Decision | null;
  /** The sheet that they were read from. */
  sheet?: string | undefined;
}

const stepSchema = z.object({
  step: z.string(),
  answers: z.array(
    z.object({
      ids: z.array(z.string()),
      decision: z.enum(DECISIONS).nullable(),
      sheet: z.string().optional(),
    }),
  ),
});
const recordSchema = z.union([stepSchema, z.object({ undo: z.string() })]);

export class Decisions {
  private readonly journal: Journal<z.infer<typeof recordSchema>>;
  /** Those that stand, oldest first. */
  private readonly steps = new Map<string, Answers[]>();
  private readonly latest = new Map<string, Answers>();

  constructor(path: BytePath) {
    this.journal = new Journal(path, recordSchema);
  }

  /** Returns the answers that have come or been undone since the last call. */
  refresh(): Answers[] {
    const touched: Answers[] = [];
    let hasUndo = false;
    for (const record of this.journal.news()) {
      if ('undo' in record) {
        touched.push(...(this.steps.get(record.undo) ?? []));
        this.steps.delete(record.undo);
        hasUndo = true;
      } else {
        touched.push(...record.answers);
        this.steps.set(record.step, record.answers);
        this.take(record.answers);
      }
    }
    if (hasUndo) {
      this.latest.clear();
      for (const answers of this.steps.values()) this.take(answers);
    }
    return touched;
  }

  of(id: string): Answers | undefined {
    return this.latest.get(id);
  }

  /** One step, which a crash or an undo takes whole. */
  record(answers: Answers[]): void {
    this.journal.append({ step: randomUUID(), answers });
  }

  /** The newest step that stands and that answers any row that is `wanted`. */
  lastStep(wanted: (id: string) => boolean): { step: string; answers: Answers[] } | undefined {
    const found = [...this.steps].findLast(([, answers]) => answers.some(({ ids }) => ids.some(wanted)));
    return found && { step: found[0], answers: found[1] };
  }

  undo(step: string): void {
    this.journal.append({ undo: step });
  }

  private take(step: Answers[]): void {
    for (const answers of step) for (const id of answers.ids) this.latest.set(id, answers);
  }
}
