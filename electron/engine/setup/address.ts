import { isIPv6 } from 'node:net';
import { LifeboatError } from '#shared/errors.ts';
import type { SshTarget } from '../ssh/connection.ts';
import { parseSource } from '../ssh/source.ts';

/** Reads `[user@]host[:port]`, with or without `ssh://`. */
export function parseServer(typed: string): SshTarget {
  const text = typed.trim().replace(/^ssh:\/\/|[:/]$/gi, '');
  if (text === '' || /[/~]/.test(text)) {
    const message = 'Give only the server here, as host, user@host or user@host:port; its folder comes next.';
    throw new LifeboatError('bad-source', message);
  }
  const { host, user, port } = parseSource(`ssh://${isIPv6(text) ? `[${text}]` : text}/`);
  return { host, user, port };
}

/** The source for an absolute path or `~`, in the short form where that can say it. */
export function sourceOf({ host, user, port }: SshTarget, path: string): string {
  const name = isIPv6(host) ? `[${host}]` : host;
  if (port === undefined) return `${user ? `${user}@` : ''}${name}:${path}`;
  const escape = (text: string): string => text.replaceAll('%', '%25');
  const tail = path === '~' ? '/~' : escape(path).replace(/^\/~/, '/%7E');
  return `ssh://${user ? `${escape(user)}@` : ''}${escape(name)}:${port}${tail}`;
}
