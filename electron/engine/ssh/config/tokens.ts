import { createHash } from 'node:crypto';
import os from 'node:os';
import { configError, type Directive, expandTilde, localUser } from '../config-file.ts';
import type { SshTarget } from '../connection.ts';
import { sshIsAtLeast } from './version.ts';

/** What the `%` tokens stand for. */
export interface Facts {
  target: SshTarget;
  hostName: string;
  port: number;
  user: string;
  keyAlias: string;
  /** The last jump host, or nothing. */
  jumpHost: string;
}

/** Text that means nothing to sh, csh, fish or cmd.exe, quoted or not, and cannot pass for an option. */
const INERT = /^[\p{L}\p{N}_][\p{L}\p{N}_.+@:-]*$/u;
const IPV6 = process.platform === 'win32' ? /^[\da-f:.]+$/i : /^[\da-f:.]+(%[\w.-]+)?$/i;

function connectionHash({ hostName, port, user, jumpHost }: Facts): string {
  const jump = jumpHost && sshIsAtLeast(9, 6) ? jumpHost : '';
  return createHash('sha1').update(`${os.hostname()}${hostName}${port}${user}${jump}`).digest('hex');
}

const TOKENS: Record<string, (facts: Facts) => string> = {
  '%': () => '%',
  C: connectionHash,
  d: () => os.homedir(),
  h: (facts) => facts.hostName,
  i: () => String(process.getuid?.() ?? 0),
  j: (facts) => facts.jumpHost,
  k: (facts) => facts.keyAlias,
  L: () => os.hostname().replace(/\..*/, ''),
  l: () => os.hostname(),
  n: (facts) => facts.target.host,
  p: (facts) => String(facts.port),
  r: (facts) => facts.user,
  u: localUser,
};

function required(line: Directive, written: string, value: string | undefined): string {
  if (value === undefined) throw configError(line, `uses ${written}, which has no value here; replace it`);
  return value;
}

/** Replaces `%` tokens and `${VARIABLES}`. What is put in is not read again. */
export function expandText(line: Directive, text: string, facts: Facts): string {
  return text.replace(/%(.?)|\$\{([^}]*)\}/g, (written, token?: string, variable?: string) =>
    required(line, written, variable === undefined ? TOKENS[token ?? '']?.(facts) : process.env[variable]),
  );
}

export function expandPath(line: Directive, text: string, facts: Facts): string {
  const home = /^~[^/\\]*/.exec(text)?.[0] ?? '';
  return expandTilde(home) + expandText(line, text.slice(home.length), facts);
}

/**
 * Replaces the tokens of a shell command. ssh_config is its owner's word, but a source's host and user may come
 * from anywhere, and no quoting is safe in every shell and every place: they go in only if they need none.
 */
export function expandCommand(line: Directive, text: string, facts: Facts): string {
  const { host, user } = facts.target;
  return text.replace(/%(.?)/g, (written, token: string) => {
    const value = required(line, written, TOKENS[token]?.(facts));
    const typed = 'hnk'.includes(token) ? [host] : 'rj'.includes(token) ? [user, host] : [];
    const risky = typed.find(
      (name) =>
        name && value.toLowerCase().includes(name.toLowerCase()) && !INERT.test(name) && !IPV6.test(name),
    );
    if (risky === undefined) return value;
    const remedy = `give it in ssh_config with ${risky === user ? 'User' : 'HostName'} instead`;
    throw configError(line, `would put "${risky}" in a command, where a shell could act on it; ${remedy}`);
  });
}
