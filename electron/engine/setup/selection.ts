import type { Outline, OutlineRow, Size } from '#shared/api/setup.ts';
import { formatCount } from '#shared/format.ts';
import { sum } from '../collections.ts';
import type { Piece } from '../remote/stopwatch.ts';
import type { FolderEntry, Located } from '../tree/entry.ts';
import { type BytePath, display } from '../tree/names.ts';
import { patternFor, Patterns } from '../tree/patterns.ts';
import type { TreeReader } from '../tree/trees.ts';
import { atRoot, childrenOf, walkFiles } from '../tree/walk.ts';

const ROWS_A_FOLDER = 50;
const NOTHING: Size = { files: 0, bytes: 0 };

function wholeOf({ entry }: Located): Size {
  if (entry.kind === 'folder') return { files: entry.tree.files, bytes: entry.tree.bytes };
  return entry.kind === 'file' ? { files: 1, bytes: entry.size } : NOTHING;
}

function total(sizes: Size[]): Size {
  return { files: sum(sizes, ({ files }) => files), bytes: sum(sizes, ({ bytes }) => bytes) };
}

/** A scanned tree, less what some patterns leave out. */
export class Selection {
  private readonly patterns: Patterns;
  private readonly top: Located;
  private readonly keptInFolders = new Map<BytePath, Size>();

  constructor(
    private readonly trees: TreeReader,
    root: FolderEntry,
    excludes: string[],
  ) {
    this.patterns = new Patterns(excludes);
    this.top = atRoot(root);
  }

  get kept(): Size {
    return this.keptOf(this.top);
  }

  outline(opened: string[]): Outline {
    return { whole: wholeOf(this.top), kept: this.kept, rows: this.rowsOf(this.top, 0, new Set(opened)) };
  }

  /** About `bytes` of the content in `spots` evenly spaced runs, so that it holds the tree's own mix of files. */
  sample(bytes: number, spots: number): Piece[] {
    const stride = Math.max(1, Math.ceil(this.kept.bytes / spots));
    const run = Math.min(stride, Math.ceil(bytes / spots));
    const pieces: Piece[] = [];
    let passed = 0;
    const meetsRun = (item: Located): boolean => {
      const size = this.keptOf(item).bytes;
      const into = passed % stride;
      const meets = size > 0 && (into < run || into + size > stride);
      if (!meets) passed += size;
      return meets;
    };
    for (const file of walkFiles(this.trees, this.top, meetsRun)) {
      const { size } = file.entry;
      for (let at = -(passed % stride); at < size; at += stride)
        if (at + run > 0) pieces.push({ file, start: Math.max(0, at), end: Math.min(size, at + run) });
      passed += size;
    }
    return pieces;
  }

  private isExcluded({ path, entry }: Located): boolean {
    return this.patterns.matches(path, entry.kind === 'folder');
  }

  private keptOf(item: Located): Size {
    if (this.isExcluded(item)) return NOTHING;
    if (item.entry.kind !== 'folder' || this.patterns.rules.length === 0) return wholeOf(item);
    const kept =
      this.keptInFolders.get(item.path) ??
      total(childrenOf(this.trees, item).map((child) => this.keptOf(child)));
    this.keptInFolders.set(item.path, kept);
    return kept;
  }

  private rowsOf(folder: Located, depth: number, opened: Set<string>): OutlineRow[] {
    const children = childrenOf(this.trees, folder).sort((a, b) => wholeOf(b).bytes - wholeOf(a).bytes);
    const rest = children.splice(ROWS_A_FOLDER);
    const rows = children.flatMap((child): OutlineRow[] => {
      const isFolder = child.entry.kind === 'folder';
      const row: OutlineRow = {
        key: child.path,
        name: display(child.entry.name),
        depth,
        kind: isFolder ? 'folder' : 'file',
        pattern: `${patternFor(display(child.path))}${isFolder ? '/' : ''}`,
        excluded: this.isExcluded(child),
        whole: wholeOf(child),
        kept: this.keptOf(child),
      };
      return opened.has(row.key) && !row.excluded ? [row, ...this.rowsOf(child, depth + 1, opened)] : [row];
    });
    if (rest.length === 0) return rows;
    return rows.concat({
      key: `${folder.path}/`,
      name: `and ${formatCount(rest.length)} more, none larger`,
      depth,
      kind: 'rest',
      pattern: '',
      excluded: false,
      whole: total(rest.map(wholeOf)),
      kept: total(rest.map((child) => this.keptOf(child))),
    });
  }
}
