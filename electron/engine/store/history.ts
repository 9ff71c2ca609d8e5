// Content that has left `current/`, filed by its SHA-256: as the plain file, or packed by `prune`.
import { disk } from '../disk/disk.ts';
import { leavesOf } from '../disk/files.ts';
import { type Content, FileContent } from '../disk/source.ts';
import type { Hash } from '../hash.ts';
import type { Meter } from '../meter.ts';
import { type BytePath, join } from '../tree/names.ts';
import type { Layout } from './layout.ts';
import { PackedContent, readIndex } from './packed.ts';

const PACKED = '.packed';

export interface StoredVersion {
  hash: Hash;
  packed: boolean;
  path: BytePath;
  /** On the disk. */
  size: number;
}

export function versionPath(layout: Layout, hash: Hash, packed = false): BytePath {
  return join(layout.history, `${hash.slice(0, 2)}/${hash}${packed ? PACKED : ''}`);
}

export function hasVersion(layout: Layout, hash: Hash): boolean {
  return [false, true].some((packed) => disk.lstat(versionPath(layout, hash, packed))?.isFile());
}

/** Nothing is checked here: whoever reads it hashes it. */
export function openVersion(layout: Layout, hash: Hash, meter: Meter): Content | undefined {
  const openPlain = (id: Hash): Content => new FileContent(versionPath(layout, id), meter);
  if (disk.lstat(versionPath(layout, hash))?.isFile()) return openPlain(hash);
  const packed = versionPath(layout, hash, true);
  return disk.lstat(packed)?.isFile() ? new PackedContent(packed, openPlain, meter) : undefined;
}

/** The version that a packed one is read from. An index that cannot be read is damage, and throws. */
export function baseOf({ packed, path }: StoredVersion): Hash | undefined {
  return (packed ? readIndex(path).base : null) ?? undefined;
}

export function* storedVersions(layout: Layout): Generator<StoredVersion> {
  for (const { path, size } of leavesOf(layout.history)) {
    const [, hash, suffix] = /^[\da-f]{2}\/([\da-f]{64})(\.packed)?$/.exec(path) ?? [];
    if (hash) yield { hash, packed: suffix !== undefined, path: join(layout.history, path), size };
  }
}
