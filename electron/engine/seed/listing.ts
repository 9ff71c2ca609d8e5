// The seed's names, sizes and exact dates as they were when it was taken in. Only an index stays in memory.
import { crc32 } from 'node:zlib';
import { ByteReader, ByteWriter } from '../bytes.ts';
import { sum } from '../collections.ts';
import { disk } from '../disk/disk.ts';
import { withFile } from '../disk/files.ts';
import { type Likened, type Likeness, outlineOf } from '../remote/helper/sketch.ts';
import { isLitter } from '../store/litter.ts';
import { byName, type BytePath, join } from '../tree/names.ts';
import { nameFinder, restored } from './names.ts';

const HEADER_BYTES = 8;

export interface SeedFile extends Likened {
  /** Where it lies among the seed's files. */
  place: BytePath;
}

export interface SeedFolder {
  path: BytePath;
  /** As it is, and as it was before copying changed its names and added litter. */
  outlines: number[];
  offset: number;
  length: number;
}

const malformed = (what: string): Error => new Error(`a seed's listing holds ${what}`);
const writeText = (out: ByteWriter, text: string): ByteWriter => out.varint(text.length).text(text, 'latin1');
const readText = (input: ByteReader): BytePath => input.text(input.varint(), 'latin1') as BytePath;

function asOnServer(files: SeedFile[]): SeedFile[] {
  return files
    .filter(({ name }) => !isLitter(name))
    .map((file) => ({ ...file, name: restored(file.name) }))
    .sort(byName);
}

/** `files` are in name order, and their places are relative to `place`. */
export function encodeFolder(path: BytePath, place: BytePath, files: SeedFile[]): Buffer {
  const out = writeText(new ByteWriter(), path).u32(outlineOf(files));
  out.u32(outlineOf(asOnServer(files))).varint(files.length);
  writeText(out.varint(sum(files, ({ size }) => size)), place);
  for (const file of files) {
    writeText(out, file.name).varint(file.size);
    writeText(out, file.place === file.name ? '' : file.place);
    writeText(out, file.mtime.toString());
  }
  return new ByteWriter().u32(out.length).u32(crc32(out.view())).bytes(out.view()).view();
}

function readHead(input: ByteReader): { path: BytePath; outlines: number[]; files: number; bytes: number } {
  const path = readText(input);
  return { path, outlines: [input.u32(), input.u32()], files: input.varint(), bytes: input.varint() };
}

export class SeedListing implements Likeness {
  /** Those that hold files. */
  readonly folders: SeedFolder[] = [];
  readonly size = { files: 0, bytes: 0 };
  readonly at: (path: BytePath) => SeedFolder | undefined;
  private readonly byOutline = new Map<number, SeedFolder>();

  /** Damage ends the listing there, which only costs fetching the rest. */
  constructor(private readonly file: BytePath) {
    withFile(file, 'read', (open) => {
      const end = disk.fstat(open).size;
      for (let offset = HEADER_BYTES; offset < end;) {
        const header = disk.read(open, Buffer.alloc(HEADER_BYTES), offset - HEADER_BYTES);
        const length = Math.min(header.readUInt32LE(0), end - offset);
        const body = disk.read(open, Buffer.allocUnsafe(length), offset);
        if (length === 0 || crc32(body) !== header.readUInt32LE(4)) return;
        const { path, outlines, files, bytes } = readHead(new ByteReader(body, malformed));
        const folder = { path, outlines, offset, length };
        this.folders.push(folder);
        for (const outline of outlines) this.byOutline.set(outline, folder);
        this.size.files += files;
        this.size.bytes += bytes;
        offset += length + HEADER_BYTES;
      }
    });
    this.at = nameFinder(this.folders, ({ path }) => path);
  }

  /** A folder whose files have these names and sizes: the one at `path`, or else any. */
  like(path: BytePath, outline: number): SeedFolder | undefined {
    const own = this.at(path);
    return own?.outlines.includes(outline) ? own : this.byOutline.get(outline);
  }

  filesLike(path: BytePath, outline: number): Likened[] | undefined {
    const folder = this.like(path, outline);
    if (!folder) return undefined;
    return folder.outlines[0] === outline ? this.filesOf(folder) : asOnServer(this.filesOf(folder));
  }

  filesOf({ offset, length }: SeedFolder): SeedFile[] {
    const body = withFile(this.file, 'read', (open) => disk.read(open, Buffer.allocUnsafe(length), offset));
    const input = new ByteReader(body, malformed);
    const { files } = readHead(input);
    const folder = readText(input);
    return Array.from({ length: files }, () => {
      const [name, size] = [readText(input), input.varint()];
      return { name, size, place: join(folder, readText(input) || name), mtime: BigInt(readText(input)) };
    });
  }
}
