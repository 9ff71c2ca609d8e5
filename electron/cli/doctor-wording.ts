import { type Check, type Checkup, type CheckState, STEP_LABELS } from '#shared/doctor.ts';

const LABELS: Record<string, string> = {
  ...STEP_LABELS,
  settings: 'Settings folder',
  openssh: 'OpenSSH',
  'own-key': "Lifeboat's key",
  policy: 'Policy',
};
const STATES: Record<CheckState, string> = {
  'not-run': 'not run',
  running: '',
  fine: 'fine',
  note: 'note',
  warning: 'WARNING',
  failed: 'FAILED',
};

const row = (state: string, label: string, text: string): string =>
  `  ${state.padEnd(9)}${label.padEnd(20)}${text}`.trimEnd();

export function describeCheck({ step, state, detail, remedy }: Check<string>): string[] {
  return [row(STATES[state], LABELS[step] ?? step, detail), ...(remedy ? [row('', '', remedy)] : [])];
}

export function describeEnding({ name, source, steps, failure }: Checkup): string {
  const warned = steps.filter(({ state }) => state === 'warning').map(({ step }) => STEP_LABELS[step]);
  if (failure) return `${name ?? source}: the first step that failed is "${STEP_LABELS[failure.step]}".`;
  return `${name ?? source}: ${warned.length > 0 ? `it connects, but see "${warned.join('" and "')}"` : 'no step failed'}.`;
}

/** Gives the lines of each step once, as soon as it has passed. The rest are known only at the `end`. */
export class StepTeller {
  private readonly told = new Set<string>();

  passed(steps: Check[]): string[] {
    return this.end(steps.filter(({ state }) => state === 'fine' || state === 'note' || state === 'warning'));
  }

  /** A step that passed and was then tried again, as when OpenSSH takes over, is told again only if it failed. */
  end(steps: Check[]): string[] {
    const news = steps.filter(({ step, state }) => !this.told.has(step) || state === 'failed');
    for (const { step } of news) this.told.add(step);
    return news.flatMap(describeCheck);
  }
}
