import type { ErrorCode } from '#shared/errors.ts';

const FIRST_MS = 2000;
const LONGEST_MS = 300_000;

/** Trying again cannot mend these, and a server may ban an address whose sign-ins keep failing. */
const FOR_THE_OWNER: ErrorCode[] = [
  'sign-in-needed',
  'host-key-unknown',
  'host-key-changed',
  'bad-ssh-config',
  'bad-source',
  'helper-unavailable',
  'usage',
];

/** Undefined if it should not be tried again until something changes. `chance` is from 0 to 1. */
export function retryDelay(code: ErrorCode, failures: number, chance: number): number | undefined {
  if (FOR_THE_OWNER.includes(code)) return undefined;
  // Spread out, so that a studio's machines do not all return at once.
  return Math.min(FIRST_MS * 2 ** (failures - 1), LONGEST_MS) * (1 - chance / 4);
}
