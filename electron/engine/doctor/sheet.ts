import { type Check, type Checkup, notRun, type Step, STEPS } from '#shared/doctor.ts';
import type { ErrorCode, Failure } from '#shared/errors.ts';

export type Outcome = Omit<Check, 'step'>;

/** These are named for what they are even when a jump host raised them, before the server was looked up. */
const STEP_OF: Partial<Record<ErrorCode, Step>> = {
  'host-key-unknown': 'host-key',
  'host-key-changed': 'host-key',
  'sign-in-needed': 'sign-in',
};
const ANY_REMEDY = 'Try again. If it still fails, send the support report to whoever runs the server.';

const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A failure's message is its cause, a semicolon, and the next step. One in quotes or brackets is somebody else's. */
export function causeAndRemedy(message: string): { detail: string; remedy: string } {
  const masked = message.replace(/"[^"]*"|\([^)]*\)/g, (quoted) => '_'.repeat(quoted.length));
  const at = masked.indexOf('; ');
  if (at < 0) return { detail: message, remedy: ANY_REMEDY };
  return { detail: `${message.slice(0, at)}.`, remedy: sentence(message.slice(at + 2)) };
}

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
    const way = { client: null, transport: null, needsSecret: false };
    this.checkup = { name, source, steps: notRun(), failure: null, ...way, ...figures };
  }

  /** Whatever was recorded from this step on no longer stands, as when OpenSSH takes over and starts again. */
  begin(step: Step): void {
    this.current = step;
    const from = STEPS.indexOf(step);
    this.checkup.steps = [...this.checkup.steps.slice(0, from), ...notRun().slice(from)];
    this.set(step, { state: 'running', detail: '' });
  }

  /** Ends a step, and begins the next. */
  record(step: Step, outcome: Outcome): void {
    if (this.current !== step) this.set(this.current, { state: 'not-run', detail: '' });
    this.set(step, outcome);
    const next = STEPS[STEPS.indexOf(step) + 1];
    if (next) this.begin(next);
  }

  fail(failure: Failure): void {
    const step = STEP_OF[failure.code] ?? this.current;
    this.set(this.current, { state: 'not-run', detail: '' });
    this.begin(step);
    this.checkup.failure = { ...failure, step };
    this.set(step, { state: 'failed', ...causeAndRemedy(failure.message) });
  }

  private set(step: Step, outcome: Outcome): void {
    this.checkup.steps = this.checkup.steps.with(STEPS.indexOf(step), { step, ...outcome });
    this.onChange?.(this.checkup.steps);
  }
}
