import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import ssh2, { type AuthContext, type Connection, type ParsedKey } from 'ssh2';
import type { Key } from '../engine/ssh/keys/generate.ts';
import type { Jail } from './jail.ts';
import { behindLink, type Link } from './link.ts';
import { serveSftp } from './sftp-service.ts';

export const LOOPBACK = '127.0.0.1';

export interface ServerOptions {
  jail: Jail;
  hostKey: Key;
  /** The only key that may sign in. */
  userKey: Key;
  link: Link;
  /** While this says so, every connection is dropped as it arrives. */
  isOffline?: () => boolean;
}

export interface Server {
  port: number;
  /** Also drops whoever is connected. */
  close(): Promise<void>;
}

/** An SSH server on a free loopback port that offers SFTP and nothing else. */
export async function startServer({
  jail,
  hostKey,
  userKey,
  link,
  isOffline,
}: ServerOptions): Promise<Server> {
  const ssh = new ssh2.Server({ hostKeys: [hostKey.text] }, (client) =>
    welcome(client, userKey.parsed, jail),
  );
  const sockets = new Set<Socket>();
  const listener = createServer((socket) => {
    if (isOffline?.()) return void socket.destroy();
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    // ssh2 uses only the stream half of a socket.
    ssh.injectSocket(behindLink(socket, link) as Socket);
  });
  await once(listener.listen(0, LOOPBACK), 'listening');

  return {
    port: (listener.address() as AddressInfo).port,
    close: () =>
      new Promise((resolve) => {
        listener.close(() => resolve());
        for (const socket of sockets) socket.destroy();
      }),
  };
}

/** ssh2 refuses whatever has no listener: commands, shells and forwarding. */
function welcome(client: Connection, userKey: ParsedKey, jail: Jail): void {
  client.on('error', () => client.end());
  client.on('authentication', (attempt) => {
    if (mayProceed(attempt, userKey)) attempt.accept();
    else attempt.reject(['publickey']);
  });
  client.on('session', (acceptSession) => {
    const session = acceptSession();
    // Listening for `sftp` instead would bring ssh2's own SFTP server, which decodes names as UTF-8.
    session.on('subsystem', (accept, reject, { name }) => {
      // Despite its types, `accept` returns nothing once the session has a channel.
      const channel = name === 'sftp' && accept();
      if (!channel) return reject?.();
      const stopServing = serveSftp(channel, jail);
      const stop = (): void => {
        client.off('close', stop);
        stopServing();
      };
      session.once('close', stop);
      client.once('close', stop);
    });
  });
}

function mayProceed(attempt: AuthContext, userKey: ParsedKey): boolean {
  if (attempt.method !== 'publickey' || !attempt.key.data.equals(userKey.getPublicSSH())) return false;
  // Without a signature the client only asks whether this key would do, and accepting signs nobody in.
  if (!attempt.signature) return true;
  // On a malformed signature `verify` returns an Error, which is truthy.
  return attempt.blob !== undefined && userKey.verify(attempt.blob, attempt.signature) === true;
}
