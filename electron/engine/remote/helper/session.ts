import type { Writable } from 'node:stream';
import { deflateSync } from 'node:zlib';
import { z } from 'zod';
import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import { ByteReader, ByteWriter } from '../../bytes.ts';
import { refusal } from '../refusal.ts';
import { protocolError, sourceError } from '../remote.ts';
import { targetFull, targetUnwritable } from '../write-failures.ts';
import { FrameReader } from './frame-reader.ts';
import type { Inbox } from './inbox.ts';

export const PROTOCOL_VERSION = 1;
export const OPERATIONS = [
  'open',
  'scan',
  'list',
  'refresh',
  'hash',
  'hashGroups',
  'hashBlocks',
  'read',
  'watch',
  'sketch',
  'columns',
  // Only with writer.py.
  'accounts',
  'drafts',
  'write',
  'finish',
  'space',
] as const;
const MAX_SCAN_SECONDS = 2 * 86_400;
const PROGRESS_SECONDS = 2;

export type Operation = (typeof OPERATIONS)[number];

const failureSchema = z.object({
  cause: z.enum([
    'missing',
    'not-a-folder',
    'unreadable',
    'version',
    'fault',
    'full',
    'unwritable',
    'refused',
  ]),
  detail: z.string().max(2000),
});

export function parseJson<Value>(schema: z.ZodType<Value>, data: Buffer): Value {
  try {
    return schema.parse(JSON.parse(data.toString()));
  } catch {
    throw protocolError('a message that cannot be read');
  }
}

export const onServer = (path: string): string => `"${path}" on the server`;

export interface Listener {
  /** Each must refuse what it did not ask for, or a server could talk for ever. */
  data(data: Buffer): Promise<void> | void;
  miss?(data: Buffer): Promise<void> | void;
  progress?(files: number): void;
  /** Takes data in any pieces, and so gets a slow frame bit by bit, and what had crossed of a cut one. */
  readonly isEager?: boolean;
}

/** Requests go out at once, and are answered in order: several can share one round trip. */
export class Session {
  readonly frames: FrameReader;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly output: Writable,
    private readonly inbox: Inbox,
    private readonly sourcePath: string,
    whyClosed: () => Promise<Error>,
    readonly traits: { isConfined?: boolean; isForWriting?: boolean } = {},
  ) {
    this.frames = new FrameReader(inbox, whyClosed);
  }

  /**
   * Resolves with the last frame of the answer. One failure fails every later request too. `packed` is the body
   * deflated, or the body itself to send it as it is.
   */
  stream(
    operation: Operation,
    body: Buffer,
    listener: Listener,
    packed: Buffer = body.length > 64 ? deflateSync(body) : body,
  ): Promise<Buffer> {
    const sent = packed.length < body.length ? packed : body;
    const header = new ByteWriter().u8(OPERATIONS.indexOf(operation)).u8(Number(sent !== body));
    this.output.cork();
    this.output.write(header.u32(sent.length).bytes(sent).view());
    process.nextTick(() => this.output.uncork());
    const [sentAt, heardBefore] = [performance.now(), this.inbox.heard];
    const answer = this.queue.then(async () => {
      const last = await this.receive(listener);
      this.frames.gauge.noteAnswer(this.inbox.heard - heardBefore, performance.now() - sentAt);
      return last;
    });
    this.queue = answer;
    answer.catch(() => undefined);
    return answer;
  }

  /** For an answer that is read whole, and can be no longer than `limit`. */
  async ask(
    operation: Operation,
    body: Buffer,
    limit: number,
    progress?: (files: number) => void,
  ): Promise<ByteReader> {
    const parts: Buffer[] = [];
    let length = 0;
    const data = (part: Buffer): void => {
      length += part.length;
      if (length > limit) throw protocolError('more than was asked for');
      parts.push(part);
    };
    data(await this.stream(operation, body, { data, progress }));
    return new ByteReader(Buffer.concat(parts), protocolError);
  }

  private async receive(listener: Listener): Promise<Buffer> {
    for (let reports = 0; ;) {
      const { header, data } = await this.frames.next(listener.isEager ? listener : undefined);
      if (header.kind === 'end') return data;
      if (header.kind === 'failure') throw this.explain(parseJson(failureSchema, data));
      if (header.kind === 'data' && header.length > 0) await listener.data(data);
      else if (header.kind === 'miss' && listener.miss) await listener.miss(data);
      else if (header.kind === 'progress' && data.length === 4) {
        if (++reports > MAX_SCAN_SECONDS / PROGRESS_SECONDS) throw protocolError('a scan that never ends');
        listener.progress?.(data.readUInt32LE());
      } else throw protocolError('an answer out of turn');
    }
  }

  private explain({ cause, detail }: z.infer<typeof failureSchema>): LifeboatError {
    if (cause === 'fault') return protocolError(`a fault report (${detail.slice(0, 200)})`);
    if (cause === 'refused') return refusal(detail);
    if (cause === 'missing' && detail === 'confined' && this.traits.isForWriting)
      return refusal('this key can only read, so to restore or write, sign in with another key');
    if (cause === 'full') return targetFull(onServer(this.sourcePath));
    if (cause === 'unwritable')
      return targetUnwritable(onServer(this.sourcePath), printable(detail.slice(0, 200)));
    if (cause !== 'version') return sourceError(cause, this.sourcePath);
    if (!/^\d{1,9}$/.test(detail)) return protocolError('a version that is not a number');
    const version = Number(detail);
    const remedy =
      version > PROTOCOL_VERSION
        ? 'update Lifeboat on this computer'
        : 'ask its administrator to replace it with the one that "lifeboat authorize --export" writes here';
    return new LifeboatError(
      'helper-unavailable',
      `The helper installed on the server speaks version ${version} and this Lifeboat speaks ${PROTOCOL_VERSION}; ${remedy}.`,
    );
  }
}
