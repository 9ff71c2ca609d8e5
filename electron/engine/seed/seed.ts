// A seed's part in a sync. It is a source of content and nothing more: the plan, the guard and the snapshot know
// only the server, so an old or wrong seed can cost bytes but never pass for the server's tree.
import { LifeboatError } from '#shared/errors.ts';
import { plural } from '#shared/format.ts';
import { disk } from '../disk/disk.ts';
import { flushAll } from '../disk/flush.ts';
import { hashFile } from '../disk/source.ts';
import type { Meter } from '../meter.ts';
import type { Mirror } from '../mirror/mirror.ts';
import type { Local } from '../plan/library.ts';
import type { Remote } from '../remote/remote.ts';
import { copyChecked, fileOpener } from '../store/contents.ts';
import { PRIVATE_FOLDER } from '../store/layout.ts';
import { isLitter } from '../store/litter.ts';
import type { Staging } from '../store/staging.ts';
import type { Store } from '../store/store.ts';
import type { Order, Outcome } from '../transfer/fetcher.ts';
import type { FolderEntry, LocatedFile } from '../tree/entry.ts';
import { type BytePath, display, join } from '../tree/names.ts';
import { Patterns } from '../tree/patterns.ts';
import type { TreeReader } from '../tree/trees.ts';
import { atRoot, finder, walkFiles } from '../tree/walk.ts';
import { Confirmer, type Read } from './confirm.ts';
import { Kinship, type Relative } from './kin.ts';
import type { SeedListing } from './listing.ts';
import { type SeedPlaces, seedPlaces } from './places.ts';
import { retireSeed } from './retire.ts';
import { noteTaken } from './taken.ts';
import { unlessRefused } from './walk.ts';

/** A basis need not be hashed, since what is built on it is. */
const UNKNOWN_HASH = '0'.repeat(64);
/** A bound on memory. Forgetting one costs a second copy of its content. */
const MAX_REMEMBERED = 100_000;

export interface Setting {
  mirror: Mirror;
  listing: SeedListing;
  remote: Remote;
  trees: TreeReader;
  head: FolderEntry;
  target: FolderEntry;
  meter: Meter;
}

function isEmpty(trees: TreeReader, root: FolderEntry): boolean {
  for (const { path } of walkFiles(trees, atRoot(root))) if (!isLitter(path)) return false;
  return true;
}

export class Seed {
  /** About how much of the tree is already on this disk, and needs no more room. */
  readonly bytes: number;
  private readonly places: SeedPlaces;
  private readonly kinship: Kinship;
  private readonly confirmer: Confirmer | undefined;
  /** Where seed files went that changed their paths, in case the server has their content twice. */
  private readonly movedTo = new Map<BytePath, BytePath>();
  /** Seed files whose content is in the copy, though they stayed where they were. */
  private readonly duplicated = new Set<BytePath>();

  /** Throws, unless `accept`, if the seed is about to be wasted. */
  constructor(
    private readonly setting: Setting,
    accept: boolean,
  ) {
    const { mirror, listing, remote, trees, head, target } = setting;
    this.places = seedPlaces(mirror.layout);
    if (!accept && listing.size.files > 0 && isEmpty(trees, target)) {
      throw new LifeboatError(
        'source-missing',
        `The folder on the server is empty, though the seed holds ${plural(listing.size.files, 'file')} (now in ${display(this.places.files)}), so nothing was changed; check the path and that the server's disk is mounted, or sync with --accept to mirror the empty folder.`,
      );
    }
    if (!accept && !remote.computer) {
      throw new LifeboatError(
        'helper-unavailable',
        'Over SFTP alone the server cannot confirm the seed, so nothing was changed; give this account a shell and Python 3, or sync with --accept to fetch every file.',
      );
    }
    this.kinship = new Kinship(listing, trees, target);
    this.confirmer =
      remote.computer && new Confirmer(remote, remote.computer, this.kinship, (file) => this.read(file));
    this.bytes = remote.computer ? Math.max(0, listing.size.bytes - head.tree.bytes) : 0;
  }

  /** Going by names and sizes. */
  likelyHas(file: LocatedFile): boolean {
    return (
      this.confirmer !== undefined &&
      this.kinship.relativesOf(file).some(({ size }) => size === file.entry.size)
    );
  }

  /** Stages what the seed has, and hands the rest to `fetch`, with the seed's versions as their bases. */
  async stage(
    orders: Order[],
    staging: Staging,
    fetch: (orders: Order[]) => Promise<Map<Order, Outcome>>,
  ): Promise<Map<Order, Outcome>> {
    const staged = await this.adopt(orders, staging);
    const rest = orders.filter((order) => !staged.has(order));
    if (rest.length > 0) for (const [order, outcome] of await fetch(rest)) staged.set(order, outcome);
    return staged;
  }

  /** Stages what the seed has, and gives the other orders their bases. */
  async adopt(orders: Order[], staging: Staging): Promise<Map<Order, Outcome>> {
    const { mirror, meter } = this.setting;
    const staged = new Map<Order, Outcome>();
    if (!this.confirmer) return staged;
    const open = orders.filter(({ offline, hash, basis }) => !offline && !(hash && basis?.hash === hash));
    const confirmed = [...(await this.confirmer.confirm(open))].filter(
      ([order, { hash }]) => (order.hash ?? hash) === hash,
    );
    const isFree = (order: Order, { promisedTo = order.file.path }: Read): boolean =>
      promisedTo === order.file.path;
    noteTaken(
      mirror.layout,
      confirmed
        .filter(([order, read]) => isFree(order, read) && !this.movedTo.has(read.place))
        .map(([{ file }, { place }]) => ({ from: place, to: file.place })),
    );
    const copied: [from: BytePath, to: BytePath][] = [];
    for (const [order, read] of confirmed) {
      const { file } = order;
      const [from, to] = [join(this.places.files, read.place), staging.pathFor(file.place)];
      const free = isFree(order, read);
      if (!(free && this.move(read, to))) {
        const openers = this.whereabouts(read).map((path) => fileOpener(path, meter));
        if (!(await copyChecked(openers, read.hash, to))) continue;
        if (read.path === from && disk.lstat(from)?.ctimeMs === read.changedAt) {
          if (free) copied.push([from, to]);
          else if (this.duplicated.size < MAX_REMEMBERED) this.duplicated.add(read.place);
        }
      }
      if (free && read.place !== file.place && this.movedTo.size < MAX_REMEMBERED)
        this.movedTo.set(read.place, file.place);
      staging.seal(file, mirror.traits);
      staged.set(order, { ...file.entry, hash: read.hash });
      meter.add(1, file.entry.size);
      await meter.breathe();
    }
    await flushAll(
      this.places.root,
      copied.map(([, to]) => to),
    );
    for (const [from] of copied) unlessRefused(() => disk.unlink(from));
    this.offerBases(open.filter((order) => !staged.has(order)));
    return staged;
  }

  /** Call once the sync's last commit is done. */
  async retire(store: Store): Promise<void> {
    const { mirror, listing, trees, target, meter } = this.setting;
    for (const place of this.duplicated) unlessRefused(() => disk.unlink(join(this.places.files, place)));
    const server = { find: finder(trees, target), excludes: new Patterns(mirror.settings.excludes) };
    await retireSeed(store, server, listing.size.files, meter);
  }

  /** A file with a second name, or of another owner, has to be copied: the mirror's files are its own alone. */
  private move({ place, path, changedAt }: Read, to: BytePath): boolean {
    const stats = path === join(this.places.files, place) ? disk.lstat(path) : undefined;
    if (stats?.ctimeMs !== changedAt || stats.nlink > 1) return false;
    if (stats.uid !== (process.getuid?.() ?? stats.uid)) return false;
    return unlessRefused(() => (disk.rename(path, to), true)) ?? false;
  }

  /** Where a seed file is, or has gone since. */
  private whereabouts({ place, promisedTo }: Relative): BytePath[] {
    const { staged, current } = this.setting.mirror.layout;
    const next = this.movedTo.get(place) ?? promisedTo;
    return [join(this.places.files, place), ...(next ? [join(staged, next), join(current, next)] : [])];
  }

  private async read(relative: Relative): Promise<Read | undefined> {
    const { meter } = this.setting;
    meter.current = relative.place;
    for (const path of this.whereabouts(relative)) {
      const stats = unlessRefused(() => disk.lstat(path));
      if (!stats?.isFile()) continue;
      const hash = await hashFile(path, meter);
      return hash === undefined ? undefined : { ...relative, hash, path, changedAt: stats.ctimeMs };
    }
    return undefined;
  }

  private offerBases(orders: Order[]): void {
    const { kinship } = this;
    const fromCurrent = `../${PRIVATE_FOLDER}${this.places.files.slice(this.setting.mirror.layout.private.length)}`;
    const asLocal = ({ place, size }: Relative): Local => ({
      ...{ hash: UNKNOWN_HASH, size, path: place },
      place: join(fromCurrent as BytePath, place),
    });
    const unrelated = orders.filter((order) => {
      const relative = kinship
        .relativesOf(order.file)
        .find(({ place }) => unlessRefused(() => disk.lstat(join(this.places.files, place))));
      if (relative) order.basis = asLocal(relative);
      return !relative;
    });
    const resembling = kinship.resembler(
      unrelated.map(({ file }) => file),
      asLocal,
    );
    for (const order of unrelated) order.basis = resembling(order.file) ?? order.basis;
  }
}
