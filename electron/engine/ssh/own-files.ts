import { join } from 'node:path';

/** Where Lifeboat keeps the host keys that it has accepted, and this machine's own key. */
export function connectOptionsFor(home: string): { acceptedHostKeys: string; ownKey: string } {
  return { acceptedHostKeys: join(home, 'known_hosts'), ownKey: join(home, 'key', 'id_ed25519') };
}
