import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import type { HostSettings } from '../config.ts';
import type { Connection, ConnectOptions } from '../connection.ts';
import { cancelled } from '../failures.ts';
import { Wire } from '../wire.ts';
import type { OpenCarrier } from './carrier.ts';
import { forJumpHost, placedAt } from './jump-host.ts';
import type { Route } from './plan.ts';
import { overSocket } from './socket.ts';
import type { Hop } from './tunnel.ts';

const BETWEEN_ATTEMPTS_MS = 1000;

async function carrierFor(
  settings: HostSettings,
  hop: Hop | undefined,
  options: ConnectOptions,
): Promise<OpenCarrier> {
  if (hop) return (await import('./tunnel.ts')).overTunnel(settings, hop, options);
  if (settings.proxy?.kind !== 'command') return overSocket(settings, options);
  return (await import('./command.ts')).overCommand(settings, settings.proxy, options);
}

/** Lays a wire to one host and gives it to `signIn`. If that fails, the wire and all before it are closed. */
async function reach<Result>(
  settings: HostSettings,
  hop: Hop | undefined,
  options: ConnectOptions,
  signIn: (wire: Wire) => Promise<Result>,
): Promise<Result> {
  const open = await carrierFor(settings, hop, options);
  for (let attempt = 1; ; attempt++) {
    if (options.signal?.aborted) throw cancelled();
    const wire = new Wire(settings, open, options.signal);
    if (!hop) options.onDial?.(() => wire.bytes());
    try {
      return await signIn(wire);
    } catch (error) {
      wire.close();
      if (settings.proxy || attempt >= settings.connectionAttempts || !hasCode(error, 'unreachable'))
        throw error;
    }
    await sleep(BETWEEN_ATTEMPTS_MS);
  }
}

async function reachHop(
  settings: HostSettings,
  before: Hop | undefined,
  options: ConnectOptions,
): Promise<Hop> {
  const own = forJumpHost(options);
  try {
    return await reach(settings, before, own, async (wire) => {
      const { handshake } = await import('../session.ts');
      if (wire.failure) throw wire.failure;
      return { alias: settings.alias, wire, client: await handshake(wire, settings, own) };
    });
  } catch (error) {
    throw error === before?.wire.failure ? error : placedAt(settings.alias, error);
  }
}

export async function followRoute(
  { jumps, destination }: Route,
  options: ConnectOptions,
): Promise<Connection> {
  if (destination.proxy)
    options.onStep?.('lookup', printable(`left to ${jumps.at(-1)?.alias ?? 'its ProxyCommand'}`));
  let hop: Hop | undefined;
  for (const settings of jumps) hop = await reachHop(settings, hop, options);
  return reach(destination, hop, options, async (wire) => {
    // Loading ssh2 takes as long as a round trip, so it happens while the first one is under way.
    const { startSession } = await import('../session.ts');
    return startSession(wire, destination, options);
  });
}
