import { createHash } from 'node:crypto';
import { hasCode, LifeboatError } from '#shared/errors.ts';
import type { ByteSource } from '../delta/blocks.ts';
import type { Hash } from '../hash.ts';
import type { Meter } from '../meter.ts';
import { type BytePath, display } from '../tree/names.ts';
import { disk, type OpenFile } from './disk.ts';

export const PIECE_BYTES = 1 << 20;

export interface Content extends ByteSource {
  close(): void;
}

export function unreadable(path: BytePath, why: string): LifeboatError {
  return new LifeboatError(
    'disk-error',
    `Lifeboat could not read ${display(path)} (${why}); verify the mirror.`,
  );
}

export class FileContent implements Content {
  readonly size: number;
  private readonly file: OpenFile;
  private buffer = Buffer.alloc(0);

  constructor(
    path: BytePath,
    private readonly meter: Meter,
  ) {
    this.file = disk.open(path, 'read');
    this.size = disk.fstat(this.file).size;
  }

  async read(offset: number, length: number): Promise<Buffer> {
    await this.meter.breathe();
    if (this.buffer.length < length) this.buffer = Buffer.allocUnsafe(length);
    const data = disk.read(this.file, this.buffer.subarray(0, length), offset);
    if (data.length < length) throw unreadable(this.file.path, 'it ends too soon');
    return data;
  }

  close(): void {
    disk.close(this.file);
  }
}

export async function pour(
  source: ByteSource,
  start: number,
  length: number,
  sink: (data: Buffer) => unknown,
): Promise<void> {
  for (let done = 0; done < length; done += PIECE_BYTES) {
    await sink(await source.read(start + done, Math.min(PIECE_BYTES, length - done)));
  }
}

export async function hashContent(
  source: ByteSource,
  length = source.size,
  onBytes?: (count: number) => void,
): Promise<Hash> {
  const hash = createHash('sha256');
  await pour(source, 0, length, (data) => {
    hash.update(data);
    onBytes?.(data.length);
  });
  return hash.digest('hex');
}

/** Undefined if the content cannot be opened or read: to a caller that has other places to look, it is not there. */
export async function tryContent<Result>(
  open: () => Content | undefined,
  use: (content: Content) => Promise<Result>,
): Promise<Result | undefined> {
  let content: Content | undefined;
  try {
    content = open();
    return content && (await use(content));
  } catch (error) {
    if (hasCode(error, 'disk-error')) return undefined;
    throw error;
  } finally {
    content?.close();
  }
}

/** Undefined if the file cannot be read. */
export function hashFile(
  path: BytePath,
  meter: Meter,
  onBytes?: (count: number) => void,
): Promise<Hash | undefined> {
  return tryContent(
    () => new FileContent(path, meter),
    (content) => hashContent(content, content.size, onBytes),
  );
}

/** Offers each copy that may have a file's content until `attempt` accepts one. Any of them may be damaged. */
export type Supply = (attempt: (content: Content) => Promise<boolean>) => Promise<boolean>;
