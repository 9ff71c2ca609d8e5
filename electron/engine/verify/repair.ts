// Mends the copy and history, only ever with bytes that have the recorded hash.
import { groupBy } from '../collections.ts';
import { disk } from '../disk/disk.ts';
import { makeFolders, removeAll } from '../disk/files.ts';
import { flushAll, flushFolder } from '../disk/flush.ts';
import type { Meter } from '../meter.ts';
import type { Sighting } from '../prospect/prospect.ts';
import type { Remote } from '../remote/remote.ts';
import { commit } from '../store/commit.ts';
import { copyChecked, fileOpener } from '../store/contents.ts';
import { versionPath } from '../store/history.ts';
import { Sources } from '../store/sources.ts';
import { Staging } from '../store/staging.ts';
import type { Store } from '../store/store.ts';
import { untrusted } from '../sync/local.ts';
import { Fetcher } from '../transfer/fetcher.ts';
import { hashOf, type LocatedFile } from '../tree/entry.ts';
import { type BytePath, join, nameOf, parentOf } from '../tree/names.ts';
import { Patterns } from '../tree/patterns.ts';
import { Drafts } from '../tree/trees.ts';
import type { Inspection } from './inspect.ts';
import { ordersFor, straysIn, type Wanted } from './search.ts';

/** First gets sound content into a store of its own, by hash; then puts that wherever it is lacking. */
export class Repair {
  private readonly wanted: Wanted;
  private readonly staging: Staging;
  private readonly spares: BytePath;

  constructor(
    private readonly store: Store,
    private readonly inspection: Inspection,
    private readonly meter: Meter,
  ) {
    this.wanted = groupBy([...untrusted(inspection.found), ...inspection.versions], ({ entry }) =>
      hashOf(entry),
    );
    this.staging = new Staging(store.layout);
    removeAll(join(store.layout.staging, 'spares'));
    this.spares = makeFolders(store.layout.staging, 'spares' as BytePath);
  }

  get needsServer(): boolean {
    return this.wanted.size > 0;
  }

  async searchMirror(): Promise<void> {
    const { meter } = this;
    const sources = new Sources(this.store.layout, meter);
    const strays = await straysIn(this.store.layout, this.inspection.found, this.wanted, meter);
    for (const [hash, [file]] of this.wanted) {
      const [spare, stray] = [join(this.spares, hash), strays.get(hash)];
      const found =
        (file && (await sources.copy(file, spare))) ||
        (stray && (await copyChecked([fileOpener(stray, meter)], hash, spare)));
      if (found) this.wanted.delete(hash);
    }
  }

  async searchServer(remote: Remote, sighting: Sighting): Promise<void> {
    const orders = await ordersFor(this.wanted, remote, sighting);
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
    const lacking = untrusted(this.inspection.found);
    const lastUser = new Map(
      [...lacking, ...this.inspection.versions].map((file) => [hashOf(file.entry), file]),
    );
    for (const file of lacking) {
      const hash = hashOf(file.entry);
      const spare = join(this.spares, hash);
      if (!disk.lstat(spare)) continue;
      // Moving it, where nothing else needs it, lets a copy be mended on a disk that cannot hold it twice.
      if (lastUser.get(hash) === file) disk.rename(spare, staging.pathFor(file.place));
      else if (!(await copyChecked([fileOpener(spare, meter)], hash, staging.pathFor(file.place)))) continue;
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
      if (disk.lstat(path)?.isDirectory()) removeAll(path);
      disk.rename(spare, path);
      flushFolder(parentOf(path));
      removeAll(versionPath(layout, hashOf(entry), true));
    }
  }

  discardSpares(): void {
    removeAll(this.spares);
  }
}
