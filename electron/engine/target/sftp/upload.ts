import { createHash } from 'node:crypto';
import type { ByteSource } from '../../delta/blocks.ts';
import { stretchesOf } from '../../disk/writer.ts';
import type { Gate } from '../../gate.ts';
import type { Hash } from '../../hash.ts';
import type { SftpClient } from '../../remote/sftp/client.ts';
import type { SftpWriter } from './writer.ts';

export const PIECE_BYTES = 128 << 10;

export interface Wire {
  client: SftpClient;
  writer: SftpWriter;
  writeBytes: number;
  /** Shared by all uploads: it bounds the bytes that await an answer, and so the memory. */
  inFlight: Gate;
}

/**
 * Makes an open draft hold `copy`, and returns the hash of that. The `held` bytes that the draft has already are
 * read back and compared, never assumed. Zeros beyond them are not sent.
 */
export async function upload(
  wire: Wire,
  handle: Buffer,
  held: number,
  copy: ByteSource,
  onBytes: (count: number) => void,
): Promise<Hash> {
  const hash = createHash('sha256');
  const underWay = new Set<Promise<unknown>>();
  const failures: unknown[] = [];

  const send = async (piece: Buffer, offset: number): Promise<void> => {
    let known = 0;
    if (offset < held) {
      const there = await wire.client.read(handle, offset, Math.min(piece.length, held - offset));
      if (!there.equals(piece.subarray(0, there.length)))
        return write(wire, handle, piece, offset, [[0, piece.length]]);
      known = there.length;
    }
    const rest = piece.subarray(known);
    const stretches = stretchesOf(rest, offset + known);
    // A last byte gives a file that ends in a hole its length.
    const isLast = offset + piece.length === copy.size;
    if (isLast && (stretches.at(-1)?.[1] ?? 0) < rest.length) stretches.push([rest.length - 1, rest.length]);
    await write(wire, handle, rest, offset + known, stretches);
  };

  try {
    for (let offset = 0; offset < copy.size && failures.length === 0; offset += PIECE_BYTES) {
      const length = Math.min(PIECE_BYTES, copy.size - offset);
      await wire.inFlight.enter(length);
      // A later read may overwrite what this one returns.
      const reading = copy.read(offset, length).then((data) => Buffer.from(data));
      const sending: Promise<unknown> = reading
        .then((piece) => send(piece, offset))
        .then(
          () => onBytes(length),
          (error: unknown) => failures.push(error),
        )
        .finally(() => {
          underWay.delete(sending);
          wire.inFlight.leave(length);
        });
      underWay.add(sending);
      hash.update(await reading);
    }
  } finally {
    // Servers reuse handles, so nothing may be sent on this one once it is closed.
    await Promise.all(underWay);
  }
  if (failures.length > 0) throw failures[0];
  return hash.digest('hex');
}

async function write(
  { writer, writeBytes }: Wire,
  handle: Buffer,
  data: Buffer,
  offset: number,
  stretches: [from: number, to: number][],
): Promise<void> {
  const writes: Promise<void>[] = [];
  for (const [from, to] of stretches) {
    for (let at = from; at < to; at += writeBytes)
      writes.push(writer.write(handle, offset + at, data.subarray(at, Math.min(to, at + writeBytes))));
  }
  await Promise.all(writes);
}
