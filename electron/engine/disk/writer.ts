import { createHash, type Hash as Hasher } from 'node:crypto';
import type { ByteSource } from '../delta/blocks.ts';
import { type Hash, sha256 } from '../hash.ts';
import type { BytePath } from '../tree/names.ts';
import { disk, type OpenFile } from './disk.ts';
import { pour } from './source.ts';

const PAGE = 4096;
const ZEROS = Buffer.alloc(PAGE);

/** What lies between the pages of zeros, in `data` that stands at `offset` in its file. */
export function stretchesOf(data: Buffer, offset: number): [from: number, to: number][] {
  const stretches: [number, number][] = [];
  let from = 0;
  for (let at = (PAGE - (offset % PAGE)) % PAGE; at + PAGE <= data.length; at += PAGE) {
    if (data[at] !== 0 || ZEROS.compare(data, at, at + PAGE) !== 0) continue;
    if (at > from) stretches.push([from, at]);
    from = at + PAGE;
  }
  if (data.length > from) stretches.push([from, data.length]);
  return stretches;
}

/** Writes a file from start to end, hashing it on the way. Pages of zeros are left as holes. */
export class FileWriter {
  length = 0;
  private onDisk = 0;
  private hasher: Hasher | undefined;
  private file: OpenFile | undefined;

  constructor(path: BytePath, how: 'create' | 'update' = 'create') {
    this.file = disk.open(path, how);
  }

  /** Carries on after the first `length` bytes, which `existing` reads from this same file. */
  async keep(existing: ByteSource, length: number): Promise<void> {
    await pour(existing, 0, length, (data) => this.hash.update(data));
    disk.truncate(this.opened(), length);
    this.length = this.onDisk = length;
  }

  /** For a file that is all at hand: quicker than `write` and `finish`, which tells with small ones. */
  writeWhole(data: Buffer): Hash {
    this.putSparsely(data);
    this.extend();
    this.close();
    return sha256(data);
  }

  write(data: Buffer): void {
    this.hash.update(data);
    this.putSparsely(data);
  }

  /** For a large piece: it is hashed while another thread writes it. */
  async writeAlongside(data: Buffer): Promise<void> {
    const [stretch, ...others] = stretchesOf(data, this.length);
    if (!stretch || others.length > 0) return this.write(data);
    const [from, to] = stretch;
    const writing = disk.writeInPool(this.opened(), data.subarray(from, to), this.length + from);
    this.hash.update(data);
    await writing;
    this.onDisk = this.length + to;
    this.length += data.length;
  }

  /** Of what has been written so far, all of which is then in the file. */
  checkpoint(): Hash {
    this.extend();
    return this.hash.copy().digest('hex');
  }

  finish(): Hash {
    this.extend();
    this.close();
    return this.hash.digest('hex');
  }

  close(): void {
    const { file } = this;
    this.file = undefined;
    if (file) disk.close(file);
  }

  private get hash(): Hasher {
    return (this.hasher ??= createHash('sha256'));
  }

  private putSparsely(data: Buffer): void {
    for (const [from, to] of stretchesOf(data, this.length)) {
      disk.write(this.opened(), data.subarray(from, to), this.length + from);
      this.onDisk = this.length + to;
    }
    this.length += data.length;
  }

  private extend(): void {
    if (this.onDisk < this.length) disk.truncate(this.opened(), this.length);
    this.onDisk = this.length;
  }

  private opened(): OpenFile {
    if (!this.file) throw new Error('a closed file was written to');
    return this.file;
  }
}
