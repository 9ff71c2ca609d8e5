// Shrinks history: each older version of a file becomes its differences from one that is kept whole.
import { hasCode } from '#shared/errors.ts';
import { groupBy, sum } from '../collections.ts';
import { matchLocally } from '../delta/answer.ts';
import { type Copy, lengthOf } from '../delta/blocks.ts';
import { disk } from '../disk/disk.ts';
import { makeFolders, removeAll } from '../disk/files.ts';
import { flushFolder } from '../disk/flush.ts';
import { type Content, FileContent, hashContent, hashFile, tryContent } from '../disk/source.ts';
import type { Hash } from '../hash.ts';
import type { Meter } from '../meter.ts';
import { baseOf, openVersion, type StoredVersion, storedVersions, versionPath } from '../store/history.ts';
import { compresses, PackedContent, writePacked } from '../store/packed.ts';
import type { Store } from '../store/store.ts';
import { type BytePath, join, nameOf, parentOf } from '../tree/names.ts';
import { neededVersions } from './needs.ts';

/** A smaller file takes a block or two of the disk either way. */
const MIN_BYTES = 16 << 10;
const MIN_SHARED = 0.5;
const MAX_PACKED_SHARE = 0.9;

class Packer {
  /** Versions that others are read from. They stay plain. */
  private readonly bases = new Set<Hash | null | undefined>();
  private readonly checked = new Map<Hash, boolean>();

  constructor(
    private readonly store: Store,
    private readonly meter: Meter,
  ) {}

  private get draft(): BytePath {
    return join(this.store.layout.staging, 'packing');
  }

  async run(): Promise<void> {
    removeAll(this.draft);
    const { layout, catalog, state } = this.store;
    const versions = [...storedVersions(layout)];
    const hashes = new Set(versions.map(({ hash }) => hash));
    const needs = neededVersions(catalog, catalog.snapshots(), state.freed, hashes);
    const stored = versions.map((version) => ({
      ...version,
      base: baseOf(version),
      need: needs.get(version.hash),
    }));
    for (const { base } of stored) this.bases.add(base);
    const whole = stored.filter(({ base, need }) => !base && need && need.file.entry.size >= MIN_BYTES);
    this.meter.begin('packing', { files: whole.length, bytes: sum(whole, ({ size }) => size) });
    for (const [path, versions] of groupBy(whole, ({ need }) => need?.file.path)) {
      this.meter.current = path;
      await this.packVersions(versions.sort((a, b) => (b.need?.snapshot ?? 0) - (a.need?.snapshot ?? 0)));
    }
  }

  /** The versions of one path, newest first. */
  private async packVersions(versions: StoredVersion[]): Promise<void> {
    const plain = versions.filter(({ packed }) => !packed);
    let base = plain.find(({ hash }) => this.bases.has(hash));
    const unpacked: StoredVersion[] = [];
    for (const version of versions) {
      if (
        !this.bases.has(version.hash) &&
        !(base && base.hash !== version.hash && (await this.pack(version, base.hash))) &&
        !version.packed
      ) {
        base = version;
        unpacked.push(version);
      }
      this.meter.add(1, version.size);
    }
    for (const version of unpacked) if (!this.bases.has(version.hash)) await this.pack(version, undefined);
  }

  private async sharedWith(content: Content, base: Hash): Promise<Copy[] | undefined> {
    const path = versionPath(this.store.layout, base);
    if (!this.checked.has(base)) this.checked.set(base, (await hashFile(path, this.meter)) === base);
    if (!this.checked.get(base)) return undefined;
    const copies = await tryContent(
      () => new FileContent(path, this.meter),
      (basis) => matchLocally(content, basis),
    );
    return copies && lengthOf(copies) >= content.size * MIN_SHARED ? copies : undefined;
  }

  /** The plain file goes only after the packed one has been flushed and read back. */
  private async pack(version: StoredVersion, base: Hash | undefined): Promise<boolean> {
    const { layout } = this.store;
    const { meter, draft } = this;
    try {
      makeFolders(layout.private, nameOf(layout.staging));
      const written = await tryContent(
        () => openVersion(layout, version.hash, meter),
        async (content) => {
          const copies = base
            ? await this.sharedWith(content, base)
            : (await compresses(content))
              ? []
              : undefined;
          if (copies) await writePacked(draft, content, base ?? null, copies);
          return copies !== undefined;
        },
      );
      if (!written || (disk.lstat(draft)?.size ?? Infinity) > version.size * MAX_PACKED_SHARE) return false;
      const readBack = (): Content =>
        new PackedContent(draft, (hash) => new FileContent(versionPath(layout, hash), meter), meter);
      if ((await tryContent(readBack, hashContent)) !== version.hash) return false;
      disk.rename(draft, versionPath(layout, version.hash, true));
      flushFolder(parentOf(version.path));
      removeAll(versionPath(layout, version.hash));
      this.bases.add(base);
      return true;
    } catch (error) {
      // A smaller version may still fit, and make room for this one next time.
      if (hasCode(error, 'disk-full')) return false;
      throw error;
    } finally {
      removeAll(draft);
    }
  }
}

export function pack(store: Store, meter: Meter): Promise<void> {
  return new Packer(store, meter).run();
}
