import type { Failure } from '#shared/errors.ts';

export interface HostKey {
  host: string;
  keyType: string;
  fingerprint: string;
}

/** A key that has changed is never offered for trust: only one that has not been seen before. */
export function unknownHostKey(failure: Failure | null): HostKey | null {
  if (failure?.code !== 'host-key-unknown') return null;
  const { host, keyType, fingerprint } = failure.details ?? {};
  return host && keyType && fingerprint ? { host, keyType, fingerprint } : null;
}

/** Whether a server's key has changed, and may be replaced. A revoked one may not. */
export function changedHostKey(failure: Failure | null | undefined): boolean {
  return failure?.code === 'host-key-changed' && failure.details?.knownKeys !== undefined;
}
