import net from 'node:net';
import type { HostSettings } from '../config.ts';
import type { ConnectOptions } from '../connection.ts';

/** The socket of a ControlMaster that the user has open to this host, if Lifeboat may go through it. */
export async function masterOf(settings: HostSettings, options: ConnectOptions): Promise<string | undefined> {
  const path = settings.controlPath;
  // A master shows neither the server's key nor which key got in.
  if (!path || options.onlyOwnKey || options.pinFor?.(settings)) return undefined;
  // A socket's file outlives a master that was killed.
  return new Promise((resolve) => {
    const socket = net.connect({ path });
    socket.on('error', () => resolve(undefined));
    socket.once('connect', () => {
      socket.destroy();
      resolve(path);
    });
  });
}
