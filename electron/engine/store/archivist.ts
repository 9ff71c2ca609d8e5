// Readies history for a commit: now rather than in the replay, so that a full disk stops it before it has begun.
import { disk } from '../disk/disk.ts';
import { makeFolders, removeAll } from '../disk/files.ts';
import { flushAll } from '../disk/flush.ts';
import type { Hash } from '../hash.ts';
import type { Meter } from '../meter.ts';
import { type BytePath, join, nameOf, parentOf } from '../tree/names.ts';
import { copyChecked, fileOpener } from './contents.ts';
import { versionPath } from './history.ts';
import type { Layout } from './layout.ts';

export class Archivist {
  readonly unflushed = new Set<BytePath>();
  private readonly folders = new Set<BytePath>();

  constructor(
    private readonly layout: Layout,
    private readonly meter: Meter,
  ) {}

  makeFolderFor(hash: Hash): void {
    const { layout } = this;
    const name = nameOf(parentOf(versionPath(layout, hash)));
    if (!this.folders.has(name)) makeFolders(layout.private, join(nameOf(layout.history), name));
    this.folders.add(name);
    this.unflushed.add(layout.history);
  }

  /** For a version that cannot simply be renamed into history. False if `source` proves not to hold it. */
  async copyIn(source: BytePath, hash: Hash): Promise<boolean> {
    const { layout } = this;
    removeAll(layout.draftVersion);
    if (!(await copyChecked([fileOpener(source, this.meter)], hash, layout.draftVersion))) return false;
    await flushAll(layout.root, [layout.draftVersion]);
    this.makeFolderFor(hash);
    disk.rename(layout.draftVersion, versionPath(layout, hash));
    this.unflushed.add(parentOf(versionPath(layout, hash)));
    return true;
  }
}
