// How the confined helper says no. Every version of it ends this way, so that any client can pass its words on.
import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import type { Channel } from '../ssh/connection.ts';

/** EX_NOPERM. */
const EXIT_REFUSED = 77;
const REFUSAL = /^Lifeboat refused: (.+)$/m;

/** `reason` comes from the server. */
export function refusal(reason: string): LifeboatError {
  return new LifeboatError('forbidden', `The server refused: ${printable(reason.slice(0, 600))}.`);
}

/** sshd drops what a subsystem writes to standard error, so this refusal is known by its exit status alone. */
export const NO_SFTP =
  "this key is confined to Lifeboat's read-only helper, and gets no SFTP; set the transport to auto, or sign in with another key";

/** Undefined unless the program that ended was a confined helper that would not serve. */
export function refusalIn(
  ending: Awaited<Channel['finished']> | undefined,
  ifSilent?: string,
): LifeboatError | undefined {
  const reason = ending?.code === EXIT_REFUSED ? (REFUSAL.exec(ending.stderr)?.[1] ?? ifSilent) : undefined;
  return reason === undefined ? undefined : refusal(reason);
}
