// What both clients do differently for a host that is only on the way.
import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import type { ConnectOptions } from '../connection.ts';
import { failure } from '../failures.ts';

export const MOST_JUMPS = 10;
const AT_A_JUMP_HOST = /^(At the|The) jump host /;

/** That the destination was reinstalled says nothing of the hosts on the way. */
export function forJumpHost<Options extends ConnectOptions>(options: Options): Options {
  return { ...options, onStep: undefined, mayBeReinstalled: false, onlyOwnKey: false, compress: false };
}

/** Makes a failure say where it was met, unless it names a jump host already. */
export function placedAt(alias: string, error: unknown): unknown {
  if (error instanceof LifeboatError && error.code !== 'cancelled' && !AT_A_JUMP_HOST.test(error.message))
    error.message = `At the jump host ${printable(alias)}: ${error.message}`;
  return error;
}

export function endlessChain(from: string, at: string, isCircle: boolean): LifeboatError {
  const problem = isCircle ? 'in a circle' : `past more than ${MOST_JUMPS} hosts`;
  const message = `ProxyJump leads from ${from} ${problem}, at ${at}; give the first jump host "ProxyJump none" in ssh_config.`;
  return failure('bad-ssh-config', message);
}
