import { ByteReader } from '../../bytes.ts';
import { chunks } from '../../collections.ts';
import { lengthOf } from '../../delta/blocks.ts';
import { HASH_BYTES } from '../../hash.ts';
import { type Delivery, type Miss, protocolError, type Want } from '../remote.ts';
import type { Listener } from './session.ts';

const FILES_PER_PROOF = 64;
const MISSES: (Miss | undefined)[] = [undefined, 'vanished', 'unreadable', 'changed'];

/** Undefined means that the file is fine. */
export function readMiss(input: ByteReader): Miss | undefined {
  const code = input.u8();
  if (code >= MISSES.length) throw protocolError('an unknown result');
  return MISSES[code];
}

/** The answer to a read is every wanted byte, end to end. This deals them out to their files. */
export class Dealer implements Listener {
  readonly isEager = true;
  private readonly misses = new Map<Want, Miss>();
  private index = -1;
  private remaining = 0;

  constructor(private readonly wants: Want[]) {}

  async data(data: Buffer): Promise<void> {
    await this.advance();
    for (let at = 0; at < data.length;) {
      const want = this.wants[this.index];
      if (!want) throw protocolError('more than was asked for');
      const piece = data.subarray(at, at + this.remaining);
      at += piece.length;
      this.remaining -= piece.length;
      await want.write(piece);
      if (this.remaining === 0) await this.advance();
    }
  }

  async miss(data: Buffer): Promise<void> {
    const input = new ByteReader(data, protocolError);
    const want = this.wants[input.u32()];
    const miss = readMiss(input);
    if (!want || !miss || this.misses.has(want)) throw protocolError('an answer out of turn');
    this.misses.set(want, miss);
    if (want === this.wants[this.index]) this.remaining = 0;
    await this.advance();
  }

  async finish(last: Buffer, prove: boolean): Promise<Delivery> {
    await this.advance();
    if (this.index < this.wants.length) throw protocolError('less than was asked for');
    const input = new ByteReader(last, protocolError);
    const proved = prove ? this.wants.filter((want) => !this.misses.has(want)) : [];
    const proofs = [...chunks(proved, FILES_PER_PROOF)].map((wants) => ({
      wants,
      hash: input.text(HASH_BYTES, 'hex'),
    }));
    return { misses: this.misses, proofs };
  }

  /** Ends every file that is owed nothing more. */
  private async advance(): Promise<void> {
    while (this.remaining === 0 && this.index < this.wants.length) {
      const done = this.wants[this.index++];
      if (done && !this.misses.has(done)) await done.end();
      const next = this.wants[this.index];
      this.remaining = next && !this.misses.has(next) ? lengthOf(next.ranges) : 0;
    }
  }
}
