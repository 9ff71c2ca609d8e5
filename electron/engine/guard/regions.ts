// Sums a folder's files into a map that is small enough to draw, whatever the size of the tree. Pure.
import type { Region } from '#shared/api/mirror.ts';
import { plural } from '#shared/format.ts';

/** How many parts each level shows by name. */
const WIDTHS = [24, 12];

export interface MappedFile {
  /** The folders between the mapped one and the file. */
  folders: string[];
  size: number;
  lost: boolean;
}

type Sums = Pick<Region, 'files' | 'bytes' | 'lostFiles' | 'lostBytes'>;

interface Node extends Sums {
  /** The empty name, which no folder can have, holds the folder's own files. */
  children: Map<string, Node>;
}

const noSums = (): Sums => ({ files: 0, bytes: 0, lostFiles: 0, lostBytes: 0 });

function addTo(total: Sums, more: Sums): Sums {
  total.files += more.files;
  total.bytes += more.bytes;
  total.lostFiles += more.lostFiles;
  total.lostBytes += more.lostBytes;
  return total;
}

function regionOf(name: string, { children, ...sums }: Node, level: number): Region {
  const parts = [...children]
    .map(([childName, child]) => regionOf(childName, child, level + 1))
    .sort((a, b) => b.lostFiles - a.lostFiles || b.files - a.files);
  const rest = parts.splice(WIDTHS[level] ?? 0);
  if (rest.length > 0) {
    const together = rest.reduce(addTo, noSums());
    parts.push({ kind: 'rest', name: plural(rest.length, 'other folder'), ...together, parts: [] });
  }
  return { kind: name === '' && level > 0 ? 'files' : 'folder', name, ...sums, parts };
}

/** The worst hit come first, so that the harm is the last thing to be lumped in with the rest. */
export function mapRegions(name: string, files: Iterable<MappedFile>): Region {
  const root: Node = { ...noSums(), children: new Map() };
  for (const { folders, size, lost } of files) {
    const sums = { files: 1, bytes: size, lostFiles: Number(lost), lostBytes: lost ? size : 0 };
    let node = root;
    addTo(node, sums);
    for (const part of [...folders, ''].slice(0, WIDTHS.length)) {
      const child: Node = node.children.get(part) ?? { ...noSums(), children: new Map() };
      node.children.set(part, child);
      addTo(child, sums);
      node = child;
    }
  }
  return regionOf(name, root, 0);
}
