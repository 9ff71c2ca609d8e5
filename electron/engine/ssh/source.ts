import { isIPv6 } from 'node:net';
import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import type { SshTarget } from './connection.ts';

/** `path` is absolute, relative to the account's home, or begins with `~other`. It has no trailing slash. */
export type Source = SshTarget & { path: string };

const FORM = 'write it as host:path, such as studio:/srv/film';
const URL_FORM = 'write it as ssh://user@host:port/path';
const ADDRESS = /^(?:(?<user>[^/]*)@)?(?:\[(?<address>[^\]]*)\]|(?<name>[^:/[\]]*))(?::(?<port>[^/]*))?$/;
const SHORT = /^(?:(?<user>[^:/]*)@)?(?:\[(?<address>[^\]]*)\]|(?<name>[^:/[\]]*)):(?<path>.*)$/s;
const LOCAL_PATH = /^(?:[/\\~]|\.\.?(?:[/\\]|$)|[A-Z]:[/\\]|[a-z]:\\|file:\/|[^:]*\/)/;
const HOST_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.+-]*$/u;
// OpenSSH's own rules. Directory accounts hold `@`, `\` and spaces, so those are kept only out of commands.
const WRONG_HOST = /^$|^-|[\s\p{Cc}'"`$\\;&|<>(){},]/u;
const WRONG_USER = /^$|^[-\s]|[\p{Cc}'"`;&|<>(){}]|\s-|\\$/u;

function refuse(message: string): never {
  throw new LifeboatError('bad-source', printable(message));
}

export function parsePort(text: string): number | undefined {
  const port = Number(text);
  return /^\d+$/.test(text) && port >= 1 && port <= 65_535 ? port : undefined;
}

/** Refuses a name that could pass for an option or for shell syntax, wherever it came from. */
export function checkTarget({ host, user }: SshTarget): void {
  if (WRONG_HOST.test(host)) refuse(`"${host}" is not a server's name or address; correct it.`);
  if (user !== undefined && WRONG_USER.test(user))
    refuse(`"${user}" cannot be an account's name; correct it.`);
}

function toTarget({ user, address, name }: Record<string, string | undefined>): SshTarget {
  const host = address ?? name ?? '';
  if (host === '') refuse(`The source names no server; ${FORM}.`);
  if (host.startsWith('-')) refuse(`A server's name cannot begin with a dash, as "${host}" does; ${FORM}.`);
  if (!HOST_NAME.test(host) && !isIPv6(host)) refuse(`"${host}" is not a server's name or address; ${FORM}.`);
  if (user === undefined) return { host };
  if (WRONG_USER.test(user)) {
    refuse(`"${user}" cannot be an account's name; write the source as user@host:path.`);
  }
  return { host, user };
}

function tidyPath(typed: string): string {
  if (typed.includes('\0')) refuse('The path holds a zero byte, which no folder name can; remove it.');
  const path = typed.replace(/(?<=[^/])\/+$|(?<=^\/)\/+$/, '');
  if (path === '' || path === '~') return '.';
  // A folder in the home that is itself called `~x` must not read as the home of the account x.
  return path.startsWith('~/') ? path.replace(/^~\/+/, '').replace(/^~/, './~') : path;
}

/** A `%` that begins no escape stands for itself. */
function percentDecode(text: string): string {
  try {
    return text.replace(/(?:%[0-9a-f]{2})+/gi, decodeURIComponent);
  } catch {
    return refuse(`"${text}" holds a % escape that is not UTF-8; write a plain % as %25.`);
  }
}

function parseUrl(rest: string): Source {
  const pathStart = rest.includes('/') ? rest.indexOf('/') : rest.length;
  const parts = ADDRESS.exec(rest.slice(0, pathStart))?.groups;
  if (!parts) refuse(`The source's server cannot be made out; ${URL_FORM}.`);
  if (parts.user?.includes(':'))
    refuse('The source holds a password, which Lifeboat never stores; remove it.');

  const target = toTarget({
    user: parts.user && percentDecode(parts.user),
    address: parts.address?.replace('%25', '%'),
    name: parts.name,
  });
  if (parts.port) {
    target.port =
      parsePort(parts.port) ?? refuse(`"${parts.port}" is not a port from 1 to 65535; ${URL_FORM}.`);
  }
  return { ...target, path: tidyPath(percentDecode(rest.slice(pathStart).replace(/^\/~/, '~'))) };
}

function parseShort(text: string): Source {
  const bareAddress = /^(?:[^:]*@)?([\da-f:]+):(?![\da-f]*:)/i.exec(text)?.[1];
  if (bareAddress && isIPv6(bareAddress)) {
    refuse(`An IPv6 address needs brackets; write it as [${bareAddress}]:path.`);
  }
  const parts = SHORT.exec(text)?.groups;
  if (parts?.path === undefined) refuse(`"${text}" does not name both a server and a folder; ${FORM}.`);
  if (/^[^/]*@[^/]*:/.test(parts.path))
    refuse(
      'The source seems to hold a password, which Lifeboat never stores; remove it, or begin the path with ./',
    );
  if (/^\d+:[/~]/.test(parts.path)) refuse(`"${text}" seems to hold a port; ${URL_FORM}.`);
  if (parts.path.startsWith(':')) refuse(`"${text}" has two colons after the server's name; ${FORM}.`);
  return { ...toTarget(parts), path: tidyPath(parts.path) };
}

/** Reads `[user@]host:path` or `ssh://[user@]host[:port]/path`. */
export function parseSource(typed: string): Source {
  const text = typed.trimStart();
  const [prefix, scheme] = /^([a-z][a-z\d+.-]+):\/\//i.exec(text) ?? [];
  if (prefix && /^(ssh|sftp)$/i.test(scheme ?? '')) return parseUrl(text.slice(prefix.length));
  if (LOCAL_PATH.test(text)) refuse(`"${text}" is a folder on this computer, not on a server; ${FORM}.`);
  if (prefix) refuse(`Lifeboat reaches servers by SSH, not by ${scheme}; ${FORM}.`);
  return parseShort(text);
}
