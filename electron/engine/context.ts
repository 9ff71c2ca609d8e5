import type { Progress } from '#shared/progress.ts';

/** What the command line or the service lends the engine for one job. */
export interface Context {
  /** The folder of per-user state. */
  home: string;
  signal?: AbortSignal | undefined;
  /** Called a few times a second, and at each change of phase. */
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Absent when nobody is there to ask. */
  askSecret?: ((question: string) => Promise<string | undefined>) | undefined;
}
