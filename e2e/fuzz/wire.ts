// The messages of the helper's protocol and of SFTP, unpacked so that they can be changed, and packed again.
import type { Readable } from 'node:stream';
import { deflateSync, inflateSync } from 'node:zlib';
import { ByteWriter } from '../../electron/engine/bytes.ts';
import { FrameReader } from '../../electron/engine/remote/helper/frame-reader.ts';
import { Inbox } from '../../electron/engine/remote/helper/inbox.ts';
import { OPERATIONS } from '../../electron/engine/remote/helper/session.ts';
import { frame } from '../remote/mock-helper.ts';

export interface Message {
  /** The request that it is, or answers. */
  operation: string;
  /** Of a frame. */
  kind?: string;
  body: Buffer;
}

export const KINDS = ['data', 'end', 'failure', 'miss', 'progress'];
export const BEGUN = 'LIFEBOAT BEGUN';
export const GREETING = 'LIFEBOAT\n';

export async function* requestsIn(stream: Readable): AsyncGenerator<Message> {
  const inbox = new Inbox(stream);
  await inbox.take(GREETING.length);
  for (let header; (header = await inbox.take(6));) {
    const body = await inbox.take(header.readUInt32LE(2));
    if (body) yield { operation: OPERATIONS[header[0]], body: header[1] ? inflateSync(body) : body };
  }
}

export function packRequest({ operation, body }: Message, deflated = false) {
  const sent = deflated ? deflateSync(body) : body;
  return new ByteWriter()
    .u8(OPERATIONS.indexOf(operation))
    .u8(Number(deflated))
    .u32(sent.length)
    .bytes(sent)
    .view();
}

/** `asked` holds the operations that are yet to be answered. Each frame comes with its bytes as they were sent. */
export async function* framesIn(
  stream: Readable,
  asked: string[] = [],
): AsyncGenerator<Message & { sent: Buffer }> {
  const inbox = new Inbox(stream);
  if (!(await inbox.skipThrough([BEGUN, 'LIFEBOAT READY'], 100))) return;
  const [parts, takeUpTo, closed] = [[], inbox.takeUpTo.bind(inbox), new Error('closed')];
  inbox.takeUpTo = async (limit) => parts[parts.push(await takeUpTo(limit)) - 1];
  const reader = new FrameReader(inbox, async () => closed);
  try {
    for (;;) {
      const { header, data } = await reader.next(undefined);
      const operation = header.kind === 'end' ? asked.shift() : asked[0];
      yield { operation, kind: header.kind, body: data, sent: Buffer.concat(parts.splice(0)) };
    }
  } catch (error) {
    if (error !== closed) throw error;
  }
}

export const packFrame = ({ kind, body }: Message) => frame(KINDS.indexOf(kind), body);

/** With their lengths. */
export async function* packetsIn(stream: Readable): AsyncGenerator<Buffer> {
  const inbox = new Inbox(stream);
  for (let length; (length = await inbox.take(4));)
    yield Buffer.concat([length, (await inbox.take(length.readUInt32BE())) ?? Buffer.alloc(0)]);
}
