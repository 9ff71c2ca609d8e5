// CRC-32 as a rolling hash. The server gets it from zlib at C speed, and it mixes far better than Adler's sum.
// A CRC is linear apart from a constant that depends on the length, so a byte can be taken out as well as put in.
import { crc32 } from 'node:zlib';

const STEP = Int32Array.from({ length: 256 }, (_, byte) => crc32(Buffer.of(byte)) ^ crc32(Buffer.of(0)));

const leavingTables = new Map<number, Int32Array>();

/** What each byte value contributes to the register once it is a whole window behind, constant included. */
function leavingTable(window: number): Int32Array {
  let table = leavingTables.get(window);
  if (table) return table;
  const probe = Buffer.alloc(window + 1);
  const zeros = crc32(probe);
  const constant = crc32(probe.subarray(1));
  table = new Int32Array(256);
  table[0] = constant ^ (STEP[constant & 255] as number) ^ (constant >>> 8);
  for (let bit = 1; bit < 256; bit *= 2) {
    probe[0] = bit;
    const contribution = crc32(probe) ^ zeros;
    for (let lower = 0; lower < bit; lower++) table[bit + lower] = (table[lower] as number) ^ contribution;
  }
  leavingTables.set(window, table);
  return table;
}

export class RollingCrc {
  /** The CRC-32 of the window, as a signed number. */
  crc = 0;
  private readonly leaving: Int32Array;

  constructor(private readonly window: number) {
    this.leaving = leavingTable(window);
  }

  jumpTo(data: Buffer, at: number): void {
    this.crc = crc32(data.subarray(at, at + this.window)) | 0;
  }

  /**
   * Moves on from `at` until the low bits of the CRC are set in `filter`, whose length is a power of two.
   * Returns where it stopped, or -1 at the end of `data`.
   */
  rollOn(data: Buffer, at: number, filter: Uint8Array): number {
    const { window, leaving } = this;
    const last = data.length - window;
    const mask = filter.length - 1;
    let { crc } = this;
    for (let position = at; position < last;) {
      const entering = STEP[(crc ^ (data[position + window] as number)) & 255] as number;
      crc = entering ^ (crc >>> 8) ^ (leaving[data[position++] as number] as number);
      if (filter[crc & mask] === 0) continue;
      this.crc = crc;
      return position;
    }
    return -1;
  }
}
