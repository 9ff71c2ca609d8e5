import type { Failure } from '#shared/errors.ts';

/** Whether a server's key has changed, and may be replaced. A revoked one may not. */
export function changedHostKey(failure: Failure | null | undefined): boolean {
  return failure?.code === 'host-key-changed' && failure.details?.knownKeys !== undefined;
}
