// What ssh2 knows and does not tell. package.json pins its version, and tests hold each use.
import type { Client } from 'ssh2';

interface Internals {
  _protocol: {
    _kexinit: unknown;
    _handlers: { DISCONNECT(...message: unknown[]): void };
    _packetRW: { write: { finalize(packet: Buffer): Buffer } };
    _destruct(reason?: string): void;
  };
  _chanMgr: { _cur: number; get(id: number): { close?(): void } | undefined };
}

/** Until new session keys are agreed, ssh2 takes all that is written and sends none of it. */
export function isRekeying(client: Client): boolean {
  return (client as unknown as Internals)._protocol._kexinit !== undefined;
}

/** Mends two ways in which ssh2 throws at a connection's end. Call it just after `connect`. */
export function endQuietly(client: Client, onGoodbye: () => void): void {
  const protocol = (client as unknown as Internals)._protocol;
  // At a server's polite goodbye it tells nobody until the socket closes, and meanwhile throws from each request.
  const hangUp = protocol._handlers.DISCONNECT;
  protocol._handlers.DISCONNECT = (...message) => {
    hangUp(...message);
    onGoodbye();
  };
  // It drops a packet that comes too late, but first gives it to a compressor that it has closed.
  const destruct = protocol._destruct.bind(protocol);
  protocol._destruct = (reason) => {
    destruct(reason);
    protocol._packetRW.write.finalize = (packet) => packet;
  };
}

/** Returns what closes the channel that was last asked for. ssh2 leaves it open if its command is refused. */
export function closerOfLastChannel(client: Client): () => void {
  const channels = (client as unknown as Internals)._chanMgr;
  const id = channels._cur;
  return () => channels.get(id)?.close?.();
}
