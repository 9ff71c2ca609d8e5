import net from 'node:net';
import { type HostSettings, resolveHost } from '../config.ts';
import type { ConnectOptions, SshTarget } from '../connection.ts';
import { failure } from '../failures.ts';
import { NeedsOpenSsh } from '../openssh/handover.ts';

export interface Route {
  /** Nearest first. Only the first host of a route is dialled, or has a ProxyCommand run. */
  jumps: HostSettings[];
  destination: HostSettings;
}

const MOST_JUMPS = 10;

function withOwnKeyAlone(settings: HostSettings, ownKey: string): HostSettings {
  return {
    ...settings,
    identityFiles: [ownKey],
    identitiesOnly: true,
    agent: undefined,
    certificateFiles: [],
    gssapiAuthentication: false,
    hostbasedAuthentication: false,
    controlPath: undefined,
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
    if (followed.has(chain) || jumps.length === MOST_JUMPS) {
      const problem = followed.has(chain) ? 'in a circle' : `past more than ${MOST_JUMPS} hosts`;
      const message = `ProxyJump leads from ${target.host} ${problem}, at ${hop.host}; give the first jump host "ProxyJump none" in ssh_config.`;
      throw failure('bad-ssh-config', message);
    }
    followed.add(chain);
    const settings = await resolveHost(hop, sshConfig, { signal, after });
    jumps.unshift(settings);
    proxy = settings.proxy;
  }
  return { jumps, destination: onlyOwnKey && ownKey ? withOwnKeyAlone(destination, ownKey) : destination };
}

/** A socket's file outlives a master that was killed. */
function isListening(path: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = net.connect({ path });
    socket.on('error', () => resolve(false));
    socket.once('connect', () => {
      socket.destroy();
      resolve(true);
    });
  });
}

/** Throws if OpenSSH should take the route. An open ControlMaster may be the only way in without a new code. */
export async function checkRoute({ jumps, destination }: Route, mayShare: boolean): Promise<void> {
  for (const { alias, handover, controlPath } of [destination, ...jumps]) {
    if (handover) throw handover;
    if (!mayShare || !controlPath || !(await isListening(controlPath))) continue;
    const message = `Only OpenSSH can share the open connection to ${alias}; set LIFEBOAT_SSH_CLIENT to built-in for a new one.`;
    throw new NeedsOpenSsh(failure('bad-ssh-config', message), 'a shared connection');
  }
}
