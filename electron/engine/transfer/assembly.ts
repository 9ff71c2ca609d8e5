import { hasCode } from '#shared/errors.ts';
import type { Copy, Range } from '../delta/blocks.ts';
import { disk } from '../disk/disk.ts';
import { type Content, FileContent, PIECE_BYTES } from '../disk/source.ts';
import { accepts } from '../disk/traits.ts';
import { WriteBehind } from '../disk/write-behind.ts';
import { FileWriter } from '../disk/writer.ts';
import type { Hash } from '../hash.ts';
import type { Meter } from '../meter.ts';
import type { Want } from '../remote/remote.ts';
import type { Receipt } from '../store/staging.ts';
import type { LocatedFile } from '../tree/entry.ts';
import type { BytePath } from '../tree/names.ts';

/** What a cut can cost a file that the server cannot hash: this many bytes, or this share of a large one. */
const UNRECEIPTED = { bytes: 128 << 10, share: 1 / 256 };

export interface Recipe {
  file: LocatedFile;
  /** Where it is written. */
  path: BytePath;
  /** How much of the start is there already. */
  kept: number;
  copies: Copy[];
  /** What is left for the server to send. */
  ranges: Range[];
  openBasis: () => Content | undefined;
  onReceipt: ((receipt: Receipt) => void) | undefined;
}

/** Writes one file from its start to its end, out of the basis and the server's bytes as they arrive. */
export class Assembly implements Want {
  readonly file: LocatedFile;
  readonly ranges: Range[];
  /** Of what was written, once it is complete. */
  hash: Hash | undefined;
  private writer: FileWriter | undefined;
  private basis: Content | undefined;
  private behind: WriteBehind | undefined;
  private nextCopy = 0;
  private receipted = 0;

  constructor(
    private readonly recipe: Recipe,
    private readonly meter: Meter,
  ) {
    ({ file: this.file, ranges: this.ranges } = recipe);
  }

  write(data: Buffer): Promise<void> | undefined {
    if (data.length < this.file.entry.size || data.length > PIECE_BYTES) return this.writePiece(data);
    this.meter.current = this.file.path;
    this.writer = new FileWriter(this.recipe.path);
    this.hash = this.writer.writeWhole(data);
    this.meter.add(0, data.length);
    this.recipe.onReceipt?.({ length: data.length, hash: this.hash });
    return undefined;
  }

  end(): Promise<void> | undefined {
    if (this.hash === undefined) return this.complete().then(() => this.end());
    this.recipe.onReceipt?.({ length: this.file.entry.size, hash: this.hash, isConfirmed: true });
    this.close();
    this.meter.add(1, 0);
    return this.meter.breathe();
  }

  close(): void {
    this.basis?.close();
    this.writer?.close();
    this.basis = this.writer = undefined;
  }

  private async writePiece(data: Buffer): Promise<void> {
    const writer = this.writer ?? (await this.begin());
    for (let at = 0; at < data.length;) {
      if (this.recipe.copies[this.nextCopy]?.start === writer.length) await this.copy(writer);
      const room = (this.recipe.copies[this.nextCopy]?.start ?? Infinity) - writer.length;
      const piece = data.subarray(at, at + room);
      writer.write(piece);
      this.count(writer, piece.length);
      at += piece.length;
    }
    const due = this.receipted + Math.max(UNRECEIPTED.bytes, writer.length * UNRECEIPTED.share);
    if (this.recipe.onReceipt && writer.length >= Math.min(due, this.file.entry.size)) {
      this.receipted = writer.length;
      this.recipe.onReceipt({ length: writer.length, hash: writer.checkpoint() });
    }
  }

  private async complete(): Promise<void> {
    const writer = this.writer ?? (await this.begin());
    while (this.nextCopy < this.recipe.copies.length) await this.copy(writer);
    const hash = writer.finish();
    await this.behind?.settled();
    this.hash = hash;
  }

  private async begin(): Promise<FileWriter> {
    const { path, kept } = this.recipe;
    this.meter.current = this.file.path;
    if (kept > 0) accepts(() => disk.chmod(path, 0o600));
    const writer = (this.writer = new FileWriter(path, kept > 0 ? 'update' : 'create'));
    this.behind = new WriteBehind(path);
    if (kept === 0) return writer;
    const existing = new FileContent(path, this.meter);
    await writer.keep(existing, kept).finally(() => existing.close());
    this.meter.add(0, kept);
    return writer;
  }

  private async copy(writer: FileWriter): Promise<void> {
    const { start, end, from } = this.recipe.copies[this.nextCopy++] as Copy;
    while (writer.length < end) {
      const length = Math.min(PIECE_BYTES, end - writer.length);
      const data = await this.fromBasis(from + writer.length - start, length);
      if (length < PIECE_BYTES) writer.write(data);
      else await writer.writeAlongside(data);
      this.count(writer, length);
    }
  }

  /** A basis that has gone bad leaves a hole. The hash then shows it, and the file is fetched again. */
  private async fromBasis(offset: number, length: number): Promise<Buffer> {
    try {
      this.basis ??= this.recipe.openBasis();
      if (this.basis) return await this.basis.read(offset, length);
    } catch (error) {
      if (!hasCode(error, 'disk-error')) throw error;
    }
    return Buffer.alloc(length);
  }

  private count(writer: FileWriter, bytes: number): void {
    this.behind?.reached(writer.length);
    this.meter.add(0, bytes);
  }
}
