import { execFile } from 'node:child_process';
import path from 'node:path';
import { LifeboatError } from '#shared/errors.ts';
import { installedProgram } from '../../disk/program.ts';
import { expandTilde } from '../config-file.ts';
import type { HostSettings } from '../config.ts';
import { parseHop } from '../config/jumps.ts';
import { acceptsNewKey } from '../config/new-keys.ts';
import type { ConnectOptions, SshTarget } from '../connection.ts';
import { cancelled, failure } from '../failures.ts';
import { endlessChain, MOST_JUMPS } from '../route/jump-host.ts';
import { checkTarget } from '../source.ts';

/** `ssh -G` quotes nothing, so only a space before the start of a path parts two of them. */
const BETWEEN_PATHS = / (?=[/~]|[A-Za-z]:[/\\]|__PROGRAMDATA__)/;

/** Of UTF-8 or UTF-16, as ssh spells it in a complaint. */
const BYTE_ORDER_MARK = /\\357\\273\\277|\\377\\376|\\376\\377/;

export class NoSsh extends LifeboatError {
  constructor() {
    super('usage', 'No program named ssh was found; install the OpenSSH client, or use the built-in one.');
  }
}

/** One server, as the system's ssh understands it. */
export interface Host {
  /** The arguments that name it, to go last. */
  destination: string[];
  settings: HostSettings;
  /** All that `ssh -G` answered, by keyword in lower case. */
  config: Map<string, string[]>;
  userKnownHosts: string[];
  /** The server just before it on the way. */
  jump: Host | undefined;
}

const configError = (message: string): LifeboatError => failure('bad-ssh-config', message);

function askSsh(args: string[], signal: AbortSignal | undefined): Promise<Host['config']> {
  return new Promise((resolve, reject) => {
    const child = execFile(
      installedProgram('ssh'),
      ['-G', ...args],
      { signal, windowsHide: true },
      (error, answer, stderr) => {
        if (signal?.aborted) return reject(cancelled());
        if (error?.code === 'ENOENT') return reject(new NoSsh());
        if (error) {
          const complaint = stderr.trim().split(/\r?\n/, 1)[0] || error.code;
          const remedy = BYTE_ORDER_MARK.test(stderr)
            ? 'save that file as UTF-8 with no byte-order mark'
            : 'correct that';
          return reject(configError(`ssh cannot use its configuration (${complaint}); ${remedy}.`));
        }
        const config: Host['config'] = new Map();
        for (const [, keyword = '', value = ''] of answer.matchAll(/^(\S+) (.*)/gm))
          config.set(keyword.toLowerCase(), [...(config.get(keyword.toLowerCase()) ?? []), value]);
        resolve(config);
      },
    );
    child.stdin?.end();
  });
}

/** `ssh -G` leaves the tokens of ProxyJump as they were written. */
function hopsOf({ alias, hostName, port, user }: HostSettings, config: Host['config']): SshTarget[] {
  const tokens: Record<string, string> = {
    '%%': '%',
    '%h': hostName,
    '%n': alias,
    '%p': `${port}`,
    '%r': user,
  };
  const expand = (text: string): string => text.replace(/%./g, (token) => tokens[token] ?? token);
  return (config.get('proxyjump')?.[0]?.split(',') ?? []).map((written) => {
    const hop = parseHop(written);
    if (!hop) throw configError(`"${written}" is no jump host; correct ProxyJump.`);
    return { ...hop, host: expand(hop.host), ...(hop.user && { user: expand(hop.user) }) };
  });
}

function pathsIn(config: Host['config'], keyword: string): string[] {
  const files = config.get(keyword)?.[0]?.split(BETWEEN_PATHS) ?? [];
  return files.filter((file) => file !== 'none').map(expandTilde);
}

/** Only what the shared host-key check and wording read is filled in: the rest is ssh's to act on. */
function settingsOf(alias: string, config: Host['config']): HostSettings {
  const value = (keyword: string): string | undefined => config.get(keyword)?.[0];
  const hostName = value('hostname') ?? alias;
  const settings: Partial<HostSettings> = {
    alias,
    hostName,
    port: Number(value('port')),
    user: value('user') ?? '',
    hostKeyAlias: value('hostkeyalias'),
    knownHostsFiles: [...pathsIn(config, 'userknownhostsfile'), ...pathsIn(config, 'globalknownhostsfile')],
    acceptsNewHostKey: acceptsNewKey(hostName, value),
    connectTimeoutSeconds: Number(value('connecttimeout')) || undefined,
    batchMode: value('batchmode') === 'yes',
    controlPath: value('controlpath'),
  };
  return settings as HostSettings;
}

/** `earlierHops` are those that a ProxyJump list puts before this host, and `beyond` the hosts that it leads to. */
export async function describeHost(
  target: SshTarget,
  options: Pick<ConnectOptions, 'sshConfig' | 'signal'>,
  earlierHops: SshTarget[] = [],
  beyond: string[] = [],
): Promise<Host> {
  const { host, user, port } = target;
  checkTarget(target);
  if (beyond.length > MOST_JUMPS) throw endlessChain(beyond[0] ?? host, host, beyond.includes(host));
  const destination = [
    ...(options.sshConfig === undefined ? [] : ['-F', path.resolve(expandTilde(options.sshConfig))]),
    ...(user === undefined ? [] : ['-l', user]),
    ...(port === undefined ? [] : ['-p', String(port)]),
    '--',
    host,
  ];
  const config = await askSsh(destination, options.signal);
  const commands = ['proxycommand', 'knownhostscommand'].flatMap((keyword) => config.get(keyword) ?? []);
  if (user && /[^\p{L}\p{N}_.@+-]/u.test(user) && commands.some((command) => command.includes('%r')))
    throw configError(
      `The account "${user}" would reach a shell through %r; name it with User in ssh_config instead.`,
    );
  const settings = settingsOf(host, config);
  const hops = earlierHops.length > 0 ? earlierHops : hopsOf(settings, config);
  const last = hops.at(-1);
  return {
    destination,
    settings,
    config,
    userKnownHosts: pathsIn(config, 'userknownhostsfile'),
    jump: last ? await describeHost(last, options, hops.slice(0, -1), [...beyond, host]) : undefined,
  };
}
