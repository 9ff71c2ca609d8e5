import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import { resolveHost } from './config.ts';
import type { Connection, ConnectOptions, SshClient, SshTarget } from './connection.ts';
import { cancelled, needsDetour } from './failures.ts';
import { NeedsOpenSsh } from './openssh/handover.ts';
import { Wire } from './wire.ts';

const CHOICES = ['auto', 'built-in', 'openssh'] as const;

function chooseClient({ client }: ConnectOptions): SshClient | 'auto' {
  const wanted = client ?? (process.env.LIFEBOAT_SSH_CLIENT?.trim().toLowerCase() || 'auto');
  const choice = CHOICES.find((known) => known === wanted);
  if (choice) return choice;
  const message = `LIFEBOAT_SSH_CLIENT is "${wanted}", which names no client; use auto, built-in or openssh.`;
  throw new LifeboatError('usage', printable(message));
}

async function connectBuiltIn(target: SshTarget, options: ConnectOptions): Promise<Connection> {
  const settings = await resolveHost(target, options.sshConfig);
  if (settings.detour) throw new NeedsOpenSsh(needsDetour(settings, settings.detour), 'a proxy');

  const wire = new Wire(settings, options.signal, options.onStep);
  options.onDial?.(() => wire.bytes());
  try {
    // Loading ssh2 takes as long as a round trip, so it happens while the first one is under way.
    const { startSession } = await import('./session.ts');
    return await startSession(wire, settings, options);
  } catch (error) {
    wire.close();
    throw error;
  }
}

async function handOver(target: SshTarget, options: ConnectOptions, why?: NeedsOpenSsh): Promise<Connection> {
  const { connectWithOpenSsh } = await import('./openssh/connect.ts');
  if (options.signal?.aborted) throw cancelled();
  return connectWithOpenSsh(target, options, why);
}

/** Reaches a server as its ssh_config entry says, checks its host key, and signs in. */
export async function connect(target: SshTarget, options: ConnectOptions): Promise<Connection> {
  if (options.signal?.aborted) throw cancelled();
  const client = chooseClient(options);
  if (client === 'openssh') return handOver(target, options);
  try {
    return await connectBuiltIn(target, options);
  } catch (error) {
    if (client === 'auto' && error instanceof NeedsOpenSsh) return handOver(target, options, error);
    throw error;
  }
}
