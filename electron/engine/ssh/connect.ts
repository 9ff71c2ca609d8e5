import { resolveHost } from './config.ts';
import type { Connection, ConnectOptions, SshTarget } from './connection.ts';
import { cancelled, needsDetour } from './failures.ts';
import { Wire } from './wire.ts';

/** Reaches a server as its ssh_config entry says, checks its host key, and signs in. */
export async function connect(target: SshTarget, options: ConnectOptions): Promise<Connection> {
  if (options.signal?.aborted) throw cancelled();
  const settings = await resolveHost(target, options.sshConfig);
  if (settings.detour) throw needsDetour(settings, settings.detour);

  const wire = new Wire(settings, options.signal);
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
