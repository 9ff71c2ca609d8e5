import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import type { Connection, ConnectOptions, SshClient, SshTarget } from './connection.ts';
import { cancelled } from './failures.ts';
import { signingIn } from './keys/dialling.ts';
import { NeedsOpenSsh } from './openssh/handover.ts';
import { followRoute } from './route/follow.ts';
import { checkRoute, planRoute } from './route/plan.ts';
import { checkTarget } from './source.ts';

const CHOICES = ['auto', 'built-in', 'openssh'] as const;

function chooseClient({ client }: ConnectOptions): SshClient | 'auto' {
  const wanted = client ?? (process.env.LIFEBOAT_SSH_CLIENT?.trim().toLowerCase() || 'auto');
  const choice = CHOICES.find((known) => known === wanted);
  if (choice) return choice;
  const message = `LIFEBOAT_SSH_CLIENT is "${wanted}", which names no client; use auto, built-in or openssh.`;
  throw new LifeboatError('usage', printable(message));
}

async function connectBuiltIn(
  target: SshTarget,
  options: ConnectOptions,
  mayShare: boolean,
): Promise<Connection> {
  const route = await planRoute(target, options);
  await checkRoute(route, options, mayShare);
  return followRoute(route, options);
}

async function handOver(target: SshTarget, options: ConnectOptions, why?: NeedsOpenSsh): Promise<Connection> {
  const { connectWithOpenSsh } = await import('./openssh/connect.ts');
  if (options.signal?.aborted) throw cancelled();
  return connectWithOpenSsh(target, options, why);
}

async function connectOnce(target: SshTarget, options: ConnectOptions): Promise<Connection> {
  const client = chooseClient(options);
  if (client === 'openssh') return handOver(target, options);
  try {
    return await connectBuiltIn(target, options, client === 'auto');
  } catch (error) {
    if (client === 'auto' && error instanceof NeedsOpenSsh) return handOver(target, options, error);
    throw error;
  }
}

/** Reaches a server as its ssh_config entry says, checks its host key, and signs in. */
export async function connect(target: SshTarget, options: ConnectOptions): Promise<Connection> {
  if (options.signal?.aborted) throw cancelled();
  checkTarget(target);
  return signingIn(options, (dialling) => connectOnce(target, dialling));
}
