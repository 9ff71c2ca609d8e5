import type { Progress } from '#shared/progress.ts';
import type { SecretRequest } from '#shared/secrets.ts';

/** Resolves undefined if the person declines. `withdrawn` says that the answer is no longer wanted. */
export type AskSecret = (request: SecretRequest, withdrawn?: AbortSignal) => Promise<string | undefined>;

/** Whoever started a job. It is the part of a `Context` that knows nothing of a server. */
export interface Caller {
  /** The folder of per-user state. */
  home: string;
  signal?: AbortSignal | undefined;
  /** Called a few times a second, and at each change of phase. */
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Absent when nobody is there to ask. */
  askSecret?: AskSecret | undefined;
  /** Nobody asked for this job, so it keeps to the mirror's quiet hours and data budget. */
  unattended?: boolean | undefined;
}

/** What a job says when its `signal` ends it. */
export const CANCELLED = 'Cancelled. Nothing was lost, and the next run carries on.';
