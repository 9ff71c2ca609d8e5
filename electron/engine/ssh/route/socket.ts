import net from 'node:net';
import type { HostSettings } from '../config.ts';
import type { ConnectOptions } from '../connection.ts';
import { cannotDial, wrongFamily } from '../failures.ts';
import type { OpenCarrier } from './carrier.ts';

export function overSocket(settings: HostSettings, { onStep }: ConnectOptions): OpenCarrier {
  const { hostName, port, addressFamily, bindAddress } = settings;
  const ownFamily = net.isIP(hostName);
  if (ownFamily && addressFamily && ownFamily !== addressFamily) throw wrongFamily(settings);

  return (fail) => {
    if (ownFamily) onStep?.('lookup', hostName);
    const socket = net.connect({
      host: hostName,
      port,
      family: addressFamily || net.isIP(bindAddress ?? ''),
      ...(bindAddress && { localAddress: bindAddress }),
      noDelay: true,
      // Node gives each of a name's addresses but the last 250 ms, less than a satellite's round trip.
      autoSelectFamilyAttemptTimeout: 2000,
    });
    const failToDial = (error: Error): void => fail(cannotDial(settings, error));
    socket.on('error', failToDial);
    socket.once('lookup', (error, address) => error ?? onStep?.('lookup', address));
    socket.once('connect', () => {
      socket.off('error', failToDial);
      onStep?.('connection', `${socket.remoteAddress}, port ${port}`);
    });
    return {
      stream: socket,
      dialledAt: performance.now(),
      heard: () => socket.bytesRead,
      bytes: () => socket.bytesRead + socket.bytesWritten,
      close: () => void socket.destroy(),
    };
  };
}
