import { type HostSettings, resolveHost } from '../config.ts';
import type { ConnectOptions, SshTarget } from '../connection.ts';
import { failure } from '../failures.ts';
import { NeedsOpenSsh } from '../openssh/handover.ts';
import { endlessChain, forJumpHost, MOST_JUMPS } from './jump-host.ts';
import { masterOf } from './master.ts';

export interface Route {
  /** Nearest first. Only the first host of a route is dialled, or has a ProxyCommand run. */
  jumps: HostSettings[];
  destination: HostSettings;
}

function withOwnKeyAlone(settings: HostSettings, ownKey: string): HostSettings {
  return {
    ...settings,
    identityFiles: [ownKey],
    identitiesOnly: true,
    agent: undefined,
    certificateFiles: [],
    gssapiAuthentication: false,
    hostbasedAuthentication: false,
  };
}

/** Reads every host's settings before any is dialled. As in ssh, only a chain's first host may bring its own proxy. */
export async function planRoute(target: SshTarget, options: ConnectOptions): Promise<Route> {
  const { sshConfig, signal, ownKey, onlyOwnKey } = options;
  const destination = await resolveHost(target, sshConfig, { signal });
  const jumps: HostSettings[] = [];
  const followed = new Set<string>();
  for (let { proxy } = destination; proxy?.kind === 'jump';) {
    const after = [...proxy.hops];
    const hop = after.pop();
    if (!hop) break;
    const chain = JSON.stringify(proxy.hops);
    if (followed.has(chain) || jumps.length === MOST_JUMPS)
      throw endlessChain(target.host, hop.host, followed.has(chain));
    followed.add(chain);
    const settings = await resolveHost(hop, sshConfig, { signal, after });
    jumps.unshift(settings);
    proxy = settings.proxy;
  }
  return { jumps, destination: onlyOwnKey && ownKey ? withOwnKeyAlone(destination, ownKey) : destination };
}

/** Throws if OpenSSH should take the route. An open ControlMaster may be the only way in without a new code. */
export async function checkRoute(
  { jumps, destination }: Route,
  options: ConnectOptions,
  mayShare: boolean,
): Promise<void> {
  for (const settings of [destination, ...jumps]) {
    if (settings.handover) throw settings.handover;
    const own = settings === destination ? options : forJumpHost(options);
    if (!mayShare || !(await masterOf(settings, own))) continue;
    const message = `Only OpenSSH can share the open connection to ${settings.alias}; set LIFEBOAT_SSH_CLIENT to built-in for a new one.`;
    throw new NeedsOpenSsh(failure('bad-ssh-config', message), 'a shared connection');
  }
}
