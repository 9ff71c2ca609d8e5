import type { Reporting } from '#shared/fleet.ts';

export interface PublishOptions {
  /** Copies that have just been erased. Later reports go on saying so, until a mirror takes the name again. */
  retired?: { name: string; source: string }[] | undefined;
  signal?: AbortSignal | undefined;
}

/** Never rejects or prompts: a failure is in the result's `fault`. Null if the policy names no fleet. */
export async function publishReport(_home: string, _options: PublishOptions = {}): Promise<Reporting | null> {
  return null;
}
