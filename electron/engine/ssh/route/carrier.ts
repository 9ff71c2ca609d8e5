import type { Duplex } from 'node:stream';
import type { LifeboatError } from '#shared/errors.ts';

/** What a wire runs over: a socket, a ProxyCommand's pipes, or a tunnel through a jump host. */
export interface Carrier {
  /** Takes writes at once, even before the way is open. */
  stream: Duplex;
  dialledAt: number;
  /** How long connecting may take where ssh_config does not say. */
  patienceSeconds?: number | undefined;
  /** Bytes from this server alone, so that a jump host's chatter hides no silence. */
  heard(): number;
  /** Both directions of the outermost connection. */
  bytes(): number;
  /** True while a write would wait on the way, unseen by `bytes`. */
  isHeldUp?(): boolean;
  /** A better account of an end or a silence, if it has one. */
  explain?(failure: LifeboatError): LifeboatError | undefined;
  /** Also ends all that it runs over. */
  close(): void;
}

/** `fail` must not be called before this has returned. */
export type OpenCarrier = (fail: (failure: LifeboatError | undefined) => void) => Carrier;
