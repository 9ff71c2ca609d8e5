import { createHash } from 'node:crypto';
import { isIP } from 'node:net';
import os from 'node:os';
import path from 'node:path';
import {
  configError,
  type Directive,
  expandTilde,
  readConfigFiles,
  systemSshFolder,
  userSshFolder,
} from './config-file.ts';
import {
  type Chosen,
  chooseDirectives,
  firstValue,
  hostNameOf,
  isYes,
  type Keyword,
  localUser,
  userOf,
} from './config-match.ts';
import type { SshTarget } from './connection.ts';
import { parsePort } from './source.ts';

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
  /** As written, with its tokens. */
  knownHostsCommand: string | undefined;
  pkcs11Provider: string | undefined;
  /** As written, with any leading `+`, `-` or `^`. */
  hostKeyAlgorithms: string | undefined;
  controlPath: string | undefined;
  /** The line that asks for a route which Lifeboat cannot take. Such a host must not be dialled directly. */
  detour: Directive | undefined;
}

type Tokens = Record<string, string>;

const WINDOWS_AGENT = '\\\\.\\pipe\\openssh-ssh-agent';
const SECONDS: Record<string, number> = { '': 1, s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

function tokensFor(alias: string, hostName: string, port: number, user: string, keyAlias?: string): Tokens {
  const machine = os.hostname();
  return {
    '%': '%',
    C: createHash('sha1').update(`${machine}${hostName}${port}${user}`).digest('hex'),
    d: os.homedir(),
    h: hostName,
    i: String(process.getuid?.() ?? 0),
    k: keyAlias ?? alias,
    L: machine.replace(/\..*/, ''),
    l: machine,
    n: alias,
    p: String(port),
    r: user,
    u: localUser(),
  };
}

function expandPaths(directive: Directive, tokens: Tokens): string[] {
  const expand = (whole: string, token?: string, variable?: string): string => {
    const value = variable === undefined ? tokens[token ?? ''] : process.env[variable];
    if (value === undefined)
      throw configError(directive, `uses ${whole}, which has no value here; replace it`);
    return value;
  };
  return directive.values
    .filter((value) => value.toLowerCase() !== 'none')
    .map((value) => expandTilde(value.replace(/%(.?)|\$\{([^}]*)\}/g, expand)));
}

function portOf(directive: Directive | undefined): number {
  if (!directive) return 22;
  const port = parsePort(directive.values[0]);
  if (port === undefined) throw configError(directive, 'has a wrong port; use a number from 1 to 65535');
  return port;
}

function secondsOf(directive: Directive | undefined): number | undefined {
  const text = directive?.values[0].toLowerCase() ?? 'none';
  if (!directive || text === 'none') return undefined;
  if (!/^(\d+[smhdw])*\d*$/.test(text))
    throw configError(directive, 'has a wrong time; use a number of seconds');
  const parts = [...text.matchAll(/(\d+)(\D?)/g)];
  return (
    parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (SECONDS[unit] ?? 1), 0) || undefined
  );
}

function agentOf(directive: Directive | undefined, tokens: Tokens): string | undefined {
  if (!directive || directive.values[0] === 'SSH_AUTH_SOCK') {
    return process.env.SSH_AUTH_SOCK || (process.platform === 'win32' ? WINDOWS_AGENT : undefined);
  }
  const variable = /^\$(\w+)$/.exec(directive.values[0])?.[1];
  return variable ? process.env[variable] || undefined : expandPaths(directive, tokens)[0];
}

function detourOf(chosen: Chosen, hostName: string): Directive | undefined {
  const isSet = (directive?: Directive): boolean => (directive?.values[0].toLowerCase() ?? 'none') !== 'none';
  const [proxy] = chosen.proxyjump ?? [];
  if (isSet(proxy)) return proxy;
  // ssh would try a short name under each of these domains, and the full name may have a jump host.
  const [domains] = chosen.canonicaldomains ?? [];
  const isShort = !isIP(hostName) && !hostName.includes('.');
  return isShort && isSet(domains) && isYes(firstValue(chosen, 'canonicalizehostname')) ? domains : undefined;
}

export async function resolveHost(target: SshTarget, sshConfig?: string): Promise<HostSettings> {
  const chosen = chooseDirectives(readConfigFiles(sshConfig), target);
  const hostName = hostNameOf(target, chosen);
  const port = target.port ?? portOf(chosen.port?.[0]);
  const user = userOf(target, chosen);
  const hostKeyAlias = firstValue(chosen, 'hostkeyalias')?.toLowerCase();
  const tokens = tokensFor(target.host, hostName, port, user, hostKeyAlias);
  const pathsOf = (directives: Directive[] | undefined): string[] | undefined =>
    directives && [...new Set(directives.flatMap((directive) => expandPaths(directive, tokens)))];
  const defaultPair = (folder: string, name: string): string[] =>
    [name, `${name}2`].map((file) => path.join(folder, file));
  const unlessNone = (keyword: Keyword): string | undefined =>
    chosen[keyword]?.[0]?.values.join(' ').replace(/^none$/i, '') || undefined;
  const isOn = (keyword: Keyword): boolean => !/^(no|false)$/i.test(firstValue(chosen, keyword) ?? '');

  return {
    alias: target.host,
    hostName,
    port,
    user,
    identityFiles: pathsOf(chosen.identityfile),
    identitiesOnly: isYes(firstValue(chosen, 'identitiesonly')),
    agent: agentOf(chosen.identityagent?.[0], tokens),
    knownHostsFiles: [
      ...(pathsOf(chosen.userknownhostsfile) ?? defaultPair(userSshFolder(), 'known_hosts')),
      ...(pathsOf(chosen.globalknownhostsfile) ?? defaultPair(systemSshFolder(), 'ssh_known_hosts')),
    ],
    hostKeyAlias,
    connectTimeoutSeconds: secondsOf(chosen.connecttimeout?.[0]),
    certificateFiles: pathsOf(chosen.certificatefile) ?? [],
    preferredAuthentications: firstValue(chosen, 'preferredauthentications')?.split(','),
    pubkeyAuthentication: isOn('pubkeyauthentication'),
    passwordAuthentication: isOn('passwordauthentication'),
    kbdInteractiveAuthentication: isOn('kbdinteractiveauthentication'),
    gssapiAuthentication: isYes(firstValue(chosen, 'gssapiauthentication')),
    hostbasedAuthentication: isYes(firstValue(chosen, 'hostbasedauthentication')),
    batchMode: isYes(firstValue(chosen, 'batchmode')),
    numberOfPasswordPrompts: Number(firstValue(chosen, 'numberofpasswordprompts') ?? 3),
    revokedHostKeys: pathsOf(chosen.revokedhostkeys)?.[0],
    knownHostsCommand: unlessNone('knownhostscommand'),
    pkcs11Provider: unlessNone('pkcs11provider'),
    hostKeyAlgorithms: firstValue(chosen, 'hostkeyalgorithms'),
    controlPath: pathsOf(chosen.controlpath)?.[0],
    detour: detourOf(chosen, hostName),
  };
}

/** The aliases that ssh_config spells out in full, in its order. */
export function listHosts(sshConfig?: string): string[] {
  const namesIn = (files: Directive[][]): string[] =>
    files
      .flat()
      .flatMap(({ keyword, values, included = [] }) => (keyword === 'host' ? values : namesIn(included)));
  return [...new Set(namesIn(readConfigFiles(sshConfig)))].filter((name) => !/[*?!,]/.test(name));
}
