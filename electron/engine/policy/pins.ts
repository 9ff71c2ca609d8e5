import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import { fingerprintOf, keyTypeOf } from '../ssh/known-hosts.ts';
import type { Pin } from '../ssh/pin.ts';
import type { Policy } from './model.ts';
import { policyFor } from './policy.ts';

interface Server {
  alias: string;
  hostName: string;
  port: number;
}

/** Undefined if the policy pins no key under any of this server's names. */
export function pinIn(
  { file = '', pinnedHosts }: Policy,
  { alias, hostName, port }: Server,
): Pin | undefined {
  const names = [alias, hostName].flatMap((name) => [name, `[${name}]:${port}`]);
  const keys = pinnedHosts
    .filter(({ host }) => names.some((name) => name.toLowerCase() === host))
    .flatMap((pinned) => pinned.keys);
  if (keys.length === 0) return undefined;
  return {
    types: keys.flatMap(({ type }) => type ?? []),
    objection(key) {
      const [fingerprint, keyType] = [fingerprintOf(key), printable(keyTypeOf(key))];
      if (keys.some((pinned) => pinned.fingerprint === fingerprint)) return undefined;
      const message =
        `The ${keyType} key of ${alias} (${fingerprint}) is not one that the policy ${file} pins; ` +
        'tell its administrator, since another machine may be posing as it.';
      // As with a revoked key, the details that `trust` needs to replace one are left out.
      const details = { host: alias, fingerprint, keyType, file };
      return new LifeboatError('host-key-changed', printable(message), details);
    },
  };
}

export const pinFor = (home: string, server: Server): Pin | undefined => pinIn(policyFor(home), server);
