import type { Run } from './run.ts';

/** About what OpenSSH 9.2 at both ends takes to sign in, with curve25519 and Ed25519 keys. */
const HANDSHAKE_BYTES = 4600;
/** What larger key exchanges send beyond that, by the sizes of their public values. */
const LARGER_EXCHANGES: [RegExp, number][] = [
  [/^debug1: kex: algorithm: sntrup761/m, 2197],
  [/^debug1: kex: algorithm: mlkem768/m, 2272],
];

/** ssh owns the socket and tells no count until it ends, so the bytes on the wire are worked out, not measured. */
export class Tally {
  bytes = 0;

  /** A length, the payload with at least 5 more bytes in whole blocks, and a tag: chacha20-poly1305's framing. */
  addPacket(payloadBytes: number): void {
    this.bytes += 4 + Math.ceil((payloadBytes + 5) / 8) * 8 + 16;
  }

  addHandshake({ log }: Run): void {
    void log
      .until(() => log.says(/^debug1: kex: host key algorithm/m))
      .then((hasBegun) => {
        const more = LARGER_EXCHANGES.find(([pattern]) => log.says(pattern))?.[1] ?? 0;
        if (hasBegun) this.bytes += HANDSHAKE_BYTES + more;
      });
  }
}
