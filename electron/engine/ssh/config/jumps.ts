import { configError, type Directive } from '../config-file.ts';
import type { SshTarget } from '../connection.ts';
import { parsePort } from '../source.ts';

const HOP = /^(?:(?<user>.+)@)?(?:\[(?<address>[^\]]+)\]|(?<name>[^:/@[\]]+))(?::(?<port>\d+|ssh))?$/;

/** One host of a `ProxyJump` line. Undefined if it is not written as one. */
export function parseHop(written: string): SshTarget | undefined {
  const isUrl = written.startsWith('ssh://');
  const parts = HOP.exec(isUrl ? written.slice('ssh://'.length).replace(/\/$/, '') : written)?.groups;
  const host = parts?.address ?? parts?.name;
  const port = parts?.port === 'ssh' ? 22 : parsePort(parts?.port ?? '');
  if (!parts || !host || (parts.port && !port)) return undefined;
  const decode = (_: string, hex: string): string => String.fromCharCode(parseInt(hex, 16));
  const user = isUrl ? parts.user?.replace(/;.*/, '').replace(/%([\da-f]{2})/gi, decode) : parts.user;
  return { host, ...(user && { user }), ...(port && { port }) };
}

/** The hosts of a `ProxyJump` line, nearest first, with their tokens still in them. */
export function parseJumps(line: Directive): SshTarget[] {
  return line.values[0].split(',').map((written) => {
    const hop = parseHop(written);
    if (hop && line.values.length === 1) return hop;
    throw configError(
      line,
      'has a wrong ProxyJump; write it as user@host:port, with only commas between hosts',
    );
  });
}
