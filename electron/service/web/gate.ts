import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

/** A request that is turned away. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/**
 * Returns the path that follows the token, or refuses.
 *
 * The token is the first part of every path, so the page's relative addresses carry it. A cookie would not do:
 * browsers send it to every port of a host, and so to any other program that listens on loopback.
 */
export function admit(request: IncomingMessage, token: string): string {
  const { host, origin } = request.headers;
  const port = request.socket.localPort;
  const ownHosts = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${port}`).host);
  // Another name that resolves to loopback is how a web page would rebind its way in.
  if (host === undefined || !ownHosts.includes(host))
    throw new Refusal(403, 'That is not this server’s address.');
  if (origin !== undefined && origin !== `http://${host}`) throw new Refusal(403, 'Other sites may not ask.');

  const [, offered = '', path = ''] = /^\/([^/?]*)([^?]*)/.exec(request.url ?? '') ?? [];
  if (!timingSafeEqual(digest(offered), digest(token))) {
    throw new Refusal(401, 'Open the full address that was printed when this server started.');
  }
  return path;
}
