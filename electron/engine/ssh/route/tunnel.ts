import type { Client } from 'ssh2';
import type { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import type { HostSettings } from '../config.ts';
import type { ConnectOptions } from '../connection.ts';
import { describe, failure } from '../failures.ts';
import { isRekeying } from '../internals.ts';
import type { Wire } from '../wire.ts';
import type { OpenCarrier } from './carrier.ts';
import { Relay } from './relay.ts';

/** A jump host that has been signed in to. */
export interface Hop {
  alias: string;
  client: Client;
  wire: Wire;
}

/** RFC 4254, section 5.1. */
const ADMINISTRATIVELY_PROHIBITED = 1;
/** What `ssh -W` gives as the tunnel's origin. */
const ORIGIN = { address: '127.0.0.1', port: 65_535 };

function refusal({ alias }: Hop, settings: HostSettings, error: Error & { reason?: unknown }): LifeboatError {
  const cause = error.message.replace('(SSH) Channel open failure: ', '').slice(0, 80);
  const message =
    error.reason === ADMINISTRATIVELY_PROHIBITED
      ? `The jump host ${alias} does not allow a tunnel to ${describe(settings)}; ` +
        'ask its administrator to allow TCP forwarding there.'
      : `The jump host ${alias} cannot reach ${describe(settings)} (${cause}); ` +
        `check that it is on, and that ${alias} knows it by that name and port.`;
  return failure('unreachable', message);
}

export function overTunnel(settings: HostSettings, hop: Hop, { onStep }: ConnectOptions): OpenCarrier {
  const { client, wire } = hop;
  return (fail) => {
    const relay = new Relay();
    void wire.closed.then(() => fail(wire.failure));
    if (wire.isOpen) {
      client.forwardOut(ORIGIN.address, ORIGIN.port, settings.hostName, settings.port, (error, channel) => {
        if (!wire.isOpen) return;
        if (error) return fail(refusal(hop, settings, error));
        relay.attach(channel, channel);
        channel.once('end', () => relay.push(null));
        onStep?.('connection', printable(`through ${hop.alias}`));
      });
    }
    return {
      stream: relay,
      dialledAt: wire.dialledAt,
      heard: () => relay.bytesRead,
      bytes: () => wire.bytes(),
      isHeldUp: () => relay.backlog > 0 || isRekeying(client) || wire.isHeldUp(),
      explain: () => wire.failure,
      close() {
        relay.destroy();
        client.end();
        wire.close();
      },
    };
  };
}
