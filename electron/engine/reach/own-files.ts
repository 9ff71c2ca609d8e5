import { join } from 'node:path';
import { pinFor } from '../policy/pins.ts';
import type { ConnectOptions } from '../ssh/connection.ts';

/** Where Lifeboat keeps the host keys that it has accepted, and this machine's own key, and which the policy pins. */
export function connectOptionsFor(
  home: string,
): Pick<ConnectOptions, 'acceptedHostKeys' | 'pinFor'> & { ownKey: string } {
  return {
    acceptedHostKeys: join(home, 'known_hosts'),
    ownKey: join(home, 'key', 'id_ed25519'),
    pinFor: (server) => pinFor(home, server),
  };
}
