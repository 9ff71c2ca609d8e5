import type { ByteSource } from '../../delta/blocks.ts';
import { Gate } from '../../gate.ts';
import { sha256 } from '../../hash.ts';
import { SftpError } from '../../remote/sftp/packets.ts';
import { tolerate } from '../../remote/sftp/requests.ts';
import { type BytePath, parentOf, toBuffer } from '../../tree/names.ts';
import { draftOf } from '../draft.ts';
import { giveAttributes } from '../steps/attributes.ts';
import { tryCopies } from '../steps/content.ts';
import { type DraftOrder, Refusal } from '../steps/medium.ts';
import type { Shortfall } from '../target.ts';
import type { Refusals } from './refusals.ts';
import { subjectOf } from './subject.ts';
import { PIECE_BYTES, upload, type Wire } from './upload.ts';
import { ifRefused } from './writer.ts';

const PRIVATE = 0o600;
const PRIVATE_FILE = 0o100000 | PRIVATE;
/** Enough to fill any link, and few enough that a cut leaves little half done. */
const LARGE_AT_ONCE = 3;

/** Writes drafts on an SFTP server. Paths are absolute. */
export class DraftWriter {
  private readonly large = new Gate(LARGE_AT_ONCE);
  /** Small files are read from the mirror one by one, so that few are open there. */
  private readonly reading = new Gate(1);

  constructor(
    private readonly wire: Wire,
    private readonly handles: Gate,
    private readonly refusals: Refusals,
  ) {}

  /** Undefined if the supply had no sound copy. */
  async write(order: DraftOrder): Promise<Shortfall[] | undefined> {
    let shortfalls: Shortfall[] | undefined;
    const attempt = async (copy: ByteSource): Promise<boolean> => {
      shortfalls = await this.fill(order, copy);
      return shortfalls !== undefined;
    };
    if (order.entry.size > PIECE_BYTES) {
      await this.large.pass(() => this.handles.pass(() => tryCopies(order, attempt)));
    } else {
      await this.handles.pass(async () => {
        const copy = await this.reading.pass(() => soundCopy(order));
        if (copy) await attempt(copy);
      });
    }
    return shortfalls;
  }

  private async fill(
    { draft, entry, meter, onBytes }: DraftOrder,
    copy: ByteSource,
  ): Promise<Shortfall[] | undefined> {
    const { client, writer } = this.wire;
    const explain = (error: unknown): Promise<never> => this.refusals.explain(error, parentOf(draft));
    const { handle, held } = await this.open(draft, entry.size).catch(explain);
    let closing: Promise<void> | undefined;
    try {
      if ((await upload(this.wire, handle, held, copy, onBytes)) !== entry.hash) return undefined;
      const subject = subjectOf(
        (wanted) => writer.fsetstat(handle, wanted),
        () => client.fstat(handle),
      );
      const [{ size }, shortfalls] = await Promise.all([
        client.fstat(handle),
        giveAttributes(subject, entry),
      ]);
      if (size !== entry.size) throw new Refusal('the server kept only part of it');
      const flushing = writer.fsync(handle).catch(tolerate('unsupported'));
      // Some disks report a failed write only now, and a large file can keep them silent for long.
      const storing = Promise.all([flushing, (closing = client.close(handle))]);
      await (entry.size > PIECE_BYTES ? meter.excuse(storing) : storing);
      return shortfalls;
    } catch (error) {
      if (!(error instanceof SftpError)) throw error;
      // What the disk would not take is not left to fill it.
      return await explain(error)
        .catch((why: unknown) => {
          const mayBeFull = why instanceof Refusal && error.status === 'failure';
          throw mayBeFull
            ? new Refusal('the server could not store it; its disk or a quota may be full')
            : why;
        })
        .finally(() => writer.remove(toBuffer(draft)).catch(ifRefused));
    } finally {
      await (closing ?? client.close(handle)).catch(() => undefined);
    }
  }

  /** `held` is the length of a draft that an earlier run left. */
  private async open(draft: BytePath, size: number): Promise<{ handle: Buffer; held: number }> {
    const { client, writer } = this.wire;
    const path = toBuffer(draft);
    try {
      return { handle: await writer.create(path, PRIVATE), held: 0 };
    } catch (error) {
      const left = ifRefused(error) ?? (await client.lstat(path).catch(ifRefused));
      if (!left) throw error;
      // Another account's file could be changed behind this one's back, or be a second name of something else.
      const isOurs = async (): Promise<boolean> =>
        left.mode === PRIVATE_FILE && left.uid === (await this.ownUid(draft));
      if (left.size >= PIECE_BYTES && left.size <= size && (await isOurs())) {
        const handle = await writer.reopen(path);
        const { mode, uid, size: held } = await client.fstat(handle);
        if (mode === left.mode && uid === left.uid && held <= size) return { handle, held };
        await client.close(handle);
      }
      await writer.remove(path);
      return { handle: await writer.create(path, PRIVATE), held: 0 };
    }
  }

  /** SFTP does not say who is signed in, but a new file does. */
  private async ownUid(beside: BytePath): Promise<number> {
    const { client, writer } = this.wire;
    const path = toBuffer(draftOf(beside));
    await writer.remove(path).catch(ifRefused);
    await client.close(await writer.create(path, PRIVATE));
    const { uid } = await client.lstat(path);
    await writer.remove(path);
    return uid;
  }
}

/** A small file is checked before any of it is sent. */
async function soundCopy(order: DraftOrder): Promise<ByteSource | undefined> {
  const { size, hash } = order.entry;
  const data = Buffer.allocUnsafe(size);
  const isSound = await tryCopies(order, async (copy) => {
    data.set(await copy.read(0, size));
    return sha256(data) === hash;
  });
  const read = (offset: number, length: number): Promise<Buffer> =>
    Promise.resolve(data.subarray(offset, offset + length));
  return isSound ? { size, read } : undefined;
}
