import { type Check, type Checkup, notRun, type Step, STEPS } from '#shared/doctor.ts';
import type { Failure } from '#shared/errors.ts';
import { causeAndRemedy } from '#shared/remedy.ts';

export type Outcome = Omit<Check, 'step'>;

/** A checkup as it is filled in. A step is "not run" until something is recorded for it. */
export class Sheet {
  readonly checkup: Checkup;
  private current: Step = 'lookup';

  constructor(
    name: string | null,
    source: string,
    private readonly onChange?: (steps: Check[]) => void,
  ) {
    const figures = { roundTripMs: null, bytesPerSecond: null, freeBytes: null };
    const way = { client: null, transport: null, needsSecret: false, skippedCommands: false };
    this.checkup = { name, source, steps: notRun(), failure: null, ...way, ...figures };
  }

  /** Whatever was recorded from this step on no longer stands, as when OpenSSH takes over and starts again. */
  begin(step: Step): void {
    this.current = step;
    const from = STEPS.indexOf(step);
    this.checkup.steps = [...this.checkup.steps.slice(0, from), ...notRun().slice(from)];
    this.set(step, { state: 'running', detail: '' });
  }

  /** The steps on the way stay "not run". */
  skipTo(step: Step): void {
    if (STEPS.indexOf(this.current) >= STEPS.indexOf(step)) return;
    this.set(this.current, { state: 'not-run', detail: '' });
    this.begin(step);
  }

  /** Ends a step, and begins the next. */
  record(step: Step, outcome: Outcome): void {
    this.skipTo(step);
    this.set(step, outcome);
    const next = STEPS[STEPS.indexOf(step) + 1];
    if (next) this.begin(next);
  }

  fail(failure: Failure): void {
    const step = this.current;
    this.checkup.failure = { ...failure, step };
    this.set(step, { state: 'failed', ...causeAndRemedy(failure.message) });
  }

  private set(step: Step, outcome: Outcome): void {
    this.checkup.steps = this.checkup.steps.with(STEPS.indexOf(step), { step, ...outcome });
    this.onChange?.(this.checkup.steps);
  }
}
