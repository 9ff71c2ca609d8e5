import path from 'node:path';
import type { AlgorithmLists } from './algorithms.ts';
import {
  type ConfigFile,
  type Directive,
  expandTilde,
  readConfigFiles,
  systemSshFolder,
  userSshFolder,
} from './config-file.ts';
import { addressFamily } from './config/canonical.ts';
import { chooseLines } from './config/choose.ts';
import { isNone } from './config/chosen.ts';
import { findHandover } from './config/handover.ts';
import { readIncluded } from './config/include.ts';
import { acceptsNewKey } from './config/new-keys.ts';
import { type Proxy, proxyOf } from './config/proxy.ts';
import { Query, type QueryOptions } from './config/query.ts';
import { expandPath, expandText, type Facts } from './config/tokens.ts';
import { sshIsAtLeast } from './config/version.ts';
import type { SshTarget } from './connection.ts';
import { refusedByConfig } from './failures.ts';
import type { NeedsOpenSsh } from './openssh/handover.ts';
import { checkTarget } from './source.ts';

/** What `ssh -G` would answer for one host, with every path expanded. */
export interface HostSettings {
  /** The host as it was typed. */
  alias: string;
  hostName: string;
  port: number;
  user: string;
  /** Undefined if ssh_config names none, so that the default names apply. */
  identityFiles: string[] | undefined;
  identitiesOnly: boolean;
  /** The agent's socket or pipe. */
  agent: string | undefined;
  knownHostsFiles: string[];
  hostKeyAlias: string | undefined;
  /** A key that no file lists is accepted and remembered without a question. */
  acceptsNewHostKey: boolean;
  connectTimeoutSeconds: number | undefined;
  certificateFiles: string[];
  /** SSH's names for the methods, in order. Undefined if ssh_config gives none. */
  preferredAuthentications: string[] | undefined;
  pubkeyAuthentication: boolean;
  passwordAuthentication: boolean;
  kbdInteractiveAuthentication: boolean;
  gssapiAuthentication: boolean;
  hostbasedAuthentication: boolean;
  batchMode: boolean;
  numberOfPasswordPrompts: number;
  revokedHostKeys: string | undefined;
  controlPath: string | undefined;
  algorithms: AlgorithmLists;
  /** In bits, for the host's key and the user's. */
  requiredRsaSize: number;
  /** macOS keeps the key's passphrase, where only its own `ssh` finds it. */
  useKeychain: boolean;
  /** 0 for either. */
  addressFamily: 0 | 4 | 6;
  bindAddress: string | undefined;
  connectionAttempts: number;
  /** A host that has one must never be dialled directly. */
  proxy: Proxy | undefined;
  /** Set if some line asks for what only OpenSSH can do. */
  handover: NeedsOpenSsh | undefined;
}

const WINDOWS_AGENT = '\\\\.\\pipe\\openssh-ssh-agent';

function agentOf(line: Directive | undefined, facts: Facts): string | undefined {
  if (!line || line.values[0] === 'SSH_AUTH_SOCK') {
    return process.env.SSH_AUTH_SOCK || (process.platform === 'win32' ? WINDOWS_AGENT : undefined);
  }
  const [value] = line.values;
  const variable = /^\$(\w+)$/.exec(value)?.[1];
  if (variable) return process.env[variable] || undefined;
  return isNone(value) ? undefined : expandPath(line, value, facts);
}

function finalFacts(query: Query): Facts {
  const { target, chosen } = query;
  const facts = { ...query.facts(), keyAlias: chosen.value('hostkeyalias')?.toLowerCase() ?? target.host };
  const line = target.user === undefined ? chosen.line('user') : undefined;
  const hasTokens = line && /%|\$\{/.test(facts.user) && sshIsAtLeast(10, 0);
  return hasTokens ? { ...facts, user: expandText(line, facts.user, facts) } : facts;
}

function settingsOf(query: Query): HostSettings {
  const { chosen } = query;
  const facts = finalFacts(query);
  const paths = (keyword: string): string[] | undefined => {
    const expand = (line: Directive): string[] =>
      line.values.filter((value) => !isNone(value)).map((value) => expandPath(line, value, facts));
    return chosen.line(keyword) && [...new Set(chosen.all(keyword).flatMap(expand))];
  };
  const defaultPair = (folder: string, name: string): string[] =>
    [name, `${name}2`].map((file) => path.join(folder, file));

  return {
    alias: query.target.host,
    hostName: facts.hostName,
    port: facts.port,
    user: facts.user,
    identityFiles: paths('identityfile'),
    identitiesOnly: chosen.flag('identitiesonly', false),
    agent: agentOf(chosen.line('identityagent'), facts),
    knownHostsFiles: [
      ...(paths('userknownhostsfile') ?? defaultPair(userSshFolder(), 'known_hosts')),
      ...(paths('globalknownhostsfile') ?? defaultPair(systemSshFolder(), 'ssh_known_hosts')),
    ],
    hostKeyAlias: chosen.value('hostkeyalias')?.toLowerCase(),
    acceptsNewHostKey: acceptsNewKey(facts.hostName, (keyword) => chosen.value(keyword)),
    connectTimeoutSeconds: chosen.seconds('connecttimeout'),
    certificateFiles: paths('certificatefile') ?? [],
    preferredAuthentications: chosen.value('preferredauthentications')?.split(','),
    pubkeyAuthentication:
      chosen.oneOf('pubkeyauthentication', ['yes', 'no', 'unbound', 'host-bound']) !== 'no',
    passwordAuthentication: chosen.flag('passwordauthentication', true),
    kbdInteractiveAuthentication: chosen.flag('kbdinteractiveauthentication', true),
    gssapiAuthentication: chosen.flag('gssapiauthentication', false),
    hostbasedAuthentication: chosen.flag('hostbasedauthentication', false),
    batchMode: chosen.flag('batchmode', false),
    numberOfPasswordPrompts: chosen.count('numberofpasswordprompts', 3),
    revokedHostKeys: paths('revokedhostkeys')?.[0],
    controlPath: paths('controlpath')?.[0],
    algorithms: {
      kexalgorithms: chosen.value('kexalgorithms'),
      hostkeyalgorithms: chosen.value('hostkeyalgorithms'),
      ciphers: chosen.value('ciphers'),
      macs: chosen.value('macs'),
    },
    requiredRsaSize: chosen.count('requiredrsasize', 1024),
    useKeychain: process.platform === 'darwin' && chosen.flag('usekeychain', false),
    addressFamily: addressFamily(chosen),
    bindAddress: chosen.value('bindaddress'),
    connectionAttempts: chosen.count('connectionattempts', 1),
    proxy: proxyOf(query, facts),
    handover: findHandover(query),
  };
}

/** As `ssh -G` does, this runs the commands of `Match exec`, and looks up names for `CanonicalDomains`. */
export async function resolveHost(
  target: SshTarget,
  sshConfig?: string,
  options: QueryOptions = {},
): Promise<HostSettings> {
  checkTarget(target);
  const query = new Query(target, sshConfig, options);
  await chooseLines(readConfigFiles(sshConfig), query);
  const refusal = query.chosen.line('refuseconnection');
  if (refusal) throw refusedByConfig(target, refusal);
  return settingsOf(query);
}

/** The aliases that ssh_config spells out in full, in its order. */
export function listHosts(sshConfig?: string): string[] {
  const namesIn = (file: ConfigFile): string[] =>
    file.directives.flatMap((line) => {
      if (line.keyword === 'host') return line.values;
      return line.keyword === 'include'
        ? readIncluded(file, line, line.values.map(expandTilde)).flatMap(namesIn)
        : [];
    });
  return [...new Set(readConfigFiles(sshConfig).flatMap(namesIn))].filter((name) => !/[*?!,]/.test(name));
}
