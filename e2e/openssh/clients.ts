import { afterAll, afterEach, beforeAll, beforeEach, describe, vi } from 'vitest';
import type { ConnectOptions } from '../../electron/engine/ssh/connection.ts';
import type { Site } from '../rig/site.ts';
import { dial } from '../ssh/dial.ts';

const CLIENTS = {
  'the built-in client': { client: 'built-in', master: '' },
  OpenSSH: { client: 'openssh', master: '' },
  'OpenSSH with no master': { client: 'openssh', master: 'no' },
} as const;

/** OpenSSH's first choice takes several times as long. */
const QUICK_EXCHANGE = 'KexAlgorithms curve25519-sha256';

export interface Client {
  name: keyof typeof CLIENTS;
  dial: typeof dial;
}

/** Declares the same tests once for each way of connecting. */
export function forEachClient(declare: (client: Client) => void, { builtIn = true } = {}) {
  const names = Object.keys(CLIENTS).slice(builtIn ? 0 : 1) as Client['name'][];
  describe.each(names)('%s', (name) => {
    const { client, master } = CLIENTS[name];
    beforeEach(() => void vi.stubEnv('LIFEBOAT_SSH_MASTER', master));
    afterEach(() => void vi.unstubAllEnvs());
    declare({
      name,
      dial: (site: Site, lines: string[] = [], options?: Partial<ConnectOptions>) =>
        dial(site, [...lines, QUICK_EXCHANGE], { client, ...options }),
    });
  });
}

/** One site for all of a file's tests. Its fields are there once they begin. */
export function sharedSite<Opened extends Site>(open: () => Promise<Opened>) {
  const site = {} as Opened;
  beforeAll(async () => void Object.assign(site, await open()));
  afterEach(() => void (site.link.frozen = false));
  afterAll(() => site.close());
  return site;
}

/** Gives these answers in turn, and notes what was asked. */
export function answering(...answers: (string | undefined)[]) {
  return vi.fn(async () => answers.shift());
}
