import type { Progress } from '#shared/progress.ts';
import type { SecretRequest } from '#shared/secrets.ts';
import type { Connection } from './ssh/connection.ts';

/** Resolves undefined if the person declines. `withdrawn` says that the answer is no longer wanted. */
export type AskSecret = (request: SecretRequest, withdrawn?: AbortSignal) => Promise<string | undefined>;

/** What the command line or the service lends the engine for one job. */
export interface Context {
  /** The folder of per-user state. */
  home: string;
  signal?: AbortSignal | undefined;
  /** Called a few times a second, and at each change of phase. */
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Absent when nobody is there to ask. */
  askSecret?: AskSecret | undefined;
  /** A connection to the mirror's server that is already signed in, to use instead of a new one. */
  signedIn?: Connection | undefined;
  /** Bytes a second on the wire, in place of the mirror's own limits. `Infinity` lifts them. */
  limit?: number | undefined;
  /** Back off when the line is busy, whatever the mirror's settings say. */
  backOff?: boolean | undefined;
  /** Nobody asked for this job, so it keeps to the mirror's quiet hours and data budget. */
  unattended?: boolean | undefined;
}

/** What a job says when its `signal` ends it. */
export const CANCELLED = 'Cancelled. Nothing was lost, and the next run carries on.';
