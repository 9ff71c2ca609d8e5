// What ssh2 knows and does not tell. package.json pins its version, and tests hold each use.
import type { Client } from 'ssh2';

interface Internals {
  _protocol: { _kexinit: unknown };
  _chanMgr: { _cur: number; get(id: number): { close?(): void } | undefined };
}

/** Until new session keys are agreed, ssh2 takes all that is written and sends none of it. */
export function isRekeying(client: Client): boolean {
  return (client as unknown as Internals)._protocol._kexinit !== undefined;
}

/** Returns what closes the channel that was last asked for. ssh2 leaves it open if its command is refused. */
export function closerOfLastChannel(client: Client): () => void {
  const channels = (client as unknown as Internals)._chanMgr;
  const id = channels._cur;
  return () => channels.get(id)?.close?.();
}
