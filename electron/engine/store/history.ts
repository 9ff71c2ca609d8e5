// Content that has left `current/`, filed by its SHA-256: as the plain file, or packed by `prune`.
import { hasCode } from '#shared/errors.ts';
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

/** What cannot be read is not there, to a caller that will then look elsewhere or report it. */
function unlessUnreadable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'disk-error')) return undefined;
    throw error;
  }
}

function isStored(layout: Layout, hash: Hash, packed: boolean): boolean {
  return unlessUnreadable(() => disk.lstat(versionPath(layout, hash, packed))?.isFile()) ?? false;
}

export function hasVersion(layout: Layout, hash: Hash): boolean {
  return isStored(layout, hash, false) || isStored(layout, hash, true);
}

export function openPacked(layout: Layout, hash: Hash, meter: Meter): Content | undefined {
  if (!isStored(layout, hash, true)) return undefined;
  const openBase = (base: Hash): Content => new FileContent(versionPath(layout, base), meter);
  return new PackedContent(versionPath(layout, hash, true), openBase, meter);
}

/** Nothing is checked here: whoever reads it hashes it. */
export function openVersion(layout: Layout, hash: Hash, meter: Meter): Content | undefined {
  return isStored(layout, hash, false)
    ? new FileContent(versionPath(layout, hash), meter)
    : openPacked(layout, hash, meter);
}

/** The version that a packed one is read from. Null if it needs none, and undefined if its index is damaged. */
export function baseOf({ packed, path }: StoredVersion): Hash | null | undefined {
  return packed ? unlessUnreadable(() => readIndex(path).base) : null;
}

export function* storedVersions(layout: Layout): Generator<StoredVersion> {
  for (const { path, size } of leavesOf(layout.history)) {
    const [, hash, suffix] = /^[\da-f]{2}\/([\da-f]{64})(\.packed)?$/.exec(path) ?? [];
    if (hash) yield { hash, packed: suffix !== undefined, path: join(layout.history, path), size };
  }
}

/** The versions that others are read from. */
export function basesIn(layout: Layout): Set<Hash> {
  return new Set([...storedVersions(layout)].flatMap((version) => baseOf(version) ?? []));
}
