import fs from 'node:fs';
import type { ConnectOptions } from '../connection.ts';
import { DEFAULT_SILENCE_MS, PINGS_IN_A_SILENCE } from '../silence.ts';
import type { Host } from './host.ts';

/** ssh keeps the first value that it meets, and it meets these before any in ssh_config. */
export type Overrides = Record<string, string | number>;

/** Whatever ssh_config says for a person's own sessions, Lifeboat's carry one program's bytes and nothing else. */
const ALWAYS: Overrides = {
  BatchMode: 'no',
  CheckHostIP: 'no',
  ClearAllForwardings: 'yes',
  Compression: 'no',
  ControlMaster: 'no',
  ControlPath: 'none',
  ControlPersist: 'no',
  EscapeChar: 'none',
  FingerprintHash: 'sha256',
  ForwardAgent: 'no',
  ForwardX11: 'no',
  HashKnownHosts: 'no',
  LogLevel: 'DEBUG1',
  NoHostAuthenticationForLocalhost: 'no',
  PermitLocalCommand: 'no',
  RequestTTY: 'no',
  StrictHostKeyChecking: 'yes',
  Tunnel: 'no',
  UpdateHostKeys: 'no',
  VisualHostKey: 'no',
};

/** An older ssh refuses these, so each is given only to one whose `-G` named it. */
const IF_KNOWN: Overrides = { ForkAfterAuthentication: 'no', RemoteCommand: 'none', StdinNull: 'no' };

const ONLY_OWN_KEY: Overrides = {
  IdentitiesOnly: 'yes',
  IdentityAgent: 'none',
  PreferredAuthentications: 'publickey',
};

const quote = (value: string): string => `"${value.replace(/["\\]/g, '\\$&')}"`;
export const quotePath = (file: string): string => quote(file.replaceAll('%', '%%'));

export function ifKnown({ config }: Host, overrides: Overrides): Overrides {
  return Object.fromEntries(Object.entries(overrides).filter(([name]) => config.has(name.toLowerCase())));
}

function identities({ config }: Host, { ownKey, onlyOwnKey }: ConnectOptions): string[] {
  if (ownKey === undefined || !fs.existsSync(ownKey)) return [];
  // Naming one key would drop the default names, so they are named too.
  const files = [...(onlyOwnKey ? [] : (config.get('identityfile') ?? [])).map(quote), quotePath(ownKey)];
  return files.flatMap((file) => ['-o', `IdentityFile=${file}`]);
}

/** The options for one ssh process, which its role and destination follow. */
export function optionsFor(host: Host, options: ConnectOptions, overrides: Overrides): string[] {
  const canAsk = options.askSecret !== undefined && !host.settings.batchMode;
  // This name came with 8.5, which also began to mark a server's prompts, so that none can pose as ssh's own.
  const marksPrompts = host.config.has('pubkeyacceptedalgorithms');
  const silenceSeconds = (options.silenceMs ?? DEFAULT_SILENCE_MS) / 1000;
  const all: Overrides = {
    ...ALWAYS,
    ...ifKnown(host, IF_KNOWN),
    UserKnownHostsFile: [...host.userKnownHosts, options.acceptedHostKeys].map(quotePath).join(' '),
    ServerAliveInterval: Math.ceil(silenceSeconds / PINGS_IN_A_SILENCE),
    ServerAliveCountMax: PINGS_IN_A_SILENCE - 1,
    ...(!canAsk && { PasswordAuthentication: 'no' }),
    ...(!(canAsk && marksPrompts) && { KbdInteractiveAuthentication: 'no' }),
    ...(options.compress && { Compression: 'yes' }),
    ...(options.onlyOwnKey && ONLY_OWN_KEY),
    ...overrides,
  };
  return [
    ...Object.entries(all).flatMap(([name, value]) => ['-o', `${name}=${value}`]),
    ...identities(host, options),
  ];
}
