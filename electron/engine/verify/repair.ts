// Mends the copy and history, only ever with bytes that have the recorded hash.
import { append } from '../collections.ts';
import { disk } from '../disk/disk.ts';
import { makeFolders, removeAll } from '../disk/files.ts';
import { flushAll, flushFolder } from '../disk/flush.ts';
import type { Hash } from '../hash.ts';
import type { Meter } from '../meter.ts';
import { askHashes, type Hashes } from '../plan/identify.ts';
import { asLocal } from '../plan/library.ts';
import type { Remote } from '../remote/remote.ts';
import { Sources } from '../restore/sources.ts';
import { commit } from '../store/commit.ts';
import { copyChecked, fileOpener } from '../store/contents.ts';
import { versionPath } from '../store/history.ts';
import { Staging } from '../store/staging.ts';
import type { Store } from '../store/store.ts';
import { untrusted } from '../sync/local.ts';
import type { Sighting } from '../sync/prospect.ts';
import { Fetcher, type Order } from '../transfer/fetcher.ts';
import { hashOf, type LocatedFile } from '../tree/entry.ts';
import { type BytePath, join, nameOf, parentOf } from '../tree/names.ts';
import { Patterns } from '../tree/patterns.ts';
import { Drafts } from '../tree/trees.ts';
import { atRoot, walkFiles } from '../tree/walk.ts';
import type { Inspection } from './inspect.ts';

/** First gets sound content into a store of its own, by hash; then puts that wherever it is lacking. */
export class Repair {
  /** One file for each content that has not been found yet. */
  private readonly wanted = new Map<Hash, LocatedFile>();
  private readonly staging: Staging;
  private readonly spares: BytePath;

  constructor(
    private readonly store: Store,
    private readonly inspection: Inspection,
    private readonly meter: Meter,
  ) {
    for (const file of [...inspection.versions, ...untrusted(inspection.found)])
      this.wanted.set(hashOf(file.entry), file);
    this.staging = new Staging(store.layout);
    removeAll(join(store.layout.staging, 'spares'));
    this.spares = makeFolders(store.layout.staging, 'spares' as BytePath);
  }

  get needsServer(): boolean {
    return this.wanted.size > 0;
  }

  async searchMirror(): Promise<void> {
    const sources = new Sources(this.store.layout, this.meter);
    for (const [hash, file] of this.wanted) {
      if (await copyChecked(await sources.further(file), hash, join(this.spares, hash)))
        this.wanted.delete(hash);
    }
  }

  /** Looks at each file's own path, and wherever it may have been moved. */
  async searchServer(remote: Remote, { trees, scan }: Sighting): Promise<void> {
    const bySize = new Map<number, LocatedFile[]>();
    for (const file of this.wanted.values()) append(bySize, file.entry.size, file);
    const candidates: { file: LocatedFile; lost: LocatedFile }[] = [];
    for (const file of walkFiles(trees, atRoot(scan.root))) {
      const alike = bySize.get(file.entry.size) ?? [];
      const lost =
        alike.find(({ path }) => path === file.path) ??
        alike.find(({ entry }) => entry.mtime === file.entry.mtime);
      if (lost) candidates.push({ file, lost });
    }
    const hashes: Hashes = new Map();
    if (remote.computer)
      await askHashes(
        remote,
        candidates.map(({ file }) => file),
        hashes,
      );
    const orders = new Map<Hash, Order>();
    for (const { file, lost } of candidates) {
      const hash = remote.computer ? hashes.get(file.path) : lost.entry.hash;
      const basis = hash && this.wanted.get(hash);
      if (!hash || !basis || (orders.has(hash) && file.path !== lost.path)) continue;
      orders.set(hash, { file: { ...file, place: hash as BytePath }, hash, basis: asLocal(basis) });
    }
    const outcomes = await new Fetcher(this.store, this.staging, remote, this.meter).stage([
      ...orders.values(),
    ]);
    for (const [hash, order] of orders) {
      const outcome = outcomes.get(order);
      const staged = join(this.store.layout.staged, hash);
      if (typeof outcome === 'object' && outcome.hash === hash) disk.rename(staged, join(this.spares, hash));
      else removeAll(staged);
    }
  }

  async apply(): Promise<void> {
    const { store, meter } = this;
    const { layout, root } = store;
    // A search of the server that was cut short may have left files that nothing has confirmed.
    const staging = new Staging(layout);
    const staged: LocatedFile[] = [];
    for (const file of untrusted(this.inspection.found)) {
      const hash = hashOf(file.entry);
      if (
        !(await copyChecked([fileOpener(join(this.spares, hash), meter)], hash, staging.pathFor(file.place)))
      )
        continue;
      staging.seal(file, store.traits);
      staged.push(file);
    }
    const step = {
      trees: new Drafts(store.catalog),
      before: root,
      after: root,
      staged,
      carried: new Map(),
      mend: this.inspection.found,
      scratch: new Patterns([]),
    };
    await commit(store, staging, step, undefined, meter);

    for (const { entry } of this.inspection.versions) {
      const [spare, path] = [join(this.spares, hashOf(entry)), versionPath(layout, hashOf(entry))];
      if (!disk.lstat(spare)) continue;
      await flushAll(layout.root, [spare]);
      makeFolders(layout.private, join(nameOf(layout.history), nameOf(parentOf(path))));
      disk.rename(spare, path);
      flushFolder(parentOf(path));
      removeAll(versionPath(layout, hashOf(entry), true));
    }
    removeAll(this.spares);
  }
}
