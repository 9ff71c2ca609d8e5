import type { Failure } from './errors.ts';

/** In the order that they are tried. */
export const STEP_LABELS = {
  lookup: 'Name lookup',
  connection: 'Connection',
  'host-key': 'Host key',
  'sign-in': 'Sign-in',
  helper: 'Helper',
  source: 'Reading the source',
  'round-trip': 'Round trip',
  speed: 'Speed',
  'free-space': 'Free space',
} as const;

export type Step = keyof typeof STEP_LABELS;

export const STEPS = Object.keys(STEP_LABELS) as Step[];

/** A `note` is worth knowing, and a `warning` needs attention. Neither stops the test. */
export type CheckState = 'not-run' | 'running' | 'fine' | 'note' | 'warning' | 'failed';

export interface Check<Name extends string = Step> {
  step: Name;
  state: CheckState;
  detail: string;
  remedy?: string;
}

export type MachineCheck = Check<'settings' | 'openssh' | 'own-key' | 'policy'>;

/** A test of the way to one source. */
export interface Checkup {
  /** Null before there is a mirror. */
  name: string | null;
  source: string;
  steps: Check[];
  /** The first step that failed. No later one was run. */
  failure: (Failure & { step: Step }) | null;
  client: 'built-in' | 'openssh' | null;
  transport: 'helper' | 'sftp' | null;
  /** Signing in took a password, a passphrase or a code. */
  needsSecret: boolean;
  /** The mirror has before-sync or after-sync commands, and the source was read without them. */
  skippedCommands: boolean;
  roundTripMs: number | null;
  /** Of the source's own files, compressed as a sync would. */
  bytesPerSecond: number | null;
  freeBytes: number | null;
}

export interface InstalledKey {
  server: string;
  fingerprint: string;
  /** False if the server listed it already. */
  added: boolean;
  /** The mirrors that were waiting for a sign-in, and no longer are. */
  cleared: string[];
}

export function notRun(): Check[] {
  return STEPS.map((step) => ({ step, state: 'not-run', detail: '' }));
}

export const SFTP_COST =
  'Changed files cross whole and are confirmed only by size and date. Dates are kept to the second, and hard ' +
  'links and edits that keep their date go unseen. A shell with Python 3 on the server lifts these limits.';
