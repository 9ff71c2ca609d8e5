import { ByteWriter } from '../../bytes.ts';
import type { Range } from '../../delta/blocks.ts';
import type { Entry, FolderEntry, LocatedFile } from '../../tree/entry.ts';
import { type BytePath, nameOf, parentOf, ROOT } from '../../tree/names.ts';
import type { TreeReader } from '../../tree/trees.ts';

const REMEMBERED_FOLDERS = 1024;
const MAX_SHIFT = 20;

/**
 * Files are named on the wire by their place in the scan: a folder's own files, then its subfolders. Both ends
 * can count that, and a run of neighbours costs next to nothing on the uplink.
 */
export class Numbering {
  private readonly folders = new Map<BytePath, Map<BytePath, { first: number; entry: Entry }>>();

  constructor(
    private readonly trees: TreeReader,
    private readonly root: FolderEntry,
  ) {}

  of(path: BytePath): { first: number; entry: Entry } {
    if (path === ROOT) return { first: 0, entry: this.root };
    const found = (this.folders.get(parentOf(path)) ?? this.count(parentOf(path))).get(nameOf(path));
    if (!found) throw new Error('a file was asked for that the scan did not find');
    return found;
  }

  private count(path: BytePath): Map<BytePath, { first: number; entry: Entry }> {
    const { first, entry: folder } = this.of(path);
    const entries = folder.kind === 'folder' ? this.trees.read(folder.tree) : [];
    const numbered = new Map<BytePath, { first: number; entry: Entry }>();
    let next = first;
    for (const entry of entries)
      if (entry.kind === 'file') numbered.set(entry.name, { first: next++, entry });
    for (const entry of entries) {
      if (entry.kind !== 'folder') continue;
      numbered.set(entry.name, { first: next, entry });
      next += entry.tree.files;
    }
    if (this.folders.size >= REMEMBERED_FOLDERS) this.folders.clear();
    this.folders.set(path, numbered);
    return numbered;
  }
}

export class FileRequest extends ByteWriter {
  private last = 0;

  constructor(private readonly numbering: Numbering) {
    super();
  }

  file({ path }: LocatedFile): this {
    const step = this.numbering.of(path).first - this.last;
    this.last += step;
    return this.varint(step < 0 ? 1 - 2 * step : 2 * step);
  }

  /** In the largest unit that all boundaries share. The helper stops at the end of the file by itself. */
  ranges(ranges: Range[], size: number): this {
    if (ranges[0]?.start === 0 && ranges[0].end === size) return this.varint(0);
    let shift = MAX_SHIFT;
    for (const { start, end } of ranges) {
      while (start % 2 ** shift !== 0 || (end !== size && end % 2 ** shift !== 0)) shift--;
    }
    this.varint(ranges.length + 1).varint(shift);
    let previous = 0;
    for (const { start, end } of ranges) {
      this.varint((start - previous) / 2 ** shift).varint(Math.ceil((end - start) / 2 ** shift));
      previous = end;
    }
    return this;
  }
}
