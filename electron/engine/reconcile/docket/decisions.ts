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

  /** True if anything was new. */
  refresh(): boolean {
    const news = this.journal.news();
    for (const record of news) {
      if ('undo' in record) this.steps.delete(record.undo);
      else this.steps.set(record.step, record.answers);
    }
    const added = news.filter((record) => 'step' in record);
    if (added.length === news.length) for (const { answers } of added) this.take(answers);
    else {
      this.latest.clear();
      for (const answers of this.steps.values()) this.take(answers);
    }
    return news.length > 0;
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
