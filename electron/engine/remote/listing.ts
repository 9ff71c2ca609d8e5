import type { Entry, TreeRef } from '../tree/entry.ts';
import { type BytePath, display, isPlainName, join, partsOf } from '../tree/names.ts';
import { mindMemory } from './memory.ts';
import { MAX_DEPTH, MAX_FOLDER_ENTRIES, MAX_NAME_BYTES, MAX_TREE_ENTRIES, protocolError } from './remote.ts';
import type { ScanRequest } from './remote.ts';

const MAX_TARGET_BYTES = 4095;

export function fitsLocally(path: BytePath, name: BytePath, maxPathBytes: number): boolean {
  return path.length <= maxPathBytes && name.length <= MAX_NAME_BYTES;
}

/** The only way by which a server's listing becomes a tree, so every transport gets the same checks. */
export class ListingGate {
  private admitted = 0;

  constructor(private readonly request: ScanRequest) {}

  /** Call before descending into a folder: it is what ends an endless tree. */
  check(folder: BytePath, entries: Entry[]): void {
    this.admitted += entries.length;
    if (entries.length > MAX_FOLDER_ENTRIES) throw protocolError('a folder of over a million entries');
    if (this.admitted > MAX_TREE_ENTRIES) throw protocolError('a tree of over 20 million entries');
    if (entries.length > 0 && partsOf(folder).length >= MAX_DEPTH)
      throw protocolError('an endlessly deep tree');
    const room = this.request.maxPathBytes - (folder === '' ? 0 : folder.length + 1);
    mindMemory(entries.length);
    let previous = '';
    for (const entry of entries) {
      const { name } = entry;
      if (!isPlainName(name) || !fitsLocally(name, name, room)) {
        throw protocolError(`the impossible name ${JSON.stringify(display(name).slice(0, 80))}`);
      }
      // A name given twice could be a link, and then a folder to be written through it.
      if (name <= previous) throw protocolError('a listing that repeats a name');
      if (
        entry.kind === 'link' &&
        (!/^[^\0]+$/.test(entry.target) || entry.target.length > MAX_TARGET_BYTES)
      ) {
        throw protocolError('an impossible link');
      }
      previous = name;
    }
  }

  /** A stored folder that is said to lie at a new path counts as if it had been listed there. */
  checkStored(path: BytePath, tree: { id: string }): void {
    const entries = this.request.trees.read(tree);
    this.check(path, entries);
    for (const entry of entries)
      if (entry.kind === 'folder') this.checkStored(join(path, entry.name), entry.tree);
  }

  /** Stores checked entries. Files that are provably those of `known` get their hashes. */
  write(entries: Entry[], known: Map<BytePath, Entry>): TreeRef {
    for (const entry of entries) {
      const old = known.get(entry.name);
      if (old?.alias) entry.alias = old.alias;
      if (entry.kind !== 'file' || old?.kind !== 'file') continue;
      if (old.stamp === entry.stamp && old.size === entry.size && old.mtime === entry.mtime)
        entry.hash = old.hash;
    }
    const tree = this.request.trees.write(entries);
    if (!Number.isSafeInteger(tree.bytes)) throw protocolError('an impossible size');
    return tree;
  }

  entriesOf(tree: { id: string } | undefined): Map<BytePath, Entry> {
    return new Map((tree ? this.request.trees.read(tree) : []).map((entry) => [entry.name, entry]));
  }
}

export function tooManyUnread(): Error {
  return protocolError('over 100,000 paths that are too deep or cannot be listed');
}

export function treeOf(entry: Entry | undefined): TreeRef | undefined {
  return entry?.kind === 'folder' ? entry.tree : undefined;
}
