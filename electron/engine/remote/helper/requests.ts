import { ByteWriter } from '../../bytes.ts';
import { firstWhere } from '../../collections.ts';
import type { Range } from '../../delta/blocks.ts';
import type { FolderEntry, LocatedFile, TreeRef } from '../../tree/entry.ts';
import { type BytePath, nameOf, parentOf, ROOT } from '../../tree/names.ts';
import { eachEntry, type TreeReader } from '../../tree/trees.ts';

const REMEMBERED_FOLDERS = 1024;
const MAX_SHIFT = 20;

interface Numbered {
  /** The number of its first file. */
  first: number;
  /** In order. Only names are kept, since a folder may be huge. */
  files: BytePath[];
  subfolders: Map<BytePath, { first: number; tree: TreeRef }>;
}

const notScanned = (): Error => new Error('a file was asked for that the scan did not find');

/**
 * Files are named on the wire by their place in the scan: a folder's own files, then its subfolders. Both ends
 * can count that, and a run of neighbours costs next to nothing on the uplink.
 */
export class Numbering {
  private readonly folders = new Map<BytePath, Numbered>();

  constructor(
    private readonly trees: TreeReader,
    private readonly root: FolderEntry,
  ) {}

  of(path: BytePath): number {
    const { first, files } = this.folder(parentOf(path));
    const name = nameOf(path);
    const index = firstWhere(files, (other) => other >= name);
    if (files[index] !== name) throw notScanned();
    return first + index;
  }

  private folder(path: BytePath): Numbered {
    return this.folders.get(path) ?? this.count(path);
  }

  private count(path: BytePath): Numbered {
    const found =
      path === ROOT
        ? { first: 0, tree: this.root.tree }
        : this.folder(parentOf(path)).subfolders.get(nameOf(path));
    if (!found) throw notScanned();
    const numbered: Numbered = { first: found.first, files: [], subfolders: new Map() };
    const inner: FolderEntry[] = [];
    for (const entry of eachEntry(this.trees, found.tree)) {
      if (entry.kind === 'file') numbered.files.push(entry.name);
      else if (entry.kind === 'folder') inner.push(entry);
    }
    let next = found.first + numbered.files.length;
    for (const { name, tree } of inner) {
      numbered.subfolders.set(name, { first: next, tree });
      next += tree.files;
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
    const step = this.numbering.of(path) - this.last;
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
