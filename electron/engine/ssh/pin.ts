import type { LifeboatError } from '#shared/errors.ts';

/** The only keys that a server may show, whatever any known_hosts file or option says. */
export interface Pin {
  /** To ask for first. Empty where the policy gives only fingerprints. */
  types: string[];
  /** Undefined if the key is one of them. */
  objection(key: Buffer): LifeboatError | undefined;
}
