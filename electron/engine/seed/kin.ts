// Says, from names and sizes alone, which files of the seed are worth comparing with a file of the server.
import { append } from '../collections.ts';
import { Library, type Local } from '../plan/library.ts';
import { outlineOf } from '../remote/helper/sketch.ts';
import type { FileEntry, FolderEntry, LocatedFile, TreeRef } from '../tree/entry.ts';
import { type BytePath, join, parentOf, ROOT } from '../tree/names.ts';
import type { TreeReader } from '../tree/trees.ts';
import type { SeedFile, SeedFolder, SeedListing } from './listing.ts';
import { nameFinder } from './names.ts';

/** A bound on memory. Past it, only large files are looked for under other names. */
const MAX_SMALL_STRAYS = 100_000;
const LARGE_BYTES = 256 << 10;

export interface Relative {
  place: BytePath;
  size: number;
  /** The server's file that has its path and size, and so the first claim on it. */
  promisedTo?: BytePath | undefined;
}

interface Opened {
  seedFile: (name: BytePath) => SeedFile | undefined;
  serverFile: (name: BytePath) => FileEntry | undefined;
}

export class Kinship {
  /** By size: the seed's files that no file of the server accounts for. */
  readonly strays = new Map<number, Relative[]>();
  /** By a server folder's path: a seed folder elsewhere whose files have the same names and sizes. */
  private readonly twins = new Map<BytePath, SeedFolder>();
  private readonly counterparts = new Map<SeedFolder, { path: BytePath; tree: TreeRef }>();
  private readonly opened = new Map<SeedFolder, Opened>();

  constructor(
    private readonly listing: SeedListing,
    private readonly trees: TreeReader,
    root: FolderEntry,
  ) {
    const accounted = new Set<SeedFolder>();
    this.pairFolders(ROOT, root.tree, accounted);
    let count = 0;
    for (const folder of listing.folders) {
      if (accounted.has(folder)) continue;
      const { serverFile } = this.open(folder);
      for (const { name, place, size } of listing.filesOf(folder)) {
        if (serverFile(name)?.size === size || (size < LARGE_BYTES && count++ >= MAX_SMALL_STRAYS)) continue;
        append(this.strays, size, { place, size });
      }
    }
  }

  /** The seed's files that stand where this one does, the likeliest first. */
  relativesOf({ path, entry }: LocatedFile): Relative[] {
    const parent = parentOf(path);
    return [this.twins.get(parent), this.listing.at(parent)].flatMap((folder) => {
      if (!folder) return [];
      const { seedFile, serverFile } = this.open(folder);
      const file = seedFile(entry.name);
      if (!file) return [];
      const [heir, there] = [serverFile(file.name), this.counterparts.get(folder)];
      const promisedTo = there && heir?.size === file.size ? join(there.path, heir.name) : undefined;
      return { place: file.place, size: file.size, promisedTo };
    });
  }

  /** Finds the stray that each of these files most resembles. */
  resembler(
    files: LocatedFile[],
    asLocal: (stray: Relative) => Local,
  ): (file: LocatedFile) => Local | undefined {
    const { strays } = this;
    const library = new Library(files, function* () {
      for (const alike of strays.values()) for (const stray of alike) yield asLocal(stray);
    });
    return (file) => library.resembling(file);
  }

  private pairFolders(path: BytePath, tree: TreeRef, accounted: Set<SeedFolder>): void {
    const entries = this.trees.read(tree);
    const files = entries.filter((entry) => entry.kind === 'file');
    const own = this.listing.at(path);
    const like = files.length > 0 ? this.listing.like(path, outlineOf(files)) : undefined;
    if (own && (own.path === path || !this.counterparts.has(own))) this.counterparts.set(own, { path, tree });
    if (like) accounted.add(like);
    if (like && like !== own) this.twins.set(path, like);
    for (const entry of entries)
      if (entry.kind === 'folder') this.pairFolders(join(path, entry.name), entry.tree, accounted);
  }

  /** Files are asked about folder by folder, so only the last few are kept. */
  private open(folder: SeedFolder): Opened {
    let opened = this.opened.get(folder);
    if (opened) return opened;
    const tree = this.counterparts.get(folder)?.tree;
    const onServer = (tree ? this.trees.read(tree) : []).filter((entry) => entry.kind === 'file');
    opened = {
      seedFile: nameFinder(this.listing.filesOf(folder), ({ name }) => name),
      serverFile: nameFinder(onServer, ({ name }) => name),
    };
    if (this.opened.size >= 16) this.opened.clear();
    this.opened.set(folder, opened);
    return opened;
  }
}
